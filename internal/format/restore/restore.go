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

// CRLF is the damage that git does, on which a caller can give advice.
const CRLF = "CRLF line ends"

// searchBudget bounds the bytes that a search goes through, and so its time.
const searchBudget = 192 << 20

type guess struct {
	damage string
	undo   func([]byte) []byte
}

// guesses are changes to characters that may have been the author's own, so each
// is tried both undone and not. A file can be decomposed before or after it is misread.
var guesses = []guess{
	{"decomposed accents (NFD)", nfc.Bytes},
	{"mojibake", FromMojibake},
	// The second byte of à is a no-break space when misread, and many programs then make it a plain one.
	{"mojibake with lost no-break spaces", func(text []byte) []byte { return replace(replace(text, "Ã ", "à"), "Â ", "\u00A0") }},
	{"mojibake", FromMojibake},
	{"decomposed accents (NFD)", nfc.Bytes},
	{"no-break spaces", func(text []byte) []byte { return replace(text, "\u00A0", " ") }},
	{"no-break spaces as indentation", fromNoBreakIndentation},
}

// Candidates yields a bounded number of restorations of data, starting with the one that guesses least.
func Candidates(data []byte) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		budget := searchBudget
		var search func(c Candidate, from int) bool
		search = func(c Candidate, from int) bool {
			if unwrapped := c.unwrapped(); len(unwrapped.Damage) > 0 && !yield(unwrapped) {
				return false
			}
			for i := from; i < len(guesses); i++ {
				if budget -= len(c.Data); budget < 0 {
					return false
				}
				// A guess that was passed over on this same text would only repeat a candidate.
				if slices.ContainsFunc(guesses[from:i], func(earlier guess) bool { return earlier.damage == guesses[i].damage }) {
					continue
				}
				if next := c; next.undo(guesses[i].damage, guesses[i].undo(c.Data)) && !search(next, i+1) {
					return false
				}
			}
			return true
		}
		search(decoded(data), 0)
	}
}

// decoded undoes another encoding and other line ends.
func decoded(data []byte) Candidate {
	c := Candidate{Data: data}
	c.undo("UTF-16 encoding", FromUTF16(c.Data))
	c.undo("Windows-1252 encoding", FromWindows1252(c.Data))
	c.undo(CRLF, replace(replace(c.Data, "\r\r\n", "\n"), "\r\n", "\n"))
	if bytes.Contains(c.Data, []byte("\r ")) && bytes.Count(c.Data, []byte("\r")) >= bytes.Count(c.Data, []byte("\n")) {
		c.undo(CRLF, replace(c.Data, "\r", "")) // spaces were added between the CR and the LF
	}
	if !bytes.Contains(c.Data, []byte("\n")) {
		c.undo("CR line ends", replace(c.Data, "\r", "\n"))
	}
	return c
}

// Plainest returns the candidate that makes no guess about characters, if there is one.
func Plainest(data []byte) (Candidate, bool) {
	c := decoded(data).unwrapped()
	return c, len(c.Damage) > 0
}

// undo takes restored as the content, and reports whether that changed anything.
func (c *Candidate) undo(damage string, restored []byte) bool {
	if bytes.Equal(c.Data, restored) {
		return false
	}
	if c.Data = restored; !slices.Contains(c.Damage, damage) {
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
