package manuscript

import (
	"strings"
)

// A source is marked-up text that is read from its start to its end.
type source struct {
	text string
	at   int

	// lines and pages count the line feeds and form feeds before counted.
	counted, lines, pages int
	// found keeps where each string that was searched for comes next, so that no text is searched twice.
	found map[string]int
}

func (s *source) rest() string { return s.text[s.at:] }

func (s *source) isAtEnd() bool { return s.at >= len(s.text) }

func (s *source) isAtLineStart() bool { return s.at == 0 || s.text[s.at-1] == '\n' }

// place returns the place of what comes next.
func (s *source) place() Place {
	if s.at > s.counted {
		s.lines += strings.Count(s.text[s.counted:s.at], "\n")
		s.pages += strings.Count(s.text[s.counted:s.at], "\f")
		s.counted = s.at
	}
	place := Place{unit: line, number: int32(s.lines + 1)}
	if s.pages > 0 || s.find("\f") < len(s.text) {
		place.page = int32(s.pages + 1)
	}
	return place
}

// find returns the offset at which a string comes next, or the length of the text.
func (s *source) find(wanted string) int {
	if offset, ok := s.found[wanted]; ok && offset >= s.at {
		return offset
	}
	offset := len(s.text)
	if i := strings.Index(s.rest(), wanted); i >= 0 {
		offset = s.at + i
	}
	if s.found == nil {
		s.found = map[string]int{}
	}
	s.found[wanted] = offset
	return offset
}

func (s *source) take(prefix string) bool {
	if !strings.HasPrefix(s.rest(), prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

// takeThrough returns the text before a closer, and passes the closer too. Without one, it takes all that is left.
func (s *source) takeThrough(closer string) string {
	before, _, _ := strings.Cut(s.rest(), closer)
	s.at = min(s.at+len(before)+len(closer), len(s.text))
	return before
}

// takePlain takes at least one byte, and stops before the next of some special characters.
func (s *source) takePlain(special string) string {
	length := len(s.rest())
	if i := strings.IndexAny(s.rest()[1:], special); i >= 0 {
		length = 1 + i
	}
	s.at += length
	return s.text[s.at-length : s.at]
}

func (s *source) takeWhile(wanted func(byte) bool) string {
	start := s.at
	for !s.isAtEnd() && wanted(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

// byteAt returns the byte at a distance from what comes next, or 0 outside the text.
func (s *source) byteAt(distance int) byte {
	if i := s.at + distance; i >= 0 && i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
func isLetter(b byte) bool { return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' }
func isSpace(b byte) bool  { return b == ' ' || b == '\t' }

// isWordByte takes every byte of a character beyond ASCII for part of a word.
func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) || b >= 0x80 }
