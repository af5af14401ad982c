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
	var order unicode.Endianness
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		order = unicode.LittleEndian
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		order = unicode.BigEndian
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		order = unicode.LittleEndian
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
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

// fromWindows1252 returns data as UTF-8, taking it for Windows-1252 if it is not UTF-8 already.
func fromWindows1252(data []byte) []byte {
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
	copied := 0 // out holds the restored form of text[:copied]
	for at := 0; at < len(text); {
		// A lead byte of UTF-8 is misread as a character from U+00C2 to U+00F4, and each of those starts with 0xC3.
		found := bytes.IndexByte(text[at:], 0xC3)
		if found < 0 {
			break
		}
		at += found
		original, size := misreadRune(text[at:])
		if size == 0 {
			at++
			continue
		}
		out = append(out, text[copied:at]...)
		out = utf8.AppendRune(out, original)
		at += size
		copied = at
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

// misreadRune returns the character that was misread as the start of text, and how many
// bytes of text it became. The size is 0 if text does not start with a misread character.
func misreadRune(text []byte) (r rune, size int) {
	original := make([]byte, 0, utf8.UTFMax)
	for !utf8.FullRune(original) {
		shown, width := utf8.DecodeRune(text[size:])
		b, ok := byteShownAs(shown)
		if !ok {
			return 0, 0
		}
		original = append(original, b)
		size += width
	}
	if r, width := utf8.DecodeRune(original); width > 1 {
		return r, size
	}
	return 0, 0
}

// byteShownAs returns the byte that Windows-1252 or Latin-1 shows as r.
func byteShownAs(r rune) (byte, bool) {
	if b, ok := charmap.Windows1252.EncodeRune(r); ok {
		return b, true
	}
	return byte(r), r <= 0xFF
}

// fromMojibakeWithSpaces undoes the two misread characters whose second half is a
// no-break space, which many programs then turn into a plain one.
func fromMojibakeWithSpaces(text []byte) []byte {
	text = replace(text, "Ã ", "à")
	return replace(text, "Â ", "\u00A0")
}

func fromNoBreakSpaces(text []byte) []byte { return replace(text, "\u00A0", " ") }

// fromNoBreakIndentation spares the no-break spaces inside a line, which may be the author's own.
func fromNoBreakIndentation(text []byte) []byte {
	if !bytes.Contains(text, []byte("\u00A0")) {
		return text
	}
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		indentation, content := cutLeading(line, " \u00A0")
		out = append(out, fromNoBreakSpaces(indentation)...)
		out = append(out, content...)
	}
	return out
}
