package study

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// The decimal marks. Where one is for decimals, the other may separate thousands.
const (
	point = '.'
	comma = ','
)

func otherMark(mark rune) rune {
	if mark == point {
		return comma
	}
	return point
}

// numberForms has the pattern of a number for each decimal mark.
var numberForms = sync.OnceValue(func() map[rune]*regexp.Regexp {
	form := func(decimal, thousands string) *regexp.Regexp {
		whole := `(?:\d+|[1-9]\d{0,2}(?:[` + thousands + ` ]\d{3})+)`
		digits := `(?:` + whole + `(?:` + decimal + `\d*)?|` + decimal + `\d+)`
		return regexp.MustCompile(`^[-+]?` + digits + `(?:[eE][-+]?\d+)?$`)
	}
	return map[rune]*regexp.Regexp{point: form(`\.`, ","), comma: form(",", ".")}
})

// plainSigns replaces a typeset minus, and the spaces and apostrophes that separate thousands.
var plainSigns = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\u2212", "-", "\u00A0", " ", "\u202F", " ", "\u2009", " ", "'", " ", "\u2019", " ")
})

// A number is a value, with the digits that it was written with.
type number struct {
	value float64
	// plain has a point for decimals and no separators. It is empty if there is no number.
	plain string
}

func (n number) exists() bool { return n.plain != "" }

func (n number) equals(other number) bool {
	return n.exists() && other.exists() && n.value == other.value
}

// parseNumber reads text in which mark is the decimal mark. It returns the zero number if text is not one.
func parseNumber(text string, mark rune) number {
	text = plainSigns().Replace(width.Fold.String(text)) // East Asian keyboards type full-width digits
	if !numberForms()[mark].MatchString(text) {
		return number{}
	}
	plain := strings.Map(func(r rune) rune {
		switch r {
		case mark:
			return point
		case otherMark(mark), ' ':
			return -1
		}
		return r
	}, text)
	value, _ := strconv.ParseFloat(plain, 64)
	if math.IsInf(value, 0) {
		return number{}
	}
	return number{value, plain}
}

// lastPlace returns the size of a 1 in the last digit that was written: 0.01 for 3.14.
func (n number) lastPlace() float64 {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(n.plain), "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent)
	return math.Pow10(power - len(decimals))
}

// losesDigits reports whether the value, printed with as many digits as were written, has other digits.
// So 0.10000000000000001 loses none: it is how programs print 0.1 in full.
func (n number) losesDigits() bool {
	const mostDigits = 800 // more than the exact form of any binary64 value has
	written := significantDigits(n.plain)
	shortest := strconv.FormatFloat(n.value, 'e', -1, 64)
	asLong := strconv.FormatFloat(n.value, 'e', min(len(written), mostDigits)-1, 64)
	return written != significantDigits(shortest) && written != significantDigits(asLong)
}

func significantDigits(plain string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(plain), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "+-0")
}
