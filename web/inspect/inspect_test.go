package inspect

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func file(name string, content []byte) File {
	return File{
		Name:     name,
		InFolder: strings.Contains(name, "/"),
		Size:     int64(len(content)),
		Open:     func() io.ReaderAt { return bytes.NewReader(content) },
	}
}

func pasted(text string) Given { return Given{Content: []byte(text)} }

// expect checks the request, and requires the gate and each of the phrases in its report.
func expect(t *testing.T, request Request, gate string, phrases ...string) *Report {
	t.Helper()
	report, problem := Check(t.Context(), request)
	if problem != nil {
		t.Fatalf("got %+v", problem)
	}
	text := html.UnescapeString(report.Fragment)
	for _, want := range append(phrases, `class="verdict `+gate+`"`) {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
	if flag := regexp.MustCompile(`--[a-z]+|assay (verify|knobe|nomue|ask|sign)|NPC_|ASSAY_`).FindString(text); flag != "" {
		t.Errorf("the report speaks of %q", flag)
	}
	return report
}

// signedNote returns a note, its signature, and the signer's key as a .pub file has it.
func signedNote(t *testing.T) (note, signature []byte, key string) {
	folder := testkit.Repo("tests", "testdata", "signed")
	_, key, _ = strings.Cut(string(testkit.Read(t, folder, "allowed")), " ")
	return testkit.Example(t, "notes.knobe.md"), testkit.Read(t, folder, "note.knobe.md.sig"), key
}

func TestASignatureIsCheckedOnlyAgainstAKeyThatThePersonAdded(t *testing.T) {
	note, signature, key := signedNote(t)
	together := []File{file("d/n.md", note), file("d/n.md.sig", signature), file("d/allowed_signers", []byte("a "+key))}
	expect(t, Request{Files: together}, "pass", "Who signed a file", "add the signer's public key", "1 other file skipped")

	renamed := []File{file("n.pdf.sig", signature), file("n (1).pdf", []byte("%PDF"))}
	if report := expect(t, Request{Files: renamed}, "unchecked", "needs the signer's public key"); report.Wanted != SignerKeyField {
		t.Errorf("the field %q is wanted", report.Wanted)
	}
	expect(t, Request{Files: renamed, SignerKey: pasted(key)}, "fail", "signature_mismatch")

	chosen := Given{Content: []byte(key), FileName: "lab.pub"}
	expect(t, Request{Files: together[:2], SignerKey: chosen}, "pass",
		"a key that you trust signed it", `from the file "lab.pub" that you chose`)
	expect(t, Request{Files: together, SignerKey: chosen}, "unchecked", "1 could not be checked")

	apart := Request{Files: together[:1], SignerKey: pasted("lab@example.org " + key), Signature: pasted(string(signature))}
	expect(t, apart, "pass", "igned by lab@example.org", "which you pasted")
	apart.Files = []File{file("n.md", append(note, '\n'))}
	expect(t, apart, "fail", "signature_mismatch")
	expect(t, Request{Files: together[:1], SignerKey: chosen}, "fail", "The file has no signature.")
}

func TestAnExpectedHash(t *testing.T) {
	pdf := []byte("%PDF\x00")
	line := fmt.Sprintf(" %x  report.pdf", sha256.Sum256(pdf))
	expect(t, Request{Files: []File{file("report.pdf", pdf)}}, "unchecked", "no seal of its own")
	expect(t, Request{Files: []File{file("report.pdf", pdf)}, ExpectedHash: line}, "pass", "content was not examined")
	expect(t, Request{Files: []File{file("report.pdf", pdf[1:])}, ExpectedHash: line}, "fail", "unexpected_hash")
}

func TestNothingIsShownOfAnAnswerUnlessItsSignatureHolds(t *testing.T) {
	answer, _ := testkit.SavedAnswer(t)
	key := pasted(testkit.SavedAnswerKey + "\n")
	expect(t, Request{Files: []File{file("a.json", answer)}, RegistryKey: key}, "pass",
		"it floats", "What the registry said", "The registry's key "+testkit.SavedAnswerKey+", which you pasted")

	otherKey := pasted(strings.Repeat("B", 42) + "A=")
	for _, c := range []struct {
		request Request
		gate    string
	}{
		{Request{Files: []File{file("a.json", answer)}}, "unchecked"},
		{Request{Files: []File{file("a.json", answer)}, RegistryKey: otherKey}, "fail"},
	} {
		shown := regexp.MustCompile(`floats|verified|127\.0\.0\.1|Vgk/`).FindString(expect(t, c.request, c.gate).Document)
		if shown != "" {
			t.Errorf("the report shows %q", shown)
		}
	}
	altered := Request{Files: []File{file("a.json", testkit.Replace(t, answer, "2040", "2050"))}, RegistryKey: key}
	if strings.Contains(expect(t, altered, "fail", "answer_invalid").Document, "floats") {
		t.Error("the report shows an altered answer")
	}
}

func TestOnlyAProvenOriginalIsOfferedAsRepaired(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	resaved := bytes.ReplaceAll(note, []byte("\n"), []byte("\r\n"))
	report := expect(t, Request{Files: []File{
		file("d/edited.knobe.md", testkit.Replace(t, resaved, "2.4", "4.2")),
		file("d/photo.jpg", []byte{0xFF}),
		file("d/resaved.knobe.md", resaved),
		file("d/sound.knobe.md", note),
	}}, "fail", `data-repaired="1"`)
	if len(report.Repaired) != 1 || strings.Count(report.Fragment, "data-repaired") != 1 {
		t.Fatalf("got %d repaired files", len(report.Repaired))
	}
	if got := report.Repaired[0]; got.Index != 1 || got.Name != "resaved.knobe.md" || !bytes.Equal(got.Content, note) {
		t.Errorf("got %+v", got)
	}
	if strings.Contains(report.Document, "<button") {
		t.Error("the saved report has a button that does nothing")
	}
	if !strings.Contains(report.Document, report.Fragment) || !strings.HasSuffix(report.Document, "</html>\n") {
		t.Error("the saved report is not a whole page around the one that is shown")
	}
}

func TestAFieldThatCannotBeUsedChecksNothing(t *testing.T) {
	note, signature, key := signedNote(t)
	one := []File{file("a.md", note)}
	two := []File{file("a.md", note), file("b.md", note)}
	for _, c := range []struct {
		request Request
		want    Field
	}{
		{Request{Files: one, ExpectedHash: "abc"}, ExpectedHashField},
		{Request{Files: two, ExpectedHash: strings.Repeat("0", 64)}, ExpectedHashField},
		{Request{Files: one, Signature: pasted(string(signature))}, SignerKeyField},
		{Request{Files: one, SignerKey: pasted("-----BEGIN OPENSSH PRIVATE KEY-----")}, SignerKeyField},
		{Request{Files: one, SignerKey: Given{FileName: "empty.pub"}}, SignerKeyField},
		{Request{Files: one, SignerKey: pasted(key), Signature: pasted("signed")}, SignatureField},
		{Request{Files: two, SignerKey: pasted(key), Signature: pasted(string(signature))}, SignatureField},
		{Request{Files: one, RegistryKey: pasted(key)}, RegistryKeyField},
	} {
		if report, problem := Check(t.Context(), c.request); report != nil || problem.Field != c.want {
			t.Errorf("%+v: got %+v", c.request, problem)
		}
	}
}

func TestAFoldersOtherFilesAreSkippedAsOnTheCommandLine(t *testing.T) {
	note, signature, key := signedNote(t)
	photo := []byte{0xFF}
	folder := []File{file("d/n.md", note), file("d/n.md.sig", signature), file("d/photo.jpg", photo)}
	expect(t, Request{Files: folder}, "pass", "1 other file skipped")
	expect(t, Request{Files: folder, SignerKey: pasted(key)}, "unchecked", "photo.jpg")
	expect(t, Request{Files: []File{file("n.md", note), file("photo.jpg", photo)}}, "unchecked", "photo.jpg")
}
