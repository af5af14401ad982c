package envelope

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"iter"
)

// HashBody returns a body's hash: the hex SHA-256 of its text, trimmed, with LF
// line ends and no blanks before them. It copies nothing.
func HashBody(body []byte) string {
	body = bytes.TrimFunc(body, IsSpace)
	hash := sha256.New()
	lineFeed := []byte("\n")
	// Lines that need no change are hashed together, in one run that starts at runStart.
	runStart := 0
	for lineEnd := range lineEnds(body) {
		// The body is trimmed, so a character comes before every line end.
		last := body[lineEnd.Start-1]
		if body[lineEnd.Start] == '\r' || last == ' ' || last == '\t' {
			hash.Write(bytes.TrimRight(body[runStart:lineEnd.Start], " \t"))
			hash.Write(lineFeed)
			runStart = lineEnd.End
		}
	}
	hash.Write(body[runStart:])
	return hex.EncodeToString(hash.Sum(nil))
}

// lineEnds yields the place of each CRLF, lone CR and lone LF. It remembers where the
// next CR and the next LF are, so that it searches the text only once for each.
func lineEnds(text []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		nextCR := indexFrom(text, '\r', 0)
		nextLF := indexFrom(text, '\n', 0)
		for min(nextCR, nextLF) < len(text) {
			start := min(nextCR, nextLF)
			end := start + 1
			if nextLF == end && end < len(text) {
				end++ // CRLF
			}
			if !yield(Span{start, end}) {
				return
			}
			if nextCR < end {
				nextCR = indexFrom(text, '\r', end)
			}
			if nextLF < end {
				nextLF = indexFrom(text, '\n', end)
			}
		}
	}
}

// indexFrom returns the offset of the first c at or after from, or else the length of text.
func indexFrom(text []byte, c byte, from int) int {
	if at := bytes.IndexByte(text[from:], c); at >= 0 {
		return from + at
	}
	return len(text)
}
