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
	for _, name := range choices(text, 3) {
		words := significantWords(name)
		l := classifyWords(strings.Join(words, " "))
		if !l.recognised && slices.ContainsFunc(words, isNegation) {
			break // in "Not under GPL OR MIT", what follows is not on offer
		}
		if l.recognised && (!best.recognised || l.openness() > best.openness()) {
			best = l
		}
	}
	return best
}

func isNegation(word string) bool {
	return slices.Contains([]string{"NOT", "NO", "NEVER", "NEITHER", "WITHOUT", "EXCEPT", "CANNOT"}, word) ||
		strings.HasSuffix(word, "N'T") || strings.HasSuffix(word, "N’T")
}

// choices splits at each " OR " outside parentheses, so "(A OR B) AND C" stays whole.
// It looks inside a member that is wholly in parentheses, to the given depth.
func choices(text string, depthLeft int) (names []string) {
	depth, start, groups := 0, 0, 0
	end := func(at int) {
		name := strings.Trim(text[start:at], " ")
		if groups == 1 && depthLeft > 0 && strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")") {
			names = append(names, choices(name[1:len(name)-1], depthLeft-1)...)
		} else {
			names = append(names, name)
		}
		start, groups = at+len(" OR "), 0
	}
	for at := range len(text) {
		switch {
		case text[at] == '(':
			depth++
		case text[at] == ')':
			if depth--; depth == 0 {
				groups++
			}
		case depth == 0 && at >= start && strings.HasPrefix(text[at:], " OR ") && !strings.HasPrefix(text[at:], " OR LATER"):
			end(at)
		}
	}
	end(len(text))
	return names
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
