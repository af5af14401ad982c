package knobe

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A license is what a licence's name grants and asks for.
type license struct {
	recognised           bool
	redistribute, derive bool

	attribution, keepNotice, nonCommercial, shareAlike bool
}

// terms puts what the licence asks for in words.
func (l license) terms() (terms []string) {
	for _, term := range []struct {
		applies bool
		words   string
	}{
		{l.attribution, "give attribution"},
		{l.keepNotice, "keep the licence notice"},
		{l.nonCommercial, "use it for non-commercial purposes only"},
		{l.shareAlike, "share derivatives under the same licence"},
	} {
		if term.applies {
			terms = append(terms, term.words)
		}
	}
	return terms
}

// openness ranks licences by their grants, and then by the weight of their terms.
func (l license) openness() (rank int) {
	for _, good := range []bool{l.redistribute, l.derive, !l.nonCommercial, !l.shareAlike, !l.attribution && !l.keepNotice} {
		if rank *= 2; good {
			rank++
		}
	}
	return rank
}

// classify reads a licence, or a choice of them. The whole of a name must match, so
// that "For MIT staff only" grants nothing.
func classify(text string) (best license) {
	for _, name := range choices(text) {
		words := significantWords(name)
		l := classifyWords(strings.Join(words, " "))
		negates := slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"NOT", "NO", "NEVER", "NEITHER", "WITHOUT", "EXCEPT"}, word)
		})
		if !l.recognised && negates {
			return license{} // "Not under GPL OR MIT" is a sentence, not a choice
		}
		if l.recognised && (!best.recognised || l.openness() > best.openness()) {
			best = l
		}
	}
	return best
}

// choices splits at each " OR " outside parentheses, so "(A OR B) AND C" stays whole.
func choices(text string) (names []string) {
	text = strings.Trim(text, " ")
	if inner, ok := strings.CutPrefix(text, "("); ok && strings.IndexByte(inner, ')') == len(inner)-1 {
		text = strings.TrimSuffix(inner, ")")
	}
	depth, start := 0, 0
	for at := range len(text) {
		switch {
		case text[at] == '(':
			depth++
		case text[at] == ')':
			depth--
		case depth == 0 && at >= start && strings.HasPrefix(text[at:], " OR ") && !strings.HasPrefix(text[at:], " OR LATER"):
			names, start = append(names, text[start:at]), at+len(" OR ")
		}
	}
	return append(names, text[start:])
}

var commonsAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *(?:HTTPS?://)?(?:WWW\.)?CREATIVECOMMONS\.ORG/(?:LICENSES/([A-Z-]+)|PUBLICDOMAIN/(?:ZERO|MARK))` +
		`(?:/\d\.\d(?:/[A-Z]{2,3})?)?(?:/(?:(?:LEGALCODE|DEED)(?:\.[A-Z_-]{2,7})?)?)? *$`)
})

func significantWords(name string) []string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, name)
	if strings.Contains(name, "CREATIVECOMMONS.ORG/") {
		if address := commonsAddress().FindStringSubmatch(name); address != nil && address[1] != "" {
			name = "CC " + address[1]
		} else if address != nil {
			name = "PUBLIC DOMAIN"
		}
	}
	filler := []string{"THE", "GNU", "LICENSE", "LICENCE", "VERSION", "CLAUSE", "INTERNATIONAL", "UNIVERSAL", "UNPORTED", "GENERIC"}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" -.,()+", r) })
	return slices.DeleteFunc(words, func(word string) bool {
		return isDigits(strings.TrimPrefix(word, "V")) || slices.Contains(filler, word)
	})
}

func classifyWords(name string) license {
	rest := name + " "
	take := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if after, ok := strings.CutPrefix(rest, phrase+" "); ok {
				rest = after
				return true
			}
		}
		return false
	}
	l := license{recognised: true, redistribute: true, derive: true}
	switch {
	case take("CC0", "PUBLIC DOMAIN U S GOVERNMENT WORK", "PUBLIC DOMAIN", "UNLICENSE"):
	case take("MIT", "BSD", "ISC", "ZLIB", "APACHE"):
		l.keepNotice = true
	case take("GPL", "LGPL", "AGPL", "MPL"):
		take("ONLY", "OR LATER")
		l.keepNotice, l.shareAlike = true, true
	case take("ALL RIGHTS RESERVED"):
		l.redistribute, l.derive = false, false
	case take("CC", "CREATIVE COMMONS") && take("BY", "ATTRIBUTION"):
		l.attribution = true
		l.nonCommercial = take("NC", "NONCOMMERCIAL", "NON COMMERCIAL")
		l.shareAlike = take("SA", "SHAREALIKE", "SHARE ALIKE")
		l.derive = l.shareAlike || !take("ND", "NODERIVS", "NO DERIVS", "NODERIVATIVES", "NO DERIVATIVES")
	default:
		return license{}
	}
	if rest != "" {
		return license{}
	}
	return l
}
