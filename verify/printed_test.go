package verify

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
)

const rightResult = "t(12.8) = 3.44, p = .005"

func paperOf(t testing.TB, name, text string) *Paper {
	t.Helper()
	paper, err := ReadPaper(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return paper
}

func checkSeedlings(t testing.TB, paper *Paper) *Result {
	return Bytes(t.Context(), "study.json", testkit.Example(t, "seedlings.json"), Policy{Paper: paper})
}

func TestFindingsOnAPaper(t *testing.T) {
	for _, test := range []struct{ text, want, says string }{
		{"A.\nIt grew, " + rightResult + ".", "pass printed_found", "paper.tex, line 2, prints this result: “It grew, t("},
		{"t(12.8) = -3.44, p = .005", "pass printed_found printed_opposite_sign", `"sand" minus "compost"`},
		{rightResult + ", d = 1.75", "pass printed_found printed_in_part", "not compared: d = 1.75"},
		{rightResult + ". Also t(12.8) = 1.02, p = .33", "pass printed_doubtful printed_found", "If it is the same test"},
		{rightResult + ` \input{more}`, "pass paper_incomplete printed_found", "not read: more"},
		{"t(13) = 3.37, p = .005", "fail printed_mismatch", "t is printed as 3.37 and should be 3.44. Likely cause: the figures are those of Student's"},
		{"t(12.8) = 3.44, p = .002", "fail printed_mismatch", "one-sided"},
		{"t(12.8) = 3.43, p = .004", "fail printed_mismatch", "truncated instead of rounded. The result is significant"},
		{"t(12.8) = 3.44, ns", "fail printed_mismatch", "The side of 0.05 changes"},
		{"sand (M = 12.5), " + rightResult, "fail printed_mismatch", "mean of sand is printed as 12.5 and should be 12.9"},
		{rightResult + ", one-tailed", "fail printed_mismatch", "printed as .005 (one-sided) and should be 0.005 (two-sided)"},
		{"t(12.8) = 3.44, adjusted p = .001", "fail printed_mismatch", "adjusted p is printed as .001 and should be at least 0.005"},
		{"M = 12.9 vs. 15.3, " + rightResult, "pass printed_found printed_in_part", "does not plainly say which mean"},
		{rightResult + ". Student's t(13) = 3.37", "pass printed_found", "also prints Student's"},
		{"t(13) = 3, p < .05", "fail printed_not_found", "fits it, but has too few digits"},
		{"t(40) = 2.97, p = .005", "fail printed_not_found", "has 1 t-test, and none is this Record's"},
		{"It grew, p = .005. % " + rightResult, "fail printed_not_found", "no t-test was found"},
		{"", "fail printed_not_found", "has no text"},
		{strings.Repeat(rightResult+". ", 50) + "t(12.8) = 3.44, p = .05", "fail printed_mismatch printed_found", "and 40 more"},
	} {
		result := checkSeedlings(t, paperOf(t, "paper.tex", test.text))
		messages := fmt.Sprint(result.Findings)
		if outline(result) != test.want || !strings.Contains(messages, test.says) {
			t.Errorf("%.60q: got %s with %s", test.text, outline(result), messages)
		}
		hasPassed := slices.ContainsFunc(result.Checks, func(c Check) bool { return c.Name == CheckPrinted && c.Status == Passed })
		if hasPassed != (result.Gate == Pass) || strings.Contains(messages, "--") {
			t.Errorf("%.60q: got the checks %v with %s", test.text, result.Checks, messages)
		}
	}
}

func TestOnlyASoundRecordBacksAPrintedResult(t *testing.T) {
	paper, err := ReadExcerpt(rightResult)
	if err != nil {
		t.Fatal(err)
	}
	record := testkit.Example(t, "seedlings.json")
	other := []byte(rightResult)
	for _, test := range []struct {
		data []byte
		hash string
		want Gate
	}{
		{data: record, want: Pass},
		{data: testkit.Replace(t, record, "height_cm", "weight_kg"), want: Fail},
		{data: testkit.Replace(t, record, `"missing_outcomes": "none"`, `"missing_outcomes": "present"`), want: Fail},
		{data: record[:len(record)/2], want: Fail},
		{data: testkit.Example(t, "notes.knobe.md"), want: Fail},
		{data: other, hash: fmt.Sprintf("%x", sha256.Sum256(other)), want: Fail},
		{data: other, want: Unchecked},
	} {
		if got := Bytes(t.Context(), "file", test.data, Policy{Paper: paper, ExpectHash: test.hash}); got.Gate != test.want {
			t.Errorf("%.40q: got %s, want %s", test.data, outline(got), test.want)
		}
	}
	if got := outline(checkSeedlings(t, &Paper{})); got != "unchecked invalid_policy" {
		t.Errorf("a paper that was not read: got %s", got)
	}
}

// Random bytes seldom make a result, so this joins the pieces that results and mark-up are made of.
func TestAnyJumbleIsReadAndPassesOnlyWhenRight(t *testing.T) {
	pieces := strings.Split(`t¦t(¦12.8¦)¦(¦ = ¦3.44¦3,46¦, ¦; ¦. ¦p¦ < ¦.005¦ns¦df¦M = ¦SD ¦15.3¦12.9¦ ± ¦n = ¦7¦95% CI ¦[¦]¦`+
		`0.88¦3.87¦-¦−¦ × 10¦^¦⁻³¦_¦d = ¦F(1, 2) = ¦by ¦ | ¦t | p |¦3.44 | .005 |¦  ¦sand ¦compost ¦é¦0¦e999¦%¦$¦{¦}¦`+
		`~~¦*¦<del>¦</del>¦<tr><td>¦<!--¦-->¦]{.a}¦\sout{¦\iffalse¦\fi¦\def\a¦\a¦\\¦&¦\begin{tabular}{l}¦`+"\n¦\n\n¦\t¦\f", "¦")
	testkit.Property(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 80).Draw(rt, "pieces"), "")
		name := rapid.SampledFrom([]string{"", "-", "a.md", "a.tex", "a.html"}).Draw(rt, "name")
		paper, err := ReadPaper(name, []byte(text))
		if name == "" {
			paper, err = ReadExcerpt(text)
		}
		if err != nil {
			return
		}
		paper.Summary()
		result := checkSeedlings(t, paper)
		hasWrong := slices.ContainsFunc(result.Printed, func(p Printing) bool { return p.Status != Passed })
		if isRight := len(result.Printed) > 0 && !hasWrong; result.Gate == Unchecked || isRight != (result.Gate == Pass) {
			rt.Fatalf("%q: got %+v", text, result.Findings)
		}
	})
}

// The files were written by pandoc, LibreOffice and pdftotext. Each also has a wrong result that is deleted.
func TestManuscriptsAsProgramsWriteThem(t *testing.T) {
	for name, printings := range map[string]int{
		"source.md": 5, "pandoc.docx": 5, "libreoffice.docx": 5, "pandoc.html": 5, "pandoc.tex": 5,
		"pdftotext-layout.txt": 5, "pdftotext.txt": 4, // without its layout, the table is lost
	} {
		content := testkit.Read(t, testkit.Repo("internal", "format", "manuscript", "testdata", name))
		for _, given := range []string{name, "-"} {
			result := checkSeedlings(t, paperOf(t, given, string(content)))
			if result.Gate != Pass || len(result.Printed) != printings || len(result.Printed[0].Figures) != 9 {
				t.Errorf("%s as %s: got %s with %+v", name, given, outline(result), result.Printed)
			}
		}
		if !strings.HasSuffix(name, ".docx") {
			tampered := testkit.Replace(t, content, "12.77", "12.79")
			if got := checkSeedlings(t, paperOf(t, name, string(tampered))); got.Findings[0].Code != CodePrintedMismatch {
				t.Errorf("%s with a wrong figure: got %s", name, outline(got))
			}
		}
	}
}
