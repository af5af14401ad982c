package strictjson

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"
)

// scanString scans the string whose opening quote is at start.
func (p *parser) scanString(start int) int {
	src := p.src
	hasEscapes := false
	at := start + 1
	for at != stop {
		at = skipPlain(src, at)
		if at == len(src) {
			return p.unexpected(at, "the closing quote of a string")
		}
		switch c := src[at]; {
		case c == '"':
			n := newNode(start, String, at+1)
			if hasEscapes {
				n.packed |= escapedBit
			}
			p.push(n)
			// A string never has more code units than bytes, so most need no counting.
			if at-start > p.limits.StringUnits {
				p.checkStringLength(n)
			}
			return at + 1
		case c == '\\':
			hasEscapes = true
			at = p.scanEscape(at)
		case c < ' ':
			p.raise(BadSyntax, at, fmt.Sprintf("the control character U+%04X must be escaped in a string", c))
			return stop
		default:
			at = scanNonASCII(src, at)
		}
	}
	return stop
}

func (p *parser) checkStringLength(n node) {
	if !p.hasRaised(LongString) && UTF16Len(p.content(n)) > p.limits.StringUnits {
		p.raise(LongString, int(n.start), "a string is too long")
	}
}

func (p *parser) scanEscape(at int) int {
	r, size := readEscape(p.src[at:])
	if size == 0 {
		p.raise(BadSyntax, at, `a backslash must start one of \" \\ \/ \b \f \n \r \t \uXXXX`)
		return stop
	}
	if utf16.IsSurrogate(r) && !p.hasRaised(LoneSurrogate) {
		p.raise(LoneSurrogate, at, fmt.Sprintf("the escape %s is half of a surrogate pair", p.src[at:at+size]))
	}
	return at + size
}

// scanNonASCII scans a run of bytes that are not ASCII. If they are not UTF-8 either, it
// returns [stop], and leaves it to [Parse] to find and report the place.
func scanNonASCII(src []byte, start int) int {
	end := skipNonASCII(src, start)
	if !utf8.Valid(src[start:end]) {
		return stop
	}
	return end
}

func skipNonASCII(src []byte, at int) int {
	for at < len(src) && src[at] >= utf8.RuneSelf {
		at++
	}
	return at
}

// skipPlain returns the offset of the next quote, backslash, control or non-ASCII byte.
//
// It tests eight bytes at a time, by setting the high bit of each byte that it looks for.
// A non-ASCII byte has that bit already. Subtracting n from an ASCII byte sets it if the
// byte was below n, and XOR with c turns the byte c into 0, which is below 1. A subtraction
// that borrows may wrongly mark later bytes too, but only the first mark is used.
func skipPlain(src []byte, at int) int {
	const eachByte = 0x0101010101010101
	const highBits = 0x80 * eachByte
	for ; at+8 <= len(src); at += 8 {
		word := binary.LittleEndian.Uint64(src[at : at+8])
		controls := word - ' '*eachByte
		quotes := (word ^ '"'*eachByte) - eachByte
		backslashes := (word ^ '\\'*eachByte) - eachByte
		if marks := (word | controls | quotes | backslashes) & highBits; marks != 0 {
			return at + bits.TrailingZeros64(marks)/8
		}
	}
	for at < len(src) && isPlain(src[at]) {
		at++
	}
	return at
}

func isPlain(c byte) bool { return c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' }

// InvalidUTF8 returns the offset of the first byte that is not UTF-8, or -1.
func InvalidUTF8(text []byte) int {
	// The standard library takes twice as long as SHA-256 over text that is not ASCII.
	if simd.Valid(text) {
		return -1
	}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return -1
}

// UTF16Len returns the length of UTF-8 text in UTF-16 code units.
func UTF16Len(text []byte) int {
	// A character whose first byte is at least this has four bytes, and takes two units.
	const fourByteStart = 0xF0
	units := 0
	for _, c := range text {
		if utf8.RuneStart(c) {
			units++
		}
		if c >= fourByteStart {
			units++
		}
	}
	return units
}
