// Package restore undoes what editors, mail and chat do to a file on its way.
//
// It only proposes. Each step removes nothing but encoding, padding or a bare code
// fence, and a candidate counts only once the caller has found that it matches
// its seal or digest.
package restore

import (
	"bytes"
	"iter"
	"slices"

	"github.com/assay/assay/internal/format/nfc"
)

// A Candidate is a file with some damage undone.
type Candidate struct {
	Data []byte
	// Damage names what was undone, outermost first.
	Damage []string
	// LinesDropped is how many lines were removed from the top.
	LinesDropped int
}

// CRLF names the damage that git does. It is exported so that a caller can say how to prevent it.
const CRLF = "CRLF line ends"

// searchBudget bounds the bytes that a search goes through, and so its time.
const searchBudget = 192 << 20

// A guess is a change to characters that may have been the author's own, so the
// search tries the file both with and without it undone.
type guess struct {
	damage string
	undo   func([]byte) []byte
}

// guesses are undone in this order. Two appear twice, since a file can be
// misread twice, and can be decomposed before or after it is misread.
var guesses = []guess{
	{"decomposed accents (NFD)", nfc.Bytes},
	{"mojibake", FromMojibake},
	{"mojibake with lost no-break spaces", fromMojibakeWithSpaces},
	{"mojibake", FromMojibake},
	{"decomposed accents (NFD)", nfc.Bytes},
	{"no-break spaces", fromNoBreakSpaces},
	{"no-break spaces as indentation", fromNoBreakIndentation},
}

// Candidates yields a bounded number of restorations of data, starting with the one that guesses least.
func Candidates(data []byte) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		s := search{yield: yield, budget: searchBudget}
		s.visit(decoded(data), guesses)
	}
}

// A search goes through the combinations of guesses, depth first.
type search struct {
	yield  func(Candidate) bool
	budget int
}

// visit yields a candidate, and then its combinations with the remaining guesses.
// It returns false once the search must stop.
func (s *search) visit(c Candidate, remaining []guess) bool {
	if unwrapped := c.unwrapped(); len(unwrapped.Damage) > 0 && !s.yield(unwrapped) {
		return false
	}
	for i, next := range remaining {
		s.budget -= len(c.Data)
		if s.budget < 0 {
			return false
		}
		// A guess that was already tried on this same text would only repeat its candidates.
		if slices.ContainsFunc(remaining[:i], func(tried guess) bool { return tried.damage == next.damage }) {
			continue
		}
		guessed := c
		changed := guessed.undo(next.damage, next.undo(c.Data))
		if changed && !s.visit(guessed, remaining[i+1:]) {
			return false
		}
	}
	return true
}

// decoded undoes another encoding and other line ends.
func decoded(data []byte) Candidate {
	c := Candidate{Data: data}
	c.undo("UTF-16 encoding", FromUTF16(c.Data))
	c.undo("Windows-1252 encoding", fromWindows1252(c.Data))
	c.undo(CRLF, replace(c.Data, "\r\r\n", "\n")) // converted twice
	c.undo(CRLF, replace(c.Data, "\r\n", "\n"))
	if !bytes.Contains(c.Data, []byte("\n")) {
		c.undo("CR line ends", replace(c.Data, "\r", "\n"))
	} else if hasPaddedCRLF(c.Data) {
		c.undo(CRLF, replace(c.Data, "\r", ""))
	}
	return c
}

// hasPaddedCRLF reports whether spaces were added between the CR and the LF of every line.
func hasPaddedCRLF(text []byte) bool {
	return bytes.Contains(text, []byte("\r ")) && bytes.Count(text, []byte("\r")) >= bytes.Count(text, []byte("\n"))
}

// Plainest returns the candidate that makes no guess about characters, if there is one.
func Plainest(data []byte) (Candidate, bool) {
	c := decoded(data).unwrapped()
	return c, len(c.Damage) > 0
}

// undo makes restored the content. If that changes anything, it records the damage and returns true.
func (c *Candidate) undo(damage string, restored []byte) bool {
	if bytes.Equal(c.Data, restored) {
		return false
	}
	c.Data = restored
	if !slices.Contains(c.Damage, damage) {
		// Clipping makes append copy the list, which other candidates share.
		c.Damage = append(slices.Clip(c.Damage), damage)
	}
	return true
}

// replace is [bytes.ReplaceAll] without a copy when there is nothing to replace.
func replace(text []byte, old, replacement string) []byte {
	if !bytes.Contains(text, []byte(old)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(old), []byte(replacement))
}

// cutLeading splits text after the characters of cutset that it starts with.
func cutLeading(text []byte, cutset string) (leading, rest []byte) {
	rest = bytes.TrimLeft(text, cutset)
	return text[:len(text)-len(rest)], rest
}
