package manuscript

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A writer builds a Document.
type writer struct {
	text  []byte
	marks []mark
	// place is where the next text comes from.
	place Place
	// isMuted is set while the text is deleted or hidden.
	isMuted bool
	// tableDepth counts the tables that are open. A row is one line, so a break within it becomes a space.
	tableDepth int
}

// invisible has the characters that take no room, and so may lie unseen in the middle of a number.
const invisible = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\ufeff"

// bar is the combining macron, which makes a letter the sign for a mean.
const bar = "\u0304"

func (w *writer) write(text string) {
	if w.isMuted || text == "" {
		return
	}
	isNewPlace := len(w.marks) == 0 || w.marks[len(w.marks)-1].place != w.place
	if isNewPlace && strings.TrimSpace(text) != "" {
		w.marks = append(w.marks, mark{int32(len(w.text)), w.place})
	}
	start := len(w.text)
	if !isASCII(text) && strings.ContainsAny(text, invisible) {
		text = strings.Map(func(r rune) rune {
			if strings.ContainsRune(invisible, r) {
				return -1
			}
			return r
		}, text)
	}
	w.text = append(w.text, text...)
	if w.tableDepth > 0 {
		for i := start; i < len(w.text); i++ {
			if w.text[i] == '\n' {
				w.text[i] = ' '
			}
		}
	}
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (w *writer) endsWith(suffix string) bool { return bytes.HasSuffix(w.text, []byte(suffix)) }

// space writes a space, unless the text already ends with a gap.
func (w *writer) space() {
	if len(w.text) > 0 && !w.endsWith(" ") && !w.endsWith("\n") {
		w.write(" ")
	}
}

func (w *writer) endParagraph() {
	switch {
	case w.tableDepth > 0:
		w.space()
	case len(w.text) > 0 && !w.endsWith("\n\n"):
		w.write("\n\n")
	}
}

// endCell ends a cell that spans some columns.
func (w *writer) endCell(columns int) {
	const widest = 50
	w.space()
	w.write(strings.Repeat("| ", min(max(columns, 1), widest)))
}

func (w *writer) endRow() {
	if !w.isMuted {
		w.text = append(bytes.TrimRight(w.text, " "), '\n')
	}
}

// truncate takes back what was written after an offset.
func (w *writer) truncate(offset int) {
	w.text = w.text[:min(offset, len(w.text))]
	for len(w.marks) > 0 && int(w.marks[len(w.marks)-1].offset) >= offset {
		w.marks = w.marks[:len(w.marks)-1]
	}
}

func (w *writer) document() *Document { return &Document{Text: string(w.text), marks: w.marks} }

// remove takes out the byte at an offset. If much has been written since, the byte becomes a space instead.
func (w *writer) remove(offset int) {
	const mostToMove = 200
	if len(w.text)-offset > mostToMove {
		w.text[offset] = ' '
		return
	}
	w.text = append(w.text[:offset], w.text[offset+1:]...)
	for i := len(w.marks) - 1; i >= 0 && int(w.marks[i].offset) > offset; i-- {
		w.marks[i].offset--
	}
}
