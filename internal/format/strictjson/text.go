package strictjson

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// text scans the string whose opening quote is at start.
func (p *parser) text(start int) int {
	src := p.src
	escaped := false
	for at := start + 1; ; {
		if at = skipPlain(src, at); at == len(src) {
			return p.unexpected(at, "the closing quote of a string")
		}
		switch c := src[at]; {
		case c == '"':
			p.push(start, String, at+1)
			if escaped {
				p.nodes[len(p.nodes)-1].tail |= escapedBit
			}
			if raw := src[start+1 : at]; len(raw) > p.limits.StringUnits && !p.has(LongString) &&
				UTF16Len(Value{p.Document, len(p.nodes) - 1}.Bytes()) > p.limits.StringUnits {
				p.raise(LongString, start, "a string is too long")
			}
			return at + 1
		case c == '\\':
			escaped = true
			r, size := readEscape(src[at:])
			if size == 0 {
				p.raise(BadSyntax, at, `a backslash must start one of \" \\ \/ \b \f \n \r \t \uXXXX`)
				return stop
			}
			if utf16.IsSurrogate(r) && !p.has(LoneSurrogate) {
				p.raise(LoneSurrogate, at, fmt.Sprintf("the escape %s is half of a surrogate pair", src[at:at+size]))
			}
			at += size
		case c < ' ':
			p.raise(BadSyntax, at, fmt.Sprintf("the control character U+%04X must be escaped in a string", c))
			return stop
		default:
			run := at
			for at < len(src) && src[at] >= utf8.RuneSelf {
				at++
			}
			if !utf8.Valid(src[run:at]) {
				return stop // Parse reports the place
			}
		}
	}
}

// skipPlain returns the offset of the next quote, backslash, control or non-ASCII byte.
func skipPlain(src []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(src); at += 8 {
		word := binary.LittleEndian.Uint64(src[at:])
		// A borrow can only flag bytes above one that is rightly flagged.
		if hits := (word | (word - ones*' ') | (word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones)) & highs; hits != 0 {
			return at + bits.TrailingZeros64(hits)/8
		}
	}
	for at < len(src) && src[at] >= ' ' && src[at] < utf8.RuneSelf && src[at] != '"' && src[at] != '\\' {
		at++
	}
	return at
}

// shortEscape gives the character that each two-character escape stands for.
var shortEscape = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escapeLetter is the reverse, less the slash, which no canonical form escapes.
var escapeLetter = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// readEscape decodes the escape that text starts with, joining a surrogate pair.
// The size is 0 if it is malformed.
func readEscape(text []byte) (r rune, size int) {
	if len(text) > 1 && shortEscape[text[1]] != 0 {
		return rune(shortEscape[text[1]]), 2
	}
	if r = readUnit(text); r < 0 {
		return 0, 0
	}
	if utf16.IsSurrogate(r) {
		if joined := utf16.DecodeRune(r, readUnit(text[6:])); joined != utf8.RuneError {
			return joined, 12
		}
	}
	return r, 6
}

// readUnit decodes a leading \uXXXX, or returns -1.
func readUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	var unit rune
	for _, c := range text[2:6] {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			unit = unit<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			unit = unit<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return unit
}

// unescape decodes the inside of a scanned string. A lone surrogate becomes its
// own three bytes, so that different names stay different.
func unescape(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	for {
		at := bytes.IndexByte(raw, '\\')
		if at < 0 {
			return append(out, raw...)
		}
		r, size := readEscape(raw[at:])
		out, raw = append(out, raw[:at]...), raw[at+size:]
		if utf16.IsSurrogate(r) {
			out = append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
}

// UTF16Len returns the length of UTF-8 text in UTF-16 code units.
func UTF16Len(text []byte) int {
	units := 0
	for _, c := range text {
		if utf8.RuneStart(c) {
			units++
		}
		if c >= 0xF0 {
			units++
		}
	}
	return units
}

// AppendQuote appends text as a JSON string in the form that every protocol
// shares: only quotes, backslashes and C0 controls are escaped.
func AppendQuote(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for at := skipPlain(text, 0); at < len(text); at = skipPlain(text, at+1) {
		c := text[at]
		if c >= utf8.RuneSelf {
			continue
		}
		dst, copied = append(dst, text[copied:at]...), at+1
		if letter := escapeLetter[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xF])
		}
	}
	return append(append(dst, text[copied:]...), '"')
}
