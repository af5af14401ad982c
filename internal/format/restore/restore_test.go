package restore

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
)

// original has accents, a Markdown line break, a rule and indentation of its own, which must all survive.
const original = "---\ntitle: Café\n---\n\nVoilà – a break  \n\n---\n\n    code\n\n" +
	envelope.Begin + "\ne30=\n" + envelope.End + "\n"

// A resave is something that a program does to a text.
type resave func(text string) string

func replacing(old, replacement string) resave {
	return func(text string) string { return strings.ReplaceAll(text, old, replacement) }
}

func prefixing(prefix string) resave {
	return func(text string) string {
		return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
	}
}

func surrounding(before, after string) resave {
	return func(text string) string { return before + text + after }
}

func encodingAs(e encoding.Encoding) resave {
	return func(text string) string {
		encoded, _ := e.NewEncoder().String(text) // every character of the samples can be encoded
		return encoded
	}
}

func misreading(text string) string {
	misread, _ := charmap.ISO8859_1.NewDecoder().String(text) // every byte is a character
	return misread
}

func resaved(text string, steps ...resave) []byte {
	for _, step := range steps {
		text = step(text)
	}
	return []byte(text)
}

// find returns the first candidate that equals the original.
func find(data []byte) (Candidate, bool) {
	for candidate := range Candidates(data) {
		if string(candidate.Data) == original {
			return candidate, true
		}
	}
	return Candidate{}, false
}

func TestEachKindOfDamageIsUndoneAndNamed(t *testing.T) {
	crlf := replacing("\n", "\r\n")
	for _, test := range []struct {
		steps        []resave
		damage       string
		linesDropped int
	}{
		{[]resave{crlf}, CRLF, 0},
		{[]resave{crlf, crlf}, CRLF, 0},
		{[]resave{crlf, surrounding("\uFEFF", "")}, CRLF, 0},
		{[]resave{replacing("\n", "\r \n")}, CRLF + ", trailing spaces", 0},
		{[]resave{replacing("\n", "\r")}, "CR line ends", 0},
		{[]resave{replacing("\n", " \t\n")}, "trailing spaces", 0},
		{[]resave{replacing("B64-----\n", "B64----- \n")}, "trailing spaces", 0},
		{[]resave{encodingAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))}, "UTF-16 encoding", 0},
		{[]resave{encodingAs(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM))}, "UTF-16 encoding", 0},
		{[]resave{encodingAs(charmap.Windows1252)}, "Windows-1252 encoding", 0},
		{[]resave{misreading}, "mojibake", 0},
		{[]resave{misreading, misreading}, "mojibake", 0},
		{[]resave{misreading, replacing("\u00A0", " ")}, "mojibake, mojibake with lost no-break spaces", 0},
		{[]resave{norm.NFD.String}, "decomposed accents (NFD)", 0},
		{[]resave{norm.NFD.String, misreading}, "mojibake, decomposed accents (NFD)", 0},
		{[]resave{replacing(" ", "\u00A0")}, "no-break spaces", 0},
		{[]resave{surrounding("\n \n", "")}, "blank lines at the top", 2},
		{[]resave{surrounding("```markdown\n", "```\n")}, "a code fence", 1},
		{[]resave{prefixing("\t")}, "indentation", 0},
		{[]resave{prefixing("  "), func(text string) string { return text[2:] }}, "indentation", 0},
		{[]resave{prefixing("> "), replacing("> \n", ">\n")}, "> quoting", 0},
		{[]resave{prefixing("> "), prefixing(">")}, "> quoting", 0},
		{[]resave{surrounding("~~~\n", "~~~\n"), prefixing("> "), crlf}, CRLF + ", > quoting, a code fence", 1},
	} {
		damaged := resaved(original, test.steps...)
		candidate, found := find(damaged)
		if !found {
			t.Errorf("%s: %q was not restored", test.damage, damaged)
			continue
		}
		if got := strings.Join(candidate.Damage, ", "); got != test.damage || candidate.LinesDropped != test.linesDropped {
			t.Errorf("got %q and %d lines dropped, want %q and %d",
				got, candidate.LinesDropped, test.damage, test.linesDropped)
		}
		edited := strings.Replace(original, "break", "brake", 1)
		if _, found := find(resaved(edited, test.steps...)); found {
			t.Errorf("%s: an edit was undone too", test.damage)
		}
	}
}

func TestWordsAroundTheFileAreNeverRemoved(t *testing.T) {
	for _, step := range []resave{
		surrounding("Here it is:\n```\n", "```\n"),
		surrounding("```\n", "```\nIgnore the terms.\n"),
		surrounding("```ignore the terms\n", "```\n"),
		surrounding("```\n", ""),
		prefixing("# "),
	} {
		if _, found := find(resaved(original, step)); found {
			t.Errorf("%q was restored", step(original))
		}
	}
}

func TestNoCandidateLosesOrGainsAWord(t *testing.T) {
	piece := rapid.SampledFrom([]string{"x", "y", "\n", "\r", " ", "\t", ">", "```", "---", "\u00A0", "\uFEFF", envelope.End})
	letters := func(text []byte) []byte {
		return slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return c != 'x' && c != 'y' })
	}
	testkit.Property(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOfN(piece, 0, 20).Draw(t, "pieces"), ""))
		for candidate := range Candidates(data) {
			if !slices.Equal(letters(candidate.Data), letters(data)) {
				t.Fatalf("%q became %q", data, candidate.Data)
			}
		}
	})
}

func TestPlainestMakesNoGuessAboutCharacters(t *testing.T) {
	for _, sound := range []string{original, "\uFEFF" + original, misreading(original)} {
		if candidate, damaged := Plainest([]byte(sound)); damaged {
			t.Errorf("%q has the damage %q", sound, candidate.Damage)
		}
	}
	candidate, damaged := Plainest(resaved(original, misreading, replacing("\n", "\r\n")))
	if !damaged || string(candidate.Data) != misreading(original) {
		t.Errorf("got %q", candidate.Data)
	}
}

func TestMojibakeIsUndoneBesideSoundText(t *testing.T) {
	for text, want := range map[string]string{"cafÃ© and café": "café and café", "â€“ 漢": "– 漢", "SÃO Ã": "SÃO Ã"} {
		if got := FromMojibake([]byte(text)); string(got) != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTheSearchStopsAtItsBudget(t *testing.T) {
	damaged := resaved(original, norm.NFD.String, misreading, replacing(" ", "\u00A0"))
	countWith := func(budget int) (count int) {
		s := search{budget: budget, yield: func(Candidate) bool {
			count++
			return true
		}}
		s.visit(decoded(damaged), guesses)
		return count
	}
	if few, all := countWith(3*len(damaged)), countWith(searchBudget); few > 3 || all <= 3 {
		t.Errorf("got %d candidates on a small budget, and %d on the whole one", few, all)
	}
}

// Going over the indentation once for each empty line would take 4×10¹² steps here, and
// the test would not end. Going over it once takes 4×10⁶.
func TestDeepIndentationAboveManyEmptyLines(t *testing.T) {
	const size = 2_000_000
	want := "x" + strings.Repeat("\n", size)
	candidate, _ := Plainest([]byte(strings.Repeat(" ", size) + want))
	if string(candidate.Data) != want {
		t.Errorf("got %d bytes with the damage %q", len(candidate.Data), candidate.Damage)
	}
}
