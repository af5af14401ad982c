package mcp

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

// A jsonReport is the second block of verify_file's result.
type jsonReport struct {
	Files []struct {
		Path     string
		Gate     verify.Gate
		Protocol json.RawMessage
	}
	Summary    verify.Summary
	NextOffset int      `json:"next_offset"`
	NotAsked   []string `json:"not_asked"`
}

func (r jsonReport) names() []string {
	var names []string
	for _, file := range r.Files {
		names = append(names, filepath.Base(file.Path))
	}
	return names
}

// verifyPage calls verify_file, and checks that the whole result is within 12 KB.
func (c client) verifyPage(arguments args) (text string, report jsonReport) {
	c.t.Helper()
	result, blocks := c.call("verify_file", arguments)
	if sent, _ := json.Marshal(result); result.IsError || len(sent) > 12_000 {
		c.t.Fatalf("got %d bytes: %.300s", len(sent), blocks[0])
	}
	return blocks[0], testkit.JSON[jsonReport](c.t, []byte(blocks[1]))
}

// writeCopies writes count files, with names from a pattern such as "%03d.png".
func writeCopies(t *testing.T, folder, pattern string, count int, content []byte) {
	for i := range count {
		testkit.Write(t, folder, fmt.Sprintf(pattern, i), content)
	}
}

func editedNote(t *testing.T) []byte {
	return testkit.Replace(t, testkit.Example(t, "notes.knobe.md"), "2.4", "4.2")
}

// largeFolder has 300 files. By name, the attachments come first and the three failures last.
func largeFolder(t *testing.T) string {
	folder := t.TempDir()
	writeCopies(t, folder, "a%03d.png", 130, []byte("\x89PNG\r\n"))
	writeCopies(t, folder, "n%03d.knobe.md", 167, testkit.Example(t, "notes.knobe.md"))
	writeCopies(t, folder, "z%d.knobe.md", 3, editedNote(t))
	return folder
}

func TestTheFirstPageHasTheFailuresAndCollapsesTheRest(t *testing.T) {
	c := connect(t, Config{})
	folder := largeFolder(t)
	failures := []string{"z0.knobe.md", "z1.knobe.md", "z2.knobe.md"}
	for _, test := range []struct {
		strict bool
		wants  []string
	}{
		{false, []string{"Gate: fail. 167 passed, 3 failed; 130 other files skipped.", "\n  167 passed\n"}},
		{true, []string{
			"Gate: unchecked. 167 passed, 3 failed, 130 could not be checked.",
			"\n  130 could not be checked, with unrecognized_format: a000.png, a001.png, …\n  167 passed\n",
		}},
	} {
		text, report := c.verifyPage(args{"file_path": folder, "strict": test.strict})
		contains(t, text, test.wants...)
		contains(t, text, failures...)
		if !slices.Equal(report.names(), failures) || report.NextOffset != 3 {
			t.Errorf("the page lists %v, and the next starts at %d", report.names(), report.NextOffset)
		}
	}
	text, _ := c.verifyPage(args{"file_path": folder, "exclude": `["z*"]`})
	contains(t, text, "Gate: pass. 167 passed")
}

func TestPagingReachesEveryFileOnceInOrderOfNeed(t *testing.T) {
	c := connect(t, Config{})
	folder := largeFolder(t)
	// No key is trusted, so this is unchecked. It must come before the attachments.
	answer, _ := testkit.SavedAnswer(t)
	t.Setenv("ASSAY_HOME", t.TempDir())
	testkit.Write(t, folder, "y.json", answer)

	var names []string
	for offset := 0; ; {
		text, report := c.verifyPage(args{"file_path": folder, "strict": true, "offset": strconv.Itoa(offset)})
		contains(t, text, "167 passed", "Not checked:")
		names = append(names, report.names()...)
		offset = report.NextOffset
		if offset == 0 {
			break
		}
		contains(t, text, "call again with offset "+strconv.Itoa(offset))
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) != 301 || len(distinct) != 301 {
		t.Fatalf("got %d names, of which %d differ", len(names), len(distinct))
	}
	if at := slices.Index(names, "y.json"); at > 3 || names[4] != "a000.png" || names[134] != "n000.knobe.md" {
		t.Errorf("the order is %v", names)
	}
	c.refuses("verify_file", args{"file_path": folder, "strict": true, "offset": 301}, "past the last of 301 files")
}

func TestTheFirstPageNamesFailuresThatItCannotList(t *testing.T) {
	c := connect(t, Config{})
	folder := t.TempDir()
	writeCopies(t, folder, "a%03d.knobe.md", 60, editedNote(t))
	text, _ := c.verifyPage(args{"file_path": folder})
	for i := range 60 {
		contains(t, text, fmt.Sprintf("a%03d.knobe.md", i))
	}

	writeCopies(t, folder, "b%03d.knobe.md", 400, editedNote(t))
	text, _ = c.verifyPage(args{"file_path": folder})
	contains(t, text, "0 passed, 460 failed", " failed, with ")
}

func TestFailuresWithManyFindingsShareTheFirstPage(t *testing.T) {
	// One changed observation puts most of the declared figures wrong.
	record := testkit.Replace(t, testkit.Example(t, "seedlings.json"), "15.8", "18.5")
	folder := t.TempDir()
	writeCopies(t, folder, "%d.json", 3, record)

	text, report := connect(t, Config{}).verifyPage(args{"file_path": folder})
	contains(t, text, "verify this file by itself")
	if len(report.Files) != 3 {
		t.Errorf("the page lists %v", report.names())
	}
}

func TestASmallFolderIsListedWhole(t *testing.T) {
	c := connect(t, Config{})
	folder := t.TempDir()
	testkit.Write(t, folder, "a.knobe.md", testkit.Example(t, "notes.knobe.md"))
	if _, report := c.verifyPage(args{"file_path": folder}); report.Files[0].Protocol == nil {
		t.Error("the only file lacks the protocol's verdict")
	}

	testkit.Write(t, folder, "b.knobe.md", editedNote(t))
	_, report := c.verifyPage(args{"file_path": folder})
	if !slices.Equal(report.names(), []string{"b.knobe.md", "a.knobe.md"}) || report.NextOffset != 0 {
		t.Fatalf("got %+v", report)
	}
	if report.Files[0].Protocol != nil || report.Files[1].Protocol != nil {
		t.Error("a report on two files has the protocol's verdicts")
	}
}

func TestTheFirstPageHasTheLimitsOfFilesThatItOnlyCounts(t *testing.T) {
	c := connect(t, Config{})
	folder := largeFolder(t)
	path := testkit.Write(t, folder, "record.json", testkit.Example(t, "seedlings.json"))
	alone, _ := c.verifyPage(args{"file_path": path})
	_, limits, _ := strings.Cut(alone, "Not checked:\n")
	together, _ := c.verifyPage(args{"file_path": folder})
	contains(t, together, strings.SplitAfter(limits, "\n")...)
}

func TestAnEmptyArgumentIsSaidToCheckNothing(t *testing.T) {
	c := connect(t, Config{})
	note := string(testkit.Example(t, "notes.knobe.md"))
	for want, arguments := range map[string]args{
		"no hash was checked":             {"text": note, "expect_hash": ""},
		"no action was checked":           {"text": note, "permits": ""},
		"accept_conditions had no effect": {"text": note, "accept_conditions": true},
	} {
		text, report := c.verifyPage(arguments)
		contains(t, text, "Gate: pass", want)
		contains(t, strings.Join(report.NotAsked, ""), want)
	}
	if _, report := c.verifyPage(args{"text": note}); report.NotAsked != nil {
		t.Errorf("no argument was empty: %v", report.NotAsked)
	}
	text, _ := c.verifyPage(args{"text": note, "expect_hash": strings.Repeat("0", 64)})
	contains(t, text, "Gate: fail", "unexpected_hash")
}

func TestAFileOfAnotherFormatIsCheckedAgainstItsHash(t *testing.T) {
	c := connect(t, Config{})
	content := []byte("%PDF-1.7\n")
	path := testkit.Write(t, t.TempDir(), "paper.pdf", content)
	for hash, want := range map[string]string{
		digestOf(content):         "Gate: pass",
		digestOf([]byte("other")): "Gate: fail",
		"":                        "Gate: unchecked",
	} {
		text, _ := c.verifyPage(args{"file_path": path, "expect_hash": hash})
		contains(t, text, want)
	}
}

func TestVerifyFileRefusesArgumentsThatItCannotUse(t *testing.T) {
	c := connect(t, Config{})
	c.refuses("verify_file", args{"text": "", "file_path": ""}, "exactly one")
	c.refuses("verify_file", args{"text": "a", "file_path": "a"}, "exactly one")
	c.refuses("verify_file", args{"text": "a", "expect_hash": "abc"}, "expect_hash: ")
	c.refuses("verify_file", args{"text": "a", "exclude": []string{"["}}, "exclude: ")
	c.refuses("verify_file", args{"text": "a", "exclude": slices.Repeat([]string{"a"}, 1001)}, "the limit is 1000")
}
