package strictjson

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
)

const overflowDetail = "a number is too large for binary64"

// scanNumber scans the longest number at start. What is left of a malformed one,
// such as the point of "1.", becomes the syntax error of the next step.
func (p *parser) scanNumber(start int) int {
	// A number of up to this many bytes cannot leave the range of binary64 without an exponent.
	const safeLength = 300
	src := p.src
	negative := src[start] == '-'
	firstDigit := start
	if negative {
		firstDigit++
	}
	integerEnd := skipInteger(src, firstDigit)
	fractionEnd := integerEnd
	if byteAt(src, integerEnd) == '.' && isDigit(src, integerEnd+1) {
		fractionEnd = skipDigits(src, integerEnd+1)
	}
	end := fractionEnd
	if letter := byteAt(src, end); letter == 'e' || letter == 'E' {
		end = skipExponent(src, end)
	}
	p.push(newNode(start, Number, end))

	isInteger := end == integerEnd
	if isInteger && end-firstDigit > p.limits.IntegerDigits {
		p.raise(LongInteger, start, "an integer has too many digits")
	}
	// Converting a number is slow, and most can be neither out of range nor negative zero.
	mayLeaveRange := end > fractionEnd || end-start > safeLength
	mayBeNegativeZero := negative && src[firstDigit] == '0'
	if mayLeaveRange || mayBeNegativeZero {
		switch value := parseFloat(src[start:end]); {
		case value == 0 && negative:
			p.raise(NegativeZero, start, "a number is negative zero")
		case math.IsInf(value, 0) && !isInteger:
			p.raise(Overflow, start, overflowDetail)
		}
	}
	return end
}

// skipInteger starts at a digit. No other digit may follow a leading zero.
func skipInteger(src []byte, at int) int {
	if src[at] == '0' {
		return at + 1
	}
	return skipDigits(src, at+1)
}

// skipExponent starts at the letter of an exponent, and skips the exponent if it has digits.
func skipExponent(src []byte, at int) int {
	digits := at + 1
	if sign := byteAt(src, digits); sign == '+' || sign == '-' {
		digits++
	}
	if !isDigit(src, digits) {
		return at
	}
	return skipDigits(src, digits)
}

func skipDigits(src []byte, at int) int {
	for isDigit(src, at) {
		at++
	}
	return at
}

// isDigit needs one comparison, because a byte below '0' wraps round to a large one.
func isDigit(src []byte, at int) bool { return isInside(src, at) && src[at]-'0' <= 9 }

// decisiveDigits is how many significant digits can affect a number's rounding. No binary64
// value, and no midpoint between two, has more than 768.
const decisiveDigits = 780

// parseFloat returns the binary64 value nearest to a scanned number.
func parseFloat(token []byte) float64 {
	if len(token) > decisiveDigits {
		token = shorten(token)
	}
	value, _ := strconv.ParseFloat(string(token), 64) // the only error is overflow, which gives ±Inf
	return value
}

// shorten rewrites a very long number as 0.DIGITSeN, with the same nearest binary64 value.
//
// strconv misreads such numbers in two ways. It misplaces the point after 800 integer digits.
// And it caps a large exponent, even if a long run of zeros would bring the value back in range.
func shorten(token []byte) []byte {
	mantissa, negative := bytes.CutPrefix(token, []byte("-"))
	var exponent int64
	if at := bytes.IndexAny(mantissa, "eE"); at >= 0 {
		// An exponent that needs over 40 bits is clamped, to a value far beyond any text's length.
		exponent, _ = strconv.ParseInt(string(mantissa[at+1:]), 10, 40)
		mantissa = mantissa[:at]
	}
	integer, fraction, _ := bytes.Cut(mantissa, []byte("."))
	digits := bytes.TrimLeft(slices.Concat(integer, fraction), "0")
	exponent += int64(len(digits) - len(fraction))

	digits = bytes.TrimRight(digits, "0")
	if len(digits) > decisiveDigits {
		// The dropped digits are not all zero. A final 1 keeps that fact, which can break a tie.
		digits = append(digits[:decisiveDigits], '1')
	}
	sign := ""
	if negative {
		sign = "-"
	}
	return fmt.Appendf(nil, "%s0.%s0e%d", sign, digits, exponent) // the last 0 serves if there are no digits
}

// appendNumber appends a finite x as ECMAScript and RFC 8785 print it.
func appendNumber(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size == 0:
		return append(dst, '0')
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(dst, x, 'f', -1, 64)
	}
	dst = strconv.AppendFloat(dst, x, 'e', -1, 64)
	// Go pads an exponent to two digits, so e-07 has to become e-7.
	if end := len(dst); dst[end-4] == 'e' && dst[end-2] == '0' {
		dst = append(dst[:end-2], dst[end-1])
	}
	return dst
}

// FormatNumber returns a finite x as ECMAScript and RFC 8785 print it.
func FormatNumber(x float64) string { return string(appendNumber(nil, x)) }

// appendPythonFloat appends a finite x as Python prints a float, which never reads as an integer.
func appendPythonFloat(dst []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
	dst = strconv.AppendFloat(dst, x, 'f', -1, 64)
	if x == math.Trunc(x) {
		dst = append(dst, ".0"...)
	}
	return dst
}
