package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// These tests pin the JSON that other programs read.

func goldenPath(name string) string { return filepath.Join("testdata", "golden", name) }

// newGoldenDesk lays out a sound file of each format, and copies that are broken in several ways.
func newGoldenDesk(t *testing.T) *desk {
	d := newDesk(t, testkit.Binary(t))
	record := testkit.Example(t, "seedlings.json")
	note := testkit.Example(t, "notes.knobe.md")
	answer, _ := testkit.SavedAnswer(t)
	for name, content := range map[string][]byte{
		"record.json":           record,
		"record-one-sided.json": testkit.Read(t, testkit.Repo("docs", "samples", "trial.json")),
		"record-cut.json":       record[:300],
		"note.knobe.md":         note,
		"note-edited.knobe.md":  testkit.Replace(t, note, "2.4 cm", "4.2 cm"),
		"note-crlf.knobe.md":    bytes.ReplaceAll(note, []byte("\n"), []byte("\r\n")),
		"note-added.knobe.md":   slices.Concat(note, []byte("Added later.\n")),
		"answer.json":           answer,
		"answer-edited.json":    testkit.Replace(t, answer, "2040-01-01", "2050-01-01"),
		"other.txt":             []byte("Plain text.\n"),
	} {
		d.write(name, content)
	}
	if err := os.CopyFS(filepath.Join(d.folder, "signed"), os.DirFS(filepath.Join("testdata", "signed"))); err != nil {
		t.Fatal(err)
	}
	d.write("signed/note.knobe.md", note)
	return d
}

// withoutRunDetails blanks the members that differ from one run or build to the next.
func withoutRunDetails(report []byte) []byte {
	details := regexp.MustCompile(`"(generated_at|source_commit)": "[^"]*"`)
	return details.ReplaceAll(report, []byte(`"$1": "…"`))
}

// splitRules takes the table of rules, which is the same in every run, out of a SARIF report.
func splitRules(t *testing.T, report []byte) (rules, rest []byte) {
	type sarif struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules json.RawMessage }
			}
		}
	}
	rules = testkit.JSON[sarif](t, report).Runs[0].Tool.Driver.Rules
	return rules, testkit.Replace(t, report, string(rules), "[]")
}

func TestReportsAreAsReleased(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the reports hold POSIX paths")
	}
	d := newGoldenDesk(t)
	const otherHash = "0000000000000000000000000000000000000000000000000000000000000000"
	for _, c := range []struct {
		name     string
		exitCode int
		args     []string
	}{
		{"nomue-pass", 0, []string{"record.json"}},
		{"nomue-fail", 1, []string{"record-one-sided.json", "record-cut.json"}},
		{"knobe-pass", 0, []string{"note.knobe.md", "note-crlf.knobe.md"}},
		{"knobe-fail", 1, []string{"note-edited.knobe.md", "note-added.knobe.md"}},
		{"answer-pass", 0, []string{"--trust-key", testkit.SavedAnswerKey, "answer.json"}},
		{"answer-fail", 1, []string{"--trust-key", testkit.SavedAnswerKey, "answer-edited.json"}},
		{"answer-untrusted", 1, []string{"answer.json"}},
		{"policy-pass", 0, []string{"--permits", "train", "--signers", "signed/allowed", "signed/note.knobe.md"}},
		{"policy-fail", 1, []string{
			"--strict", "--permits", "fly", "--expect-hash", otherHash, "--signers", "signed/allowed", "note.knobe.md",
		}},
		{"unchecked", 2, []string{"other.txt", "absent.json", "note-edited.knobe.md"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := func(format string) []byte {
				args := slices.Concat([]string{"verify", "--format", format}, c.args)
				stdout, _ := d.within(t).exec(c.exitCode, nil, d.binary, args...)
				return []byte(stdout)
			}
			testkit.Golden(t, goldenPath(c.name+".json"), withoutRunDetails(testkit.Indented(t, report("json"))))

			rules, results := splitRules(t, report("sarif"))
			testkit.Golden(t, goldenPath(c.name+".sarif"), testkit.Indented(t, results))
			testkit.Golden(t, goldenPath("sarif-rules.json"), testkit.Indented(t, rules))
		})
	}
}

func TestToolsAreAsReleased(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	const session = `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`
	stdout, _ := d.exec(0, []byte(session), d.binary, "mcp")
	for line := range bytes.Lines([]byte(stdout)) {
		reply := testkit.JSON[struct {
			ID     int
			Result json.RawMessage
		}](t, line)
		if reply.ID == 2 {
			testkit.Golden(t, goldenPath("tools-list.json"), testkit.Indented(t, reply.Result))
			return
		}
	}
	t.Fatalf("tools/list got no reply:\n%s", stdout)
}
