package strictjson

import (
	"bytes"
	"math"
	"strconv"
)

func isDigit(src []byte, at int) bool { return at < len(src) && src[at]-'0' <= 9 }

func skipDigits(src []byte, at int) int {
	for isDigit(src, at) {
		at++
	}
	return at
}

// number scans the longest number at start. What is left of a malformed one,
// such as the point of "1.", is the next step's syntax error.
func (p *parser) number(start int) int {
	src, digits := p.src, start
	negative := src[start] == '-'
	if negative {
		digits++
	}
	at := digits + 1
	if src[digits] != '0' {
		at = skipDigits(src, at)
	}
	integerEnd := at
	if at < len(src) && src[at] == '.' && isDigit(src, at+1) {
		at = skipDigits(src, at+1)
	}
	mantissaEnd := at
	if at < len(src) && src[at]|0x20 == 'e' {
		power := at + 1
		if power < len(src) && (src[power] == '+' || src[power] == '-') {
			power++
		}
		if isDigit(src, power) {
			at = skipDigits(src, power)
		}
	}
	p.push(start, Number, at)

	isInteger := at == integerEnd
	if isInteger && at-digits > p.limits.IntegerDigits {
		p.raise(LongInteger, start, "an integer has too many digits")
	}
	// Most numbers can be neither zero with a sign nor out of range, and are not converted here.
	if mayLeaveRange := at > mantissaEnd || at-start > 300; mayLeaveRange || negative && src[digits] == '0' {
		switch value := parseFloat(src[start:at]); {
		case value == 0 && negative:
			p.raise(NegativeZero, start, "a number is negative zero")
		case math.IsInf(value, 0) && !isInteger:
			p.raise(Overflow, start, overflowDetail)
		}
	}
	return at
}

const overflowDetail = "a number is too large for binary64"

// parseFloat returns the binary64 value nearest to a scanned number.
func parseFloat(token []byte) float64 {
	// No binary64 value or midpoint has more than 768 significant digits.
	const decisiveDigits = 780
	if len(token) > decisiveDigits {
		token = shorten(token, decisiveDigits)
	}
	value, _ := strconv.ParseFloat(string(token), 64) // the only error is overflow, which gives ±Inf
	return value
}

// shorten rewrites a very long number as 0.DIGITSeN with the same nearest
// binary64 value. strconv misplaces the point of numbers with over 800 integer
// digits, and caps exponents that a long run of zeros would bring back in range.
func shorten(token []byte, keep int) []byte {
	var out []byte
	token, negative := bytes.CutPrefix(token, []byte("-"))
	if negative {
		out = append(out, '-')
	}
	var power int64
	if at := bytes.IndexAny(token, "eE"); at >= 0 {
		power, _ = strconv.ParseInt(string(token[at+1:]), 10, 40) // saturates, far beyond any text's length
		token = token[:at]
	}
	integer, fraction, _ := bytes.Cut(token, []byte("."))
	digits := bytes.TrimLeft(append(bytes.Clone(integer), fraction...), "0")
	power += int64(len(digits) - len(fraction))
	if digits = bytes.TrimRight(digits, "0"); len(digits) > keep {
		digits = append(digits[:keep], '1')
	}
	out = append(append(append(out, "0."...), digits...), "0e"...)
	return strconv.AppendInt(out, power, 10)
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
	if n := len(dst); dst[n-4] == 'e' && dst[n-2] == '0' {
		dst = append(dst[:n-2], dst[n-1]) // e-07 becomes e-7
	}
	return dst
}

// FormatNumber is [appendNumber] for messages.
func FormatNumber(x float64) string { return string(appendNumber(nil, x)) }

// appendPythonFloat appends a finite x so that it never reads as an integer.
func appendPythonFloat(dst []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, x, 'e', -1, 64)
	}
	if dst = strconv.AppendFloat(dst, x, 'f', -1, 64); x == math.Trunc(x) {
		dst = append(dst, ".0"...)
	}
	return dst
}
