package verify

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/restore"
)

// Detect returns the format that [Bytes] would check a file as. It recognises a damaged
// file too, but not a document or a program that only mentions a format.
// It never returns [RawBytes], which depends on the policy.
func Detect(name string, data []byte) Format {
	if kind := detectKind(name, data); kind != nil {
		return kind.format
	}
	return Unknown
}

// A clue is a degree of evidence for a format. A stronger clue wins, so that a Record
// which quotes a KNOBE's marker is still a Record.
type clue int

const (
	// byName is a file name that only one format uses.
	byName clue = iota
	// byShape is content that starts as the format does.
	byShape
	// byTraces is something that only the format leaves, anywhere in the content.
	byTraces
)

// detectKind returns nil for a file of no known format.
func detectKind(name string, data []byte) *kind {
	file := newSample(name, data)
	for _, strength := range []clue{byName, byShape, byTraces} {
		for _, kind := range kinds {
			if kind.detect(file, strength) {
				return kind
			}
		}
	}
	return nil
}

// A sample is a file whose format is not yet known.
type sample struct {
	name string
	// text is the content, converted if it was re-saved as UTF-16.
	text []byte
	// start is the text from where the content proper begins.
	start []byte
}

// padding is what mail, chat and editors put before a line, in any encoding.
const padding = " \t\r\n>\u00A0\uFEFF" + "Âï»¿\uFFFD"

func newSample(name string, data []byte) *sample {
	text := restore.FromUTF16(data)
	start := bytes.TrimLeft(text, padding)
	if startsWithFence(start) {
		_, start, _ = bytes.Cut(start, []byte("\n"))
	}
	return &sample{name: name, text: text, start: bytes.TrimLeft(start, padding)}
}

func (s *sample) startsAsJSON() bool {
	return bytes.HasPrefix(s.start, []byte("{")) || bytes.HasPrefix(s.start, []byte("["))
}

// dashes includes the ones that word processors turn hyphens into.
const dashes = "-–—"

func (s *sample) startsWithDash() bool {
	first, _ := utf8.DecodeRune(s.start)
	return strings.ContainsRune(dashes, first)
}

// isBinary looks for a zero byte, which no text has once it is out of UTF-16.
func (s *sample) isBinary() bool { return bytes.IndexByte(firstBytes(s.text, headSize), 0) >= 0 }

// mayHoldTraces is false for an archive or an image. One of those may have a KNOBE inside, but is not a damaged one.
func (s *sample) mayHoldTraces() bool { return !s.isBinary() || s.startsWithDash() || s.startsAsJSON() }

func startsWithFence(text []byte) bool {
	return bytes.HasPrefix(text, []byte("```")) || bytes.HasPrefix(text, []byte("~~~"))
}

func containsAny(text []byte, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// firstBytes returns at most n bytes from the start of text.
func firstBytes(text []byte, n int) []byte { return text[:min(len(text), n)] }
