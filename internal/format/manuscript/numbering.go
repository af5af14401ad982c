package manuscript

import (
	"strconv"
	"strings"
)

// shortestNumbering is how many numbers must follow one another before they are taken for a manuscript's line numbers.
const shortestNumbering = 10

// withoutNumbering blanks the page numbers and line numbers that text from a PDF has,
// since one may fall in the middle of a result. Every other byte stays where it is.
func withoutNumbering(text string) string {
	blanked := []byte(text)
	var run numbering
	offset := 0
	for line := range strings.Lines(text) {
		number, start, end := leadingNumber(line)
		start += offset
		end += offset
		offset += len(line)
		switch {
		case number == 0:
		case strings.TrimSpace(text[end:offset]) == "" && isAtEdgeOfPage(text, start, end):
			blank(blanked[start:end])
		default:
			run.add(number, blanked[start:end])
		}
	}
	return string(blanked)
}

// leadingNumber returns the whole number that is a line's first word, or 0.
func leadingNumber(line string) (number, start, end int) {
	const longest = 5
	start = len(line) - len(strings.TrimLeft(line, " \t\f"))
	end = start
	for end < len(line) && isDigit(line[end]) {
		end++
	}
	if end-start > longest || end < len(line) && !isSpace(line[end]) && line[end] != '\n' {
		return 0, 0, 0
	}
	number, _ = strconv.Atoi(line[start:end]) // no digits give 0
	return number, start, end
}

func isAtEdgeOfPage(text string, start, end int) bool {
	const reach = 200
	before := strings.TrimRight(text[max(start-reach, 0):start], " \t\n")
	after := strings.TrimLeft(text[end:min(end+reach, len(text))], " \t\n")
	return strings.HasSuffix(before, "\f") || strings.HasPrefix(after, "\f")
}

// A numbering is a run of lines that start with consecutive numbers.
type numbering struct {
	last int
	// waiting has the digits of the run's numbers, until it is long enough to be sure of.
	waiting [][]byte
	isSure  bool
}

func (n *numbering) add(number int, digits []byte) {
	if number != n.last+1 {
		n.waiting = n.waiting[:0]
		n.isSure = false
	}
	n.last = number
	n.waiting = append(n.waiting, digits)
	n.isSure = n.isSure || len(n.waiting) >= shortestNumbering
	if n.isSure {
		for _, digits := range n.waiting {
			blank(digits)
		}
		n.waiting = n.waiting[:0]
	}
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
