package manuscript

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
)

// zipOf takes the name and then the content of each part.
func zipOf(t testing.TB, parts ...string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(parts); i += 2 {
		part, err := writer.Create(parts[i])
		if err == nil {
			_, err = io.WriteString(part, parts[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

// docxOf returns a docx with the given body, two styles and two footnotes.
func docxOf(t testing.TB, body string) string {
	return zipOf(t,
		"word/document.xml", "<w:document><w:body>"+body+"</w:body></w:document>",
		"word/_rels/document.xml.rels", `<Relationships><Relationship Type="a/styles" Target="styles.xml"/>`+
			`<Relationship Type="a/footnotes" Target="/word/notes.xml"/></Relationships>`,
		"word/styles.xml", `<w:styles><w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>`+
			`<w:style w:styleId="Draft"><w:basedOn w:val="Hidden"/></w:style></w:styles>`,
		"word/notes.xml", `<w:footnotes><w:footnote w:id="7">`+para(run("seven"))+`</w:footnote>`+
			`<w:footnote w:id="8">`+para(run("eight"))+`</w:footnote></w:footnotes>`,
		"word/comments.xml", para(run("gone")))
}

func para(content ...string) string { return "<w:p>" + strings.Join(content, "") + "</w:p>" }
func run(text string) string        { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func runWith(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

const subscript = `<w:vertAlign w:val="subscript"/>`

var docxBodies = map[string]string{
	para(run("t"), runWith(subscript, "12"), runWith(subscript, ".8"), run(" = 3."), "<w:proofErr/>", run("44")): "t_12.8 = 3.44",

	para(`<w:r><w:sym w:font="Symbol" w:char="F02D"/><w:t>1</w:t><w:noBreakHyphen/><w:tab/><w:t>&#xF0B1;</w:t></w:r>`): "-1- ±",

	para(`<m:acc><m:accPr><m:chr m:val="&#x305;"/></m:accPr><m:e>` + run("x") + "</m:e></m:acc>"): "x\u0305",
	para("<m:bar><m:e>" + run("x") + "</m:e></m:bar>"):                                            "x\u0304",

	para(run("3."), "<w:del><w:r><w:delText>9</w:delText></w:r>"+run("9")+"</w:del>", "<w:ins>"+run("4")+"</w:ins>"): "3.4",

	para("<w:moveFrom>"+run("gone")+"</w:moveFrom>", "<w:moveTo>"+run("a")+"</w:moveTo>"):                 "a",
	para("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", run("3.")) + para(run("44")) + para(run("b")):          "3.44 b",
	para(runWith("<w:vanish/>", "gone"), runWith("<w:strike/>", "gone"), runWith("<w:dstrike/>", "gone")): "",
	para(runWith(`<w:strike w:val="0"/><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>`, "a")):      "a",
	para(runWith(`<w:rStyle w:val="Draft"/>`, "gone"), "<w:r><w:instrText>gone</w:instrText></w:r>"):      "",
	para(`<w:pPr><w:pStyle w:val="Draft"/></w:pPr>`, run("gone"), runWith(`<w:vanish w:val="0"/>`, "a")):  "a",
	para("<mc:Choice>"+run("a")+"</mc:Choice>", "<mc:Fallback>"+run("gone")+"</mc:Fallback>"):             "a",

	para(`<w:del><w:r><w:footnoteReference w:id="7"/></w:r></w:del><w:r><w:footnoteReference w:id="8"/></w:r>`): "eight",

	"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>" + para(run("gone")) + "</w:tc></w:tr>" +
		`<w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>` + para(run("a")) + para(run("b")) + "</w:tc></w:tr></w:tbl>": "a b | |",
}

func TestDocx(t *testing.T) {
	for body, want := range docxBodies {
		if got := onOneLine(read(t, "-", docxOf(t, body)).Text); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func TestPlacesInADocx(t *testing.T) {
	body := para(run("first")) + para() + para(run("second"), `<w:r><w:footnoteReference w:id="8"/></w:r>`)
	document := read(t, "paper.docx", docxOf(t, body))
	for word, want := range map[string]string{"second": "paragraph 2", "eight": "footnote 1"} {
		if got := document.PlaceOf(strings.Index(document.Text, word)); got.String() != want || got.Line() != 0 {
			t.Errorf("%s: got %s", word, got)
		}
	}
}

func TestArchivesThatAreRefused(t *testing.T) {
	for want, content := range map[string]string{
		"not a Word document": zipOf(t, "content.xml", "<office/>"),
		"word/document.xml":   docxOf(t, "<w:p>"),
		"nested more than":    docxOf(t, strings.Repeat("<w:p>", 2000)),
	} {
		if _, err := Read("paper.docx", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	// An archive of a few bytes may unpack to any size, so the size that it declares is checked first.
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	_, err := writer.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: MaxText + 1})
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Read("paper.docx", bomb.Bytes()); !errors.Is(err, errTooMuchText) {
		t.Errorf("got %v", err)
	}
}

// FuzzDocx changes the XML and not the archive, whose checksums would stop nearly every change.
func FuzzDocx(f *testing.F) {
	for body := range docxBodies {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		reader := newWordReader(newWordStyles())
		if readXML(strings.NewReader(body), reader.read) == nil {
			checkDocument(t, reader.out.document())
		}
	})
}
