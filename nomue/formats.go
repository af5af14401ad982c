package nomue

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
)

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// forbiddenInID has a 1 for each byte that an id may not hold. Ids are most of a large
// Record, and a table lets [isID] test them without a branch for each byte.
var forbiddenInID = sync.OnceValue(func() *[256]byte {
	var table [256]byte
	for i := range table {
		if c := byte(i); !isLetter(c) && !isDigit(c) && c != '.' && c != '_' && c != '-' {
			table[i] = 1
		}
	}
	return &table
})

func isID(value strictjson.Value) bool {
	id := value.Bytes()
	if len(id) == 0 || len(id) > maxIDLength {
		return false
	}
	if !isLetter(id[0]) && !isDigit(id[0]) {
		return false
	}
	forbidden := forbiddenInID()
	var found byte
	for ; len(id) >= 4; id = id[4:] {
		found |= forbidden[id[0]] | forbidden[id[1]] | forbidden[id[2]] | forbidden[id[3]]
	}
	for _, c := range id {
		found |= forbidden[c]
	}
	return found == 0
}

// isURI accepts a scheme, a colon, and one or more characters that are not white space.
func isURI(value strictjson.Value) bool {
	uri := value.Bytes()
	scheme, rest, _ := bytes.Cut(uri, []byte(":"))
	return isScheme(scheme) &&
		len(rest) > 0 &&
		!bytes.ContainsFunc(rest, isECMAScriptSpace) &&
		utf8.RuneCount(uri) <= maxURILength
}

func isScheme(scheme []byte) bool {
	if len(scheme) == 0 || !isLetter(scheme[0]) {
		return false
	}
	for _, c := range scheme {
		if !isLetter(c) && !isDigit(c) && c != '+' && c != '.' && c != '-' {
			return false
		}
	}
	return true
}

// isECMAScriptSpace is the \s of the schema's patterns, which differs from Go's white space in two characters.
func isECMAScriptSpace(r rune) bool {
	switch r {
	case '\uFEFF':
		return true
	case '\u0085':
		return false
	}
	return unicode.IsSpace(r)
}

// isTime checks the range of each field. Like the schema it ignores the calendar, so 31 February passes.
func isTime(value strictjson.Value) bool {
	stamp, isUTC := strings.CutSuffix(value.Text(), "Z")
	stamp, fraction, hasFraction := strings.Cut(stamp, ".")
	if !isUTC || !hasShape(stamp, "0000-00-00T00:00:00") {
		return false
	}
	if hasFraction && (fraction == "" || strings.Trim(fraction, "0123456789") != "") {
		return false
	}
	month, day := stamp[5:7], stamp[8:10]
	hour, minute, second := stamp[11:13], stamp[14:16], stamp[17:19]
	return "01" <= month && month <= "12" &&
		"01" <= day && day <= "31" &&
		hour <= "23" && minute <= "59" && second <= "59"
}

// hasShape reports whether text equals shape, where a 0 in shape stands for any digit.
func hasShape(text, shape string) bool {
	if len(text) != len(shape) {
		return false
	}
	for i := range len(shape) {
		isWantedDigit := shape[i] == '0' && isDigit(text[i])
		if text[i] != shape[i] && !isWantedDigit {
			return false
		}
	}
	return true
}

func isDigest(value strictjson.Value) bool {
	digits, hasPrefix := bytes.CutPrefix(value.Bytes(), []byte("sha256:"))
	return hasPrefix && len(digits) == 64 && len(bytes.Trim(digits, "0123456789abcdef")) == 0
}
