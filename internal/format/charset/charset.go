// Package charset turns the bytes of a user's table, note or list into UTF-8 text.
//
// A byte order mark decides the encoding, or else the user names it. With neither, two
// guesses remain because scripts rely on them, and each is reported as a [Guess]:
//
//   - Text that is not UTF-8 is read as Windows-1252.
//   - Where [Options.UnmarkedUTF16] allows it, text may be UTF-16 without a mark.
//
// Bytes that the encoding does not define are an [*Error], never a replacement character.
package charset

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is the one that a user named. The zero Encoding means that none was.
type Encoding struct {
	name string
	// decoder is nil for UTF-8, which needs only checking.
	decoder encoding.Encoding
}

// UTF8 is for text that has no other encoding, unless a byte order mark says so.
func UTF8() Encoding { return Encoding{name: "utf-8"} }

// String returns the encoding's standard name, or "" for the zero Encoding.
func (e Encoding) String() string { return e.name }

// Options say how to read text that has no byte order mark.
type Options struct {
	Encoding Encoding
	// UnmarkedUTF16 allows the guess that the text is UTF-16. It is for notes and signers files.
	UnmarkedUTF16 bool
	// OnGuess, if set, is called at most once, when the encoding has had to be guessed.
	OnGuess func(Guess)
}

// NewReader returns the text of src as UTF-8, without a byte order mark. It holds only a few
// kilobytes at a time, so the text before a bad byte is returned before its [*Error].
func NewReader(src io.Reader, options Options) io.Reader {
	buffered := bufio.NewReader(src)
	chosen, guessed := options.choose(buffered)

	var decoder transform.Transformer = transform.Nop
	if chosen.decoder != nil {
		decoder = chosen.decoder.NewDecoder()
	}
	decoded := transform.NewReader(buffered, unicode.BOMOverride(decoder))
	return transform.NewReader(decoded, newChecker(chosen, guessed, options.OnGuess))
}

// Decode is [NewReader] for content that is already in memory.
func Decode(data []byte, options Options) ([]byte, error) {
	var text bytes.Buffer
	text.Grow(len(data) + bytes.MinRead)
	if _, err := text.ReadFrom(NewReader(bytes.NewReader(data), options)); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// choose returns the encoding that the start of the text or the user gives, if either does.
func (o Options) choose(src *bufio.Reader) (chosen Encoding, guessed bool) {
	littleEndian := Encoding{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	bigEndian := Encoding{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}

	start, _ := src.Peek(3) // a read error comes again at the first Read
	switch {
	case bytes.HasPrefix(start, []byte("\xEF\xBB\xBF")):
		return UTF8(), false
	case bytes.HasPrefix(start, []byte("\xFF\xFE")):
		return littleEndian, false
	case bytes.HasPrefix(start, []byte("\xFE\xFF")):
		return bigEndian, false
	case o.Encoding.name != "" || !o.UnmarkedUTF16:
		return o.Encoding, false
	}

	// In UTF-16, every other byte of two ASCII characters is zero.
	start, _ = src.Peek(4)
	switch {
	case len(start) < 4:
	case start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
		return littleEndian, true
	case start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0:
		return bigEndian, true
	}
	return Encoding{}, false
}
