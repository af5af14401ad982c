package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// keptDigits is how many digits of a number a spreadsheet keeps. It turns the others into zeros.
const keptDigits = 15

// A Fidelity says how well the text of a [Number] stands for what a person typed or sees.
type Fidelity uint8

// The results of [Value.Digits].
const (
	// AsShown is a whole number, with the leading zeros and the fixed text of its format.
	AsShown Fidelity = iota
	// HasDecimals is a fraction, which has lost any zeros at its end.
	HasDecimals
	// TooManyDigits is a number that is longer than a spreadsheet keeps.
	TooManyDigits
	// ShownOtherwise is a number whose format shows something else, such as 85% or 1.20E+04.
	ShownOtherwise
)

// Digits returns a [Number] as text, for where it is a label and no quantity: 104 in the format 00000 is 00104.
func (v Value) Digits() (string, Fidelity) {
	number, err := strconv.ParseFloat(v.Text, 64)
	if err != nil {
		return v.Text, ShownOtherwise
	}
	if math.Abs(number) >= math.Pow10(keptDigits) {
		return v.Text, TooManyDigits
	}
	plain := strconv.FormatFloat(number, 'g', keptDigits, 64)
	isWhole := number == math.Trunc(number)
	switch {
	case v.format == "" && isWhole:
		return plain, AsShown
	case v.format == "":
		return plain, HasDecimals
	case isWhole && number >= 0:
		if shown, ok := fillFormat(v.format, plain); ok {
			return shown, AsShown
		}
	}
	return plain, ShownOtherwise
}

// formatToken matches quoted text, an escaped character, padding, a colour or a locale, or else one character.
var formatToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"[^"]*"|[\\_].|\[(?:\$-[0-9A-Fa-f]+|[A-Za-z]+)\]|.`)
})

// fillFormat puts digits into a format of digits and fixed text, such as "WLD-"0000. It fails for any other.
func fillFormat(code, digits string) (string, bool) {
	tokens := formatToken().FindAllString(code, -1)
	if end := slices.Index(tokens, ";"); end >= 0 {
		tokens = tokens[:end] // the later sections are for negative numbers, zero and text
	}
	isPlace := func(token string) bool { return token == "0" || token == "#" }
	firstPlace := slices.IndexFunc(tokens, isPlace)
	if firstPlace < 0 {
		return "", false
	}

	// Places fill from the right, and the first takes all the digits that are left.
	for i, token := range slices.Backward(tokens) {
		switch {
		case isPlace(token) && digits == "":
			tokens[i] = strings.TrimPrefix(token, "#")
		case i == firstPlace:
			tokens[i] = digits
			digits = ""
		case isPlace(token):
			tokens[i] = digits[len(digits)-1:]
			digits = digits[:len(digits)-1]
		default:
			text, isFixed := fixedText(token)
			if !isFixed {
				return "", false
			}
			tokens[i] = text
		}
	}
	return Trim(strings.Join(tokens, "")), true
}

// fixedText returns what a token of a format shows, if that does not depend on the number.
func fixedText(token string) (string, bool) {
	if len(token) == 1 {
		return token, strings.Contains("-() ", token)
	}
	switch token[0] {
	case '"':
		return strings.Trim(token, `"`), true
	case '\\':
		return token[1:], true
	case '_', '[':
		return "", true
	}
	return "", false
}
