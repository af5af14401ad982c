package verify

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func eachLine(change func(line string) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
}

func mojibake(text string) string {
	misread, _ := charmap.ISO8859_1.NewDecoder().String(text)
	return misread
}

var (
	wrappings = map[string]func(string) string{
		"quoted":          eachLine(func(line string) string { return "> " + line }),
		"quoted by mail":  eachLine(func(line string) string { return strings.TrimRight("> "+line, " ") }),
		"indented":        eachLine(func(line string) string { return "    " + line }),
		"tabbed":          eachLine(func(line string) string { return strings.TrimRight("\t"+line, "\t") }),
		"trailing spaces": eachLine(func(line string) string { return line + "  " }),
		"fenced":          func(text string) string { return "```md\n" + text + "```\n" },
		"blank lines":     func(text string) string { return "\n \n" + text + "\n" },
	}
	characterChanges = map[string]func(string) string{
		"NFD":             norm.NFD.String,
		"mojibake":        mojibake,
		"no-break spaces": func(text string) string { return strings.ReplaceAll(text, " ", "\u00A0") },
	}
	savings = map[string]func(string) string{
		"UTF-8": func(text string) string { return text },
		"BOM":   func(text string) string { return "\uFEFF" + text },
		"UTF-16": func(text string) string {
			saved, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
			return saved
		},
		"Windows-1252": func(text string) string {
			if saved, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
				return saved
			}
			return text
		},
	}
)

// travel applies any mix of re-saves.
func travel(t *rapid.T, data []byte) []byte {
	text := string(data)
	apply := func(changes map[string]func(string) string, least, most int) {
		var names []string
		for name := range changes {
			names = append(names, name)
		}
		slices.Sort(names)
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), least, most, rapid.ID).Draw(t, "damage") {
			text = changes[name](text)
		}
	}
	apply(wrappings, 0, 3)
	apply(characterChanges, 0, 3)
	if rapid.Bool().Draw(t, "CRLF") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	apply(savings, 1, 1)
	return []byte(text)
}

func accentedRecord(t testing.TB) []byte {
	return redigest(t, testkit.Replace(t, testkit.Example(t, "seedlings.json"), `"height_cm"`, `"Höhe in °, à vue"`))
}

func TestAnyMixOfDamageIsProvenHarmless(t *testing.T) {
	originals := [][]byte{testkit.Example(t, "notes.knobe.md"), accentedRecord(t)}
	hashes := []string{check(t, originals[0]).SealedHash, check(t, originals[1]).SealedHash}
	testkit.Property(t, func(rt *rapid.T) {
		for range 5 {
			which := rapid.IntRange(0, 1).Draw(rt, "which")
			file := checkNamed(t, []string{"a.knobe.md", "a.json"}[which], travel(rt, originals[which]))
			if got := outline(file); got != "pass" && got != "pass transport_damage" || file.SealedHash != hashes[which] {
				rt.Fatalf("got %s: %+v", got, file.Findings)
			}
		}
	})
}

func TestDamageNeverExcusesAnEditOrHidesText(t *testing.T) {
	note, record := testkit.Example(t, "notes.knobe.md"), accentedRecord(t)
	layout := envelope.Scan(note)
	body, _ := layout.Body(note)
	label := bytes.Index(record, []byte("in °"))
	testkit.Property(t, func(rt *rapid.T) {
		for range 5 {
			word := rapid.SampledFrom([]string{"not", "0", "-", ">", "```", "é", "\u200B"}).Draw(rt, "word")
			insert := func(data []byte, at int, text string) []byte {
				return slices.Concat(data[:at], []byte(text), data[at:])
			}
			tampered := rapid.SampledFrom([][]byte{
				insert(note, rapid.IntRange(body.Start, body.End).Draw(rt, "at"), word),
				insert(note, layout.Block.End, word),
				insert(note, len(note), word+"\n"),
				insert(note, 0, word+"x\n"),
				slices.Concat([]byte("``` "+word+"\n"), note, []byte("```\n")),
				slices.Concat([]byte("```\n"), note, []byte("```\n"+word+"x\n")),
				slices.Concat([]byte("```\n"), note, []byte(word+"x\n```\n")),
				insert(record, label, word),
				insert(record, len(record), word+"x\n"),
			}).Draw(rt, "tampering")
			name := "a.json"
			if bytes.Contains(tampered, []byte("spec_version")) {
				name = "a.knobe.md"
			}
			if file := checkNamed(t, name, travel(rt, tampered)); file.Gate == Pass {
				rt.Fatalf("it passed: %+v", file.Findings)
			}
		}
	})
}

func TestRestoringGivesBackTheOriginalBytes(t *testing.T) {
	original, err := knobe.Create(knobe.Draft{Title: "Café", License: "MIT", Body: "A line break  \n> a quote\n\n    code\n```\nfenced\n```\n\n---\nThe café."})
	if err != nil {
		t.Fatal(err)
	}
	for _, changes := range []map[string]func(string) string{characterChanges, wrappings} {
		for name, damage := range changes {
			if name == "quoted by mail" { // it loses the line break's spaces
				continue
			}
			restored := check(t, []byte(damage(string(original.Bytes())))).Content.Bytes
			if !bytes.Equal(bytes.TrimSpace(restored), bytes.TrimSpace(original.Bytes())) {
				t.Errorf("%s: got %q", name, restored)
			}
		}
	}
}

func TestRarerDamage(t *testing.T) {
	original, err := knobe.Create(knobe.Draft{Title: "Prix", License: "© Example", Body: "Prix\u00A0: 4 €\n- à vue\n  - dessous"})
	if err != nil {
		t.Fatal(err)
	}
	note, record := string(original.Bytes()), string(testkit.Example(t, "seedlings.json"))
	const harmless = "pass transport_damage"
	for _, test := range []struct{ text, want string }{
		{strings.Replace(note, "\n  -", "\n\u00A0 -", 1), harmless},
		{strings.ReplaceAll(note, "\n", "\r  \n"), harmless},
		{strings.ReplaceAll(mojibake(note), "\u00A0", " "), harmless},
		{strings.TrimSpace(wrappings["indented"](note)), harmless},
		{strings.Replace(note, "©", "Â©", 1), "pass"},
		{"```text\n" + note + "```", "fail unreadable damage_unproven"},
		{wrappings["quoted"](strings.Replace(note, "\ney", "\nEy", 1)), "fail unreadable damage_unproven"},
		{wrappings["fenced"](strings.Replace(record, "15.8", "18.5", 1)), "fail syntax_error damage_unproven"},
	} {
		if got := outline(check(t, []byte(test.text))); got != test.want {
			t.Errorf("%.200q: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestFindingsKeepTheLinesOfTheDamagedFile(t *testing.T) {
	lying := testkit.Replace(t, testkit.Example(t, "notes.knobe.md"), "CC BY 4.0", "MIT")
	file := check(t, []byte("\n"+wrappings["fenced"](string(lying))))
	if outline(file) != "fail frontmatter_contradicts_seal transport_damage" || file.Findings[0].Line != 7 {
		t.Errorf("got %+v", file.Findings)
	}
	if verdict := file.Protocol.Verdict; verdict.State != knobe.Unreadable {
		t.Errorf("the protocol's verdict is not on the bytes as they were given: %+v", verdict)
	}
}

func FuzzRestore(f *testing.F) {
	note := testkit.Example(f, "notes.knobe.md")
	f.Add([]byte(wrappings["quoted"](mojibake(string(note)))))
	f.Add([]byte(savings["UTF-16"](wrappings["fenced"](string(note)))))
	f.Add([]byte(wrappings["indented"](string(accentedRecord(f)))))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := check(t, data)
		if file.Damage == nil || file.Gate != Pass {
			return
		}
		if again := check(t, file.Content.Bytes); again.Gate != Pass || again.SealedHash != file.SealedHash {
			t.Fatalf("the restored file gives %s", outline(again))
		}
	})
}

func TestTheAdviceForGitCoversTheFile(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	resaved := bytes.ReplaceAll(note, []byte("\n"), []byte("\r\n"))
	for name, pattern := range map[string]string{
		"a.knobe.md": "*.knobe.md", "club/pond.md": "*.md", "a.markdown": "*.markdown", "-": "*.md",
	} {
		if fix := checkNamed(t, name, resaved).Findings[0].Fix; !strings.Contains(fix, `"`+pattern+` -text"`) {
			t.Errorf("%s: got %s", name, fix)
		}
	}
	marked := checkNamed(t, "pond.md", slices.Concat([]byte("\uFEFF"), note))
	if slices.ContainsFunc(marked.Findings, func(f Finding) bool { return strings.Contains(f.Fix, "git") }) {
		t.Errorf("git adds no byte order mark, but got %+v", marked.Findings)
	}
}
