package charset

import (
	"bytes"
	"fmt"
	"strings"
)

// A Guess says that text was read in an encoding that neither it nor the user named.
type Guess struct {
	Encoding string
	// Sample is some of the text at Line, as it was read, so that a person can judge the guess.
	Line   int
	Sample string
}

// String describes the guess. The front end adds how to name the encoding.
func (g Guess) String() string {
	return fmt.Sprintf("the text is not UTF-8, so it was read as %s, in which line %d has %q",
		g.Encoding, g.Line, g.Sample)
}

// An Error is the place of bytes that cannot be read as text.
type Error struct {
	Line int
	// Encoding does not define the bytes. It is empty if the text mixes UTF-8 with another encoding.
	Encoding string
}

func (e *Error) Error() string {
	if e.Encoding == "" {
		return fmt.Sprintf("line %d: the text mixes UTF-8 with bytes of another encoding", e.Line)
	}
	return fmt.Sprintf("line %d: some bytes are not characters in %s", e.Line, e.Encoding)
}

// around returns the bytes near position at, without going past the ends of its line.
func around(text []byte, at int) []byte {
	const reach = 30
	start := max(at-reach, bytes.LastIndexAny(text[:at], "\r\n")+1)
	nearby := text[start:min(at+reach, len(text))]
	if end := bytes.IndexAny(nearby, "\r\n"); end >= 0 {
		return nearby[:end]
	}
	return nearby
}

// sampleOf drops any character that was cut in two when the sample was taken.
func sampleOf(text []byte) string { return strings.TrimSpace(strings.ToValidUTF8(string(text), "")) }
