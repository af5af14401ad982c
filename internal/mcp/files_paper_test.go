package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestVerifyFileComparesARecordWithAPaper(t *testing.T) {
	const right, wrong = "t(12.8) = 3.44, p = .005", "t(12.8) = 3.44, p = .007"
	folder := t.TempDir()
	record := testkit.Example(t, "seedlings.json")
	testkit.Write(t, folder, "study.json", record)
	testkit.Write(t, folder, "right.md", []byte("Height, "+right+". Age, t(40) = 0.12, p = .91."))
	testkit.Write(t, folder, "wrong.md", []byte("Height, "+wrong+"."))
	testkit.Write(t, folder, "paper.pdf", []byte("%PDF-1.7"))
	outside := testkit.Write(t, t.TempDir(), "paper.md", []byte(right))
	c := connect(t, Config{Files: confine(t, folder)})

	for _, test := range []struct {
		arguments args
		want      []string
	}{
		{args{"text": string(record), "printed": right, "paper_path": ""}, []string{"Gate: pass", "printed result matches"}},
		{args{"text": string(record), "printed": wrong}, []string{"Gate: fail", "printed_mismatch"}},
		{args{"file_path": "study.json", "paper_path": "right.md"}, []string{"Gate: pass", "no Record", "t(40) = 0.12"}},
		{args{"file_path": "study.json", "paper_path": "wrong.md"}, []string{"Gate: fail", "printed as .007"}},
		{args{"file_path": "study.json", "printed": ""}, []string{"Gate: pass", "so nothing was compared"}},
	} {
		text, _ := c.verifyPage(test.arguments)
		contains(t, text, test.want...)
	}
	c.refuses("verify_file", args{"file_path": "study.json", "printed": "p = .005"}, "too little")
	c.refuses("verify_file", args{"file_path": "study.json", "printed": right, "paper_path": "right.md"}, "not both")
	c.refuses("verify_file", args{"file_path": "study.json", "paper_path": "paper.pdf"}, "it is a PDF")
	c.refuses("verify_file", args{"file_path": "study.json", "paper_path": outside}, "outside")
}

func TestALongPaperGivesAShortReply(t *testing.T) {
	var paper strings.Builder
	for i := range 300 {
		words := strings.Repeat("word ", 90)
		fmt.Fprintf(&paper, "A %s t(12.8) = 3.44, p = .005, %s. B %[1]s t(%[3]d) = 0.12, p = .91. ", words, words, 100+i)
	}
	folder := t.TempDir()
	testkit.Write(t, folder, "study.json", testkit.Example(t, "seedlings.json"))
	testkit.Write(t, folder, "paper.txt", []byte(paper.String()))
	c := connect(t, Config{Files: confine(t, folder)})
	text, _ := c.verifyPage(args{"file_path": "study.json", "paper_path": "paper.txt"})
	contains(t, text, "300 of 600 t-tests are backed by no Record (the first 8 are listed)")
}
