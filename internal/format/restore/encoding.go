package restore

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// FromUTF16 returns data as UTF-8 if it is UTF-16, and otherwise as it is. Without
// a byte order mark, it takes two ASCII characters at the start to tell.
func FromUTF16(data []byte) []byte {
	if len(data) < 4 {
		return data
	}
	order := unicode.LittleEndian
	switch {
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		order = unicode.BigEndian
	default:
		return data
	}
	text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	if err != nil {
		return data
	}
	return text
}

// FromWindows1252 returns data as UTF-8, taking it for Windows-1252 if it is not UTF-8 already.
func FromWindows1252(data []byte) []byte {
	if utf8.Valid(data) {
		return data
	}
	text, err := charmap.Windows1252.NewDecoder().Bytes(data)
	if err != nil {
		return data
	}
	return text
}

// ToLF ends every line in LF, where it ended in CRLF or a bare CR.
func ToLF(text []byte) []byte { return replace(replace(text, "\r\n", "\n"), "\r", "\n") }

// FromMojibake undoes reading UTF-8 as Windows-1252 or Latin-1, as in "cafÃ©". It
// goes character by character, since later damage may have added others.
func FromMojibake(text []byte) []byte {
	var out []byte
	copied := 0
	for at := 0; ; at++ {
		// Every lead byte of UTF-8 was misread as a character from U+00C2 to U+00F4.
		found := bytes.IndexByte(text[at:], 0xC3)
		if found < 0 {
			break
		}
		at += found
		if r, size := misread(text[at:]); size > 0 {
			out, copied = utf8.AppendRune(append(out, text[copied:at]...), r), at+size
			at += size - 1
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

// misread returns the character whose bytes the first few characters of text spell.
func misread(text []byte) (r rune, size int) {
	original := make([]byte, 0, utf8.UTFMax)
	for !utf8.FullRune(original) {
		next, width := utf8.DecodeRune(text[size:])
		b, ok := charmap.Windows1252.EncodeRune(next)
		if !ok && next > 0xFF {
			return 0, 0
		} else if !ok {
			b = byte(next)
		}
		original, size = append(original, b), size+width
	}
	if r, width := utf8.DecodeRune(original); width > 1 {
		return r, size
	}
	return 0, 0
}
