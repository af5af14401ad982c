package strictjson

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// shortEscape gives the character that each two-character escape stands for.
var shortEscape = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escapeLetter is the reverse of shortEscape. It leaves out the slash, which no canonical form escapes.
var escapeLetter = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

const unitEscapeSize = len(`\uXXXX`)

// readEscape decodes the escape that text starts with, joining a surrogate pair.
// The size is 0 if the escape is malformed.
func readEscape(text []byte) (r rune, size int) {
	if len(text) > 1 && shortEscape[text[1]] != 0 {
		return rune(shortEscape[text[1]]), 2
	}
	unit := readUnit(text)
	if unit < 0 {
		return 0, 0
	}
	if utf16.IsSurrogate(unit) {
		if joined := utf16.DecodeRune(unit, readUnit(text[unitEscapeSize:])); joined != utf8.RuneError {
			return joined, 2 * unitEscapeSize
		}
	}
	return unit, unitEscapeSize
}

// readUnit decodes the \uXXXX that text starts with, or returns -1.
func readUnit(text []byte) rune {
	if len(text) < unitEscapeSize || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	var unit rune
	for _, c := range text[2:unitEscapeSize] {
		switch {
		case '0' <= c && c <= '9':
			unit = unit<<4 | rune(c-'0')
		case 'a' <= c && c <= 'f':
			unit = unit<<4 | rune(c-'a'+10)
		case 'A' <= c && c <= 'F':
			unit = unit<<4 | rune(c-'A'+10)
		default:
			return -1
		}
	}
	return unit
}

// unescape decodes the inside of a string that has been scanned.
func unescape(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	for {
		at := bytes.IndexByte(raw, '\\')
		if at < 0 {
			return append(out, raw...)
		}
		out = append(out, raw[:at]...)
		r, size := readEscape(raw[at:])
		if utf16.IsSurrogate(r) {
			out = appendSurrogate(out, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
		raw = raw[at+size:]
	}
}

// appendSurrogate writes a lone surrogate in the three bytes that UTF-8 would give it, if it
// allowed one. [utf8.AppendRune] would write U+FFFD, and so make different names equal.
func appendSurrogate(dst []byte, r rune) []byte {
	const continuation, sixBits = 0x80, 0x3F
	return append(dst, 0xED, continuation|byte(r>>6)&sixBits, continuation|byte(r)&sixBits)
}

// AppendQuote appends text as a JSON string in the form that every protocol
// shares: only quotes, backslashes and C0 controls are escaped.
func AppendQuote(dst, text []byte) []byte {
	const hexDigits = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for at := skipPlain(text, 0); at < len(text); at = skipPlain(text, at) {
		c := text[at]
		if c >= utf8.RuneSelf {
			at = skipNonASCII(text, at)
			continue
		}
		dst = append(dst, text[copied:at]...)
		if letter := escapeLetter[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&0xF])
		}
		at++
		copied = at
	}
	dst = append(dst, text[copied:]...)
	return append(dst, '"')
}
