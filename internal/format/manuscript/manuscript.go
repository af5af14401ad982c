// Package manuscript gives the text that a reader of a paper would see, and the place of each part of it.
//
// It reads plain text, Markdown, LaTeX, HTML and docx. It leaves out comments, and text that is
// deleted, struck through or hidden. Little of the mark-up remains: a subscript follows "_", a
// superscript follows "^", "|" ends each cell of a table's row, and an empty line ends a paragraph.
//
// Time and memory are linear in the size of the file.
package manuscript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/charset"
)

const (
	// MaxSize is the size of the largest file. It has room for the pictures in a docx.
	MaxSize = 128 << 20
	// MaxText is the size of the largest file of text, and of a docx's text and mark-up once unpacked.
	MaxText = 64 << 20

	maxExcerpt = 64 << 10
)

// ErrPDF is the error for a PDF, whose text another program has to take out.
var ErrPDF = errors.New("it is a PDF, which cannot be read directly")

var errTooMuchText = fmt.Errorf("its text is larger than the limit of %d MiB", MaxText>>20)

// A Document is the visible text of a manuscript.
type Document struct {
	Text string
	// Includes names the other files that a LaTeX source reads. Their text is not in Text.
	Includes []string
	// marks are in the order of their offsets.
	marks []mark
}

// A mark says that the text from an offset on comes from one place.
type mark struct {
	offset int32
	place  Place
}

// A Place is where some text stands in its file.
type Place struct {
	unit unit
	// number counts the units from 1.
	number int32
	// page is set only for text that has form feeds between its pages, as pdftotext writes it.
	page int32
}

type unit uint8

const (
	line unit = iota
	paragraph
	footnote
	endnote
)

// String gives such as "line 12" or "paragraph 3".
func (p Place) String() string {
	text := fmt.Sprint([...]string{"line", "paragraph", "footnote", "endnote"}[p.unit], " ", p.number)
	if p.page > 0 {
		return fmt.Sprintf("page %d, %s", p.page, text)
	}
	return text
}

// Line returns the number of the line, or 0 in a file that has no lines.
func (p Place) Line() int {
	if p.unit != line {
		return 0
	}
	return int(p.number)
}

// PlaceOf returns the place of the text at an offset.
func (d *Document) PlaceOf(offset int) Place {
	after, _ := slices.BinarySearchFunc(d.marks, offset+1, func(m mark, offset int) int {
		return cmp.Compare(int(m.offset), offset)
	})
	if after == 0 {
		return Place{number: 1}
	}
	return d.marks[after-1].place
}

// IsText reports whether a file is text, so that it has an encoding. Any other is a docx or is refused.
func IsText(content []byte) bool { return !isZip(content) && refusal(content) == nil }

// Read reads a docx, or text that is UTF-8 or has a byte order mark.
// The ending of the name tells the kinds of text apart. If it does not, the text itself does.
func Read(name string, content []byte) (*Document, error) {
	if len(content) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	if err := refusal(content); err != nil {
		return nil, err
	}
	if isZip(content) {
		return readDocx(content)
	}
	if len(content) > MaxText {
		return nil, errTooMuchText
	}
	decoded, err := charset.Decode(content, charset.Options{Encoding: charset.UTF8()})
	if err != nil {
		return nil, err
	}
	if before, _, hasNUL := bytes.Cut(decoded, []byte{0}); hasNUL {
		return nil, fmt.Errorf("line %d has a NUL byte, so it is not text; if it is UTF-16, save it as UTF-8",
			1+bytes.Count(before, []byte("\n")))
	}
	return readText(name, unifyLineEnds(string(decoded)))
}

// ReadExcerpt reads a few lines that were copied from a paper, with any inline mark-up that came along.
func ReadExcerpt(text string) (*Document, error) {
	if len(text) > maxExcerpt {
		return nil, fmt.Errorf("it is longer than %d KiB; give so much text as a manuscript", maxExcerpt>>10)
	}
	return readMarkdown(unifyLineEnds(strings.ToValidUTF8(text, "\uFFFD")))
}

func unifyLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func isZip(content []byte) bool { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }

// refusal names the formats that papers come in and that are not read. Read as
// plain text, some of them would give up text that a reader does not see.
func refusal(content []byte) error {
	switch {
	case bytes.HasPrefix(content, []byte("%PDF-")):
		return ErrPDF
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return errors.New("it is an old Word file, or has a password; save it as a docx without one")
	case bytes.HasPrefix(content, []byte(`{\rtf`)):
		return errors.New("it is Rich Text Format; save it as a docx")
	}
	return nil
}

func readText(name, text string) (*Document, error) {
	const headLength = 4 << 10
	head := strings.ToLower(strings.TrimSpace(text[:min(len(text), headLength)]))
	isHTML := strings.HasPrefix(head, "<") && containsAny(head, "<!doctype html", "<html", "<body", "<head", "<p>")
	if strings.HasPrefix(head, "<?xml") && !strings.Contains(head, "<html") {
		return nil, errors.New("it is XML of a kind that is not read; save it as a docx, HTML or plain text")
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".xhtml":
		return readHTML(text)
	case ".tex", ".latex", ".ltx", ".rnw":
		return readLaTeX(text, false)
	case ".md", ".markdown", ".rmd", ".qmd":
		return readMarkdown(text)
	}
	switch {
	case isHTML:
		return readHTML(text)
	case strings.Contains(text, `\documentclass`):
		return readLaTeX(text, false)
	case containsAny(text, `\begin{`, `\section`, `\subsection`, `\textit{`, `\emph{`, `\%`):
		return readLaTeX(text, true)
	}
	// Plain text is Markdown with little mark-up.
	return readMarkdown(withoutNumbering(text))
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isOneOf reports whether a name is in a list that has a space between its names.
func isOneOf(name, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == name {
			return true
		}
	}
	return false
}
