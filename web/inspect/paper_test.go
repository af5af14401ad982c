package inspect

import (
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

const rightResult, wrongResult = "t(12.8) = 3.44, p = .005", "t(12.8) = 3.44, p = .05"

func TestARecordIsComparedWithAPaper(t *testing.T) {
	record := file("study.json", testkit.Example(t, "seedlings.json"))
	note := testkit.Example(t, "notes.knobe.md")
	alone := []File{record}
	expect(t, Request{Files: alone, Printed: pasted(rightResult)}, "pass", "<blockquote>", "which you pasted")
	expect(t, Request{Files: alone, Printed: pasted(wrongResult)}, "fail", "Please check the figures")
	expect(t, Request{Files: alone, Printed: Given{FileName: "empty.txt"}}, "fail", "printed_not_found")
	expect(t, Request{Files: []File{file("n.knobe.md", note)}, Printed: pasted(rightResult)}, "fail", "not_a_record")

	folder := []File{file("d/n.knobe.md", note), file("d/study.json", testkit.Example(t, "seedlings.json"))}
	expect(t, Request{Files: folder, Printed: pasted(rightResult)}, "pass", "1 other file skipped")
	expect(t, Request{Files: folder[:1], Printed: pasted(rightResult)}, "unchecked")
}

func TestAManuscriptMayComeAmongTheFiles(t *testing.T) {
	record := file("study.json", testkit.Example(t, "seedlings.json"))
	paper := file("paper.md", []byte(rightResult+". Age, t(40) = 0.12, p = .91."))
	expect(t, Request{Files: []File{paper, record}}, "pass", `"paper.md"`, "backed by no Record", "t(40) = 0.12")
	expect(t, Request{Files: []File{file("paper.md", []byte(wrongResult)), record}}, "fail", "printed_mismatch")

	// A sealed note is checked as one, and of two manuscripts neither is chosen.
	note := file("notes.md", testkit.Example(t, "notes.knobe.md"))
	expect(t, Request{Files: []File{note, record}}, "pass", "2 files passed")
	expect(t, Request{Files: []File{paper, file("old.md", []byte(wrongResult)), record}}, "unchecked")
}

func TestAPaperThatCannotBeUsedStopsTheCheck(t *testing.T) {
	files := []File{file("study.json", testkit.Example(t, "seedlings.json"))}
	for want, given := range map[string]Given{
		"no result":        pasted("They grew."),
		"paste that here":  {Content: []byte("%PDF-1.7"), FileName: "paper.pdf"},
		"Save it as UTF-8": {Content: []byte("caf\xe9 " + rightResult), FileName: "paper.txt"},
	} {
		_, problem := Check(t.Context(), Request{Files: files, Printed: given})
		if problem == nil || problem.Field != PrintedField || !strings.Contains(problem.Message, want) {
			t.Errorf("got %+v, want %q", problem, want)
		}
	}
}
