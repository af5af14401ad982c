package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

const windows1252 = "windows-1252"

// A checker is the step after decoding. It is needed because x/text's decoders give no
// error: they pass bad UTF-8 on, and turn other bad bytes into U+FFFD.
//
// When no encoding is known, the first character beyond ASCII decides between UTF-8
// and Windows-1252. Every later one must agree with it.
type checker struct {
	transform.NopResetter
	known   Encoding
	onGuess func(Guess)
	// unreported is set until a guess of UTF-16 has been reported.
	unreported bool

	sawUTF8, sawWindows1252 bool

	line    int
	afterCR bool
}

func newChecker(known Encoding, guessed bool, onGuess func(Guess)) *checker {
	if onGuess == nil {
		onGuess = func(Guess) {}
	}
	return &checker{known: known, onGuess: onGuess, unreported: guessed, line: 1}
}

// Transform implements [transform.Transformer].
func (c *checker) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if c.unreported {
		c.reportUTF16(src)
	}
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		if b := src[read]; b < utf8.RuneSelf {
			c.countLine(b)
			dst[written] = b
			written++
			read++
			continue
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		r, size, err := c.beyondASCII(src, read)
		if err != nil {
			return written, read, err
		}
		c.afterCR = false
		written += utf8.EncodeRune(dst[written:], r)
		read += size
	}
	return written, read, nil
}

// countLine takes LF, CRLF and a bare CR each for one line end.
func (c *checker) countLine(b byte) {
	if b == '\r' || b == '\n' && !c.afterCR {
		c.line++
	}
	c.afterCR = b == '\r'
}

// beyondASCII returns the character at src[at], and how many bytes spell it.
func (c *checker) beyondASCII(src []byte, at int) (r rune, size int, err error) {
	r, size = utf8.DecodeRune(src[at:])
	isUTF8 := size > 1
	if c.known.name != "" {
		wasReplaced := r == utf8.RuneError && c.known.decoder != nil
		if !isUTF8 || wasReplaced {
			return 0, 0, &Error{Line: c.line, Encoding: c.known.name}
		}
		return r, size, nil
	}

	if isUTF8 && c.sawWindows1252 || !isUTF8 && c.sawUTF8 {
		return 0, 0, &Error{Line: c.line}
	}
	if isUTF8 {
		c.sawUTF8 = true
		return r, size, nil
	}
	r = charmap.Windows1252.DecodeByte(src[at])
	if r == utf8.RuneError {
		return 0, 0, &Error{Line: c.line, Encoding: "utf-8 or " + windows1252}
	}
	if !c.sawWindows1252 {
		c.sawWindows1252 = true
		sample, _ := charmap.Windows1252.NewDecoder().Bytes(around(src, at)) // this decoder cannot fail
		c.onGuess(Guess{Encoding: windows1252, Line: c.line, Sample: sampleOf(sample)})
	}
	return r, 1, nil
}

// reportUTF16 takes its sample from the first line that has a letter or a digit.
func (c *checker) reportUTF16(text []byte) {
	c.unreported = false
	at := max(bytes.IndexFunc(text, func(r rune) bool { return r >= '0' }), 0)
	line := 1 + bytes.Count(text[:at], []byte("\n"))
	c.onGuess(Guess{Encoding: c.known.name, Line: line, Sample: sampleOf(around(text, at))})
}
