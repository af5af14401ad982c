package printed

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A number is a printed value, with the precision at which it is printed.
type number struct {
	value float64
	// written is where it stands in the text.
	written span
	// place is the power of ten of the last digit: -2 for "3.44".
	place int16
	// digits counts the significant digits.
	digits uint8
	mark   decimalMark
}

// A decimalMark is what stands before a number's decimals.
type decimalMark uint8

const (
	noMark decimalMark = iota
	decimalPoint
	decimalComma
	// eitherComma is the comma of "1,234". It is read as a decimal comma until the test is complete.
	eitherComma
)

const (
	// maxDigits is far more than any program prints. It bounds the work on a long run of digits.
	maxDigits = 40
	// maxExponent keeps a number within binary64, or near enough that it becomes 0.
	maxExponent = 999
)

// unit returns the value of a 1 in the last digit.
func (n number) unit() float64 { return math.Pow10(int(n.place)) }

func (n *number) readAsThousands() {
	n.value = math.Round(n.value * 1000)
	n.place = 0
	n.mark = noMark
}

// takeNumber takes a number such as "−3.44", ",005", "1,234.5" or "4.5 × 10⁻³".
func (c *cursor) takeNumber() (number, bool) {
	ahead := *c
	ahead.skipBlanks()
	start := ahead.at
	isNegative := ahead.peek() == '-'
	ahead.takeSign("-+")

	whole, isGrouped := ahead.takeWholePart()
	decimals, mark := ahead.takeDecimals(whole)
	if mark == eitherComma && isGrouped {
		mark = decimalComma
	}
	digits := whole + decimals
	if digits == "" || len(digits) > maxDigits {
		return number{}, false
	}
	exponent, hasExponent := ahead.takeExponent()
	if !hasExponent && digits == "10" && decimals == "" {
		// In "p < 10⁻³" the 10 is the base, and there is no factor.
		if exponent, hasExponent = ahead.takeNegativePower(); hasExponent {
			digits = "1"
		}
	}
	if hasExponent && mark == eitherComma {
		mark = decimalComma
	}

	place := exponent - len(decimals)
	value, err := strconv.ParseFloat(digits+"e"+strconv.Itoa(place), 64)
	if err != nil {
		return number{}, false
	}
	if isNegative {
		value = -value
	}
	*c = ahead
	significant := len(strings.TrimLeft(digits, "0"))
	return number{value, spanOf(start, c.at), int16(place), uint8(significant), mark}, true
}

// takeDigits returns the digits in their plain form. It stops just past the limit.
func (c *cursor) takeDigits() string {
	var digits []byte
	for isDigit(c.peek()) && len(digits) <= maxDigits {
		digits = append(digits, byte(c.peek()))
		c.advance()
	}
	return string(digits)
}

// takeWholePart takes the digits before any decimals, with the separators that can only be between thousands.
func (c *cursor) takeWholePart() (digits string, isGrouped bool) {
	digits = c.takeDigits()
	if !canLeadThousands(digits) {
		return digits, false
	}
	for _, separator := range []string{",", ".", "\u202f", "\u2009", "'", "’"} {
		ahead := *c
		groups := ahead.takeThousands(separator)
		if groups == "" {
			continue
		}
		// One comma or point might come before decimals, unless the other mark follows it.
		mayBeDecimals := len(groups) == 3 && (separator == "," || separator == ".")
		if !mayBeDecimals || ahead.seesOtherMarkThan(separator) {
			*c = ahead
			return digits + groups, true
		}
	}
	return digits, false
}

func canLeadThousands(digits string) bool {
	return digits != "" && len(digits) <= 3 && digits[0] != '0'
}

// takeThousands takes groups of three digits, each after the separator.
func (c *cursor) takeThousands(separator string) (digits string) {
	for strings.HasPrefix(c.text[c.at:], separator) && len(digits) <= maxDigits {
		ahead := cursor{c.text, c.at + len(separator)}
		group := ahead.takeDigits()
		if len(group) != 3 {
			break
		}
		digits += group
		*c = ahead
	}
	return digits
}

// seesOtherMarkThan reports whether decimals come next, and end the number, after the mark that is not the one given.
func (c *cursor) seesOtherMarkThan(separator string) bool {
	ahead := *c
	if ahead.seesAny(separator) || !ahead.takeAny(".,") || ahead.takeDigits() == "" {
		return false
	}
	// Otherwise this is a list without spaces, such as "[1.234,5.678]" or "1.234,95% CI".
	return !ahead.seesAny("%") && (ahead.peek() != '.' || !isDigit(ahead.peekSecond()))
}

func (c *cursor) takeDecimals(whole string) (string, decimalMark) {
	ahead := *c
	sign := ahead.peek()
	if !ahead.takeAny(".,·") {
		return "", noMark
	}
	decimals := ahead.takeDigits()
	if decimals == "" {
		return "", noMark
	}
	isList := sign == ',' && ahead.peek() == '.' && isDigit(ahead.peekSecond())
	isProduct := sign == '·' && decimals == "10" && ahead.seesAny("^⁻")
	if isList || isProduct {
		return "", noMark
	}
	*c = ahead
	switch {
	case sign != ',':
		return decimals, decimalPoint
	case len(decimals) == 3 && canLeadThousands(whole):
		return decimals, eitherComma
	}
	return decimals, decimalComma
}

// takeExponent takes "e-3" or "× 10^-3".
func (c *cursor) takeExponent() (int, bool) {
	ahead := *c
	isWritten := ahead.takeAny("eE")
	if !isWritten && ahead.takeSign("×xX*·") {
		isWritten = ahead.takeDigits() == "10"
		ahead.skipBlanks()
	}
	if !isWritten {
		return 0, false
	}
	exponent, ok := ahead.takePower()
	if ok {
		*c = ahead
	}
	return exponent, ok
}

// takeNegativePower needs the power to be raised, or to have a true minus sign, since "10-12" is a range.
func (c *cursor) takeNegativePower() (int, bool) {
	ahead := *c
	isPower := ahead.seesAny("^⁻") || strings.HasPrefix(c.text[c.at:], "−")
	exponent, ok := ahead.takePower()
	if !isPower || !ok || exponent >= 0 {
		return 0, false
	}
	*c = ahead
	return exponent, true
}

// takePower takes "-3", "^-3", "^(-3)" or "⁻³". It moves the cursor even if it fails.
func (c *cursor) takePower() (int, bool) {
	isBracketed := c.takeAny("^") && c.takeAny("(")
	sign := 1
	if c.takeSign("-⁻") {
		sign = -1
	} else {
		c.takeAny("+")
	}
	digits := c.takeDigits()
	if digits == "" {
		for c.seesAny(superscripts) && len(digits) <= maxDigits {
			digits += strconv.Itoa(slices.Index([]rune(superscripts), c.peek()))
			c.advance()
		}
	}
	if isBracketed {
		c.takeAny(")")
	}
	power, err := strconv.Atoi(digits)
	return sign * power, err == nil && power <= maxExponent
}

// seesMoreOf reports whether the number just taken runs on in a way that no number does, as ".0o5" and "0.0.5" do.
// After any other number, a point and a digit are a full stop and a footnote's mark, as text from a PDF has them.
func (c *cursor) seesMoreOf(taken number) bool {
	return isDigit(c.peekSecond()) && (isLetter(c.peek()) || c.peek() == '_' || c.peek() == '.' && taken.value == 0)
}

// seesRestOf reports whether a gap has cut the number just taken in two, as in "3. 44".
// The first part alone would be compared at too low a precision.
func (c *cursor) seesRestOf(taken number) bool {
	ahead := *c
	hasMark := taken.mark == noMark && ahead.takeAny(".,")
	if !hasMark && taken.value != 0 {
		return false
	}
	ahead.skipBlanks()
	_, isLevel := ahead.takeLevel()
	return isDigit(ahead.peek()) && !isLevel
}
