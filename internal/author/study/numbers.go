package study

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A cell is one outcome, before it is known which character is the decimal mark.
type cell struct {
	line int
	text string
	// stored means that a workbook holds it as a number, whose mark is always a point.
	stored bool
}

var numberForms = sync.OnceValue(func() map[rune]*regexp.Regexp {
	form := func(decimal, thousands string) *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:[` + thousands + ` ]\d{3})+)(?:` + decimal + `\d*)?|` + decimal + `\d+)(?:[eE][-+]?\d+)?$`)
	}
	return map[rune]*regexp.Regexp{'.': form(`\.`, ","), ',': form(",", ".")}
})

var plainSigns = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\u2212", "-", "\u00A0", " ", "\u202F", " ", "\u2009", " ", "'", " ", "\u2019", " ")
})

func otherMark(mark rune) rune {
	if mark == '.' {
		return ','
	}
	return '.'
}

// readAs returns the cell's value if mark is the decimal mark.
func (c cell) readAs(mark rune) (float64, bool) {
	text := plainSigns().Replace(c.text)
	if !numberForms()[mark].MatchString(text) {
		return 0, false
	}
	value, _ := strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch r {
		case mark:
			return '.'
		case otherMark(mark), ' ':
			return -1
		}
		return r
	}, text), 64)
	return value, !math.IsInf(value, 0)
}

func (c cell) isMissing() bool {
	return slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "none", "missing", "-", "–", "—", ".", "?"}, strings.ToLower(c.text))
}

// A notation is what a column's cells show about how its numbers are written.
type notation struct {
	mark rune // 0 if unknown
	// grouped means that the other mark is known to separate thousands.
	grouped bool
}

// inferNotation goes by the cells that can be read only one way. usual is the mark to
// take if none can, or 0.
func inferNotation(cells []cell, usual rune, found *problems) (n notation) {
	witness := map[rune]cell{}
	for _, c := range cells {
		_, withPoint := c.readAs('.')
		if _, withComma := c.readAs(','); withPoint == withComma || c.stored {
			continue
		}
		mark := ','
		if withPoint {
			mark = '.'
		}
		if _, seen := witness[mark]; !seen {
			witness[mark] = c
		}
		n.mark, n.grouped = mark, n.grouped || strings.ContainsRune(c.text, otherMark(mark))
	}
	if point, comma := witness['.'], witness[',']; len(witness) == 2 {
		found.general(fmt.Sprintf("line %d has %.40q and line %d has %.40q; write every number with the same decimal mark", point.line, point.text, comma.line, comma.text))
		return notation{}
	}
	n.mark = cmp.Or(n.mark, usual)
	return n
}

// read returns a cell's value, or notes why it has none.
func (n notation) read(c cell, found *problems) float64 {
	withPoint, pointFits := c.readAs('.')
	withComma, commaFits := c.readAs(',')
	switch {
	case c.stored && pointFits:
	case c.isMissing():
		found.add(missingOutcome, c)
	case !pointFits && !commaFits, n.mark == '.' && !pointFits, n.mark == ',' && !commaFits:
		found.add(notANumber, c)
	case pointFits && commaFits && withPoint != withComma && (n.mark == 0 || !n.grouped && !strings.ContainsRune(c.text, n.mark)):
		found.add(ambiguousNumber, c)
	case n.mark == ',' || !pointFits:
		return withComma
	}
	return withPoint
}
