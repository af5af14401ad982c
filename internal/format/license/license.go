// Package license tells from the name of a licence what it grants and what it asks for.
//
// The whole of a name must match, so that added words never grant anything:
// "For MIT staff only" is not the MIT licence.
package license

import (
	"slices"
	"strings"
)

// A License is what a name stands for. The zero License is a name that was not recognised,
// and grants nothing.
type License struct {
	// family tells apart licences with the same terms, such as MIT and BSD.
	family string

	// The grants.
	Redistribute, Derive bool
	// The terms.
	Attribution, KeepNotice, NonCommercial, ShareAlike bool
}

// Recognised reports whether the name is a known one. "All rights reserved" is, though it grants nothing.
func (l License) Recognised() bool { return l.family != "" }

// IsSameFamily reports whether two licences differ at most in their version, or in their Creative Commons elements.
func (l License) IsSameFamily(other License) bool { return l.family == other.family }

// Terms puts what the licence asks for in words.
func (l License) Terms() (terms []string) {
	for _, term := range []struct {
		applies bool
		words   string
	}{
		{l.Attribution, "give attribution"},
		{l.KeepNotice, "keep the licence notice"},
		{l.NonCommercial, "use it for non-commercial purposes only"},
		{l.ShareAlike, "share derivatives under the same licence"},
		{l.Redistribute && !l.Derive, "share it only unmodified"},
	} {
		if term.applies {
			terms = append(terms, term.words)
		}
	}
	return terms
}

// And returns the grants that both licences give, with the terms of either.
func (l License) And(other License) License {
	l.Redistribute = l.Redistribute && other.Redistribute
	l.Derive = l.Derive && other.Derive
	l.Attribution = l.Attribution || other.Attribution
	l.KeepNotice = l.KeepNotice || other.KeepNotice
	l.NonCommercial = l.NonCommercial || other.NonCommercial
	l.ShareAlike = l.ShareAlike || other.ShareAlike
	return l
}

// Drops returns, in words, the terms of an earlier licence that this one does not ask for.
func (l License) Drops(earlier License) []string {
	// Attribution and keeping a notice both pass on the credit, so either stands for the other.
	if l.asksForCredit() {
		l.Attribution = true
		l.KeepNotice = true
	}
	kept := l.Terms()
	return slices.DeleteFunc(earlier.Terms(), func(term string) bool { return slices.Contains(kept, term) })
}

func (l License) asksForCredit() bool { return l.Attribution || l.KeepNotice }

// isMoreOpenThan ranks licences by their grants, and then by their terms from the heaviest.
func (l License) isMoreOpenThan(other License) bool {
	theirs := other.freedoms()
	for i, mine := range l.freedoms() {
		if mine != theirs[i] {
			return mine
		}
	}
	return false
}

func (l License) freedoms() []bool {
	return []bool{l.Redistribute, l.Derive, !l.NonCommercial, !l.ShareAlike, !l.asksForCredit()}
}

// maxLength is far more bytes than any name or choice of names has. A longer text is not recognised.
const maxLength = 2000

// Read recognises a licence. Of a choice such as "MIT OR GPL-2.0", it returns the most open member.
func Read(text string) (best License) {
	if len(text) > maxLength {
		return License{}
	}
	for _, name := range choices(text, maxNesting) {
		member := readName(name)
		if !member.Recognised() && slices.ContainsFunc(wordsOf(name), isNegation) {
			break // in "Not under GPL OR MIT", what follows is not on offer
		}
		if member.Recognised() && (!best.Recognised() || member.isMoreOpenThan(best)) {
			best = member
		}
	}
	return best
}

// Same reports whether two names surely stand for one version of one licence, as "CC-BY-4.0" and "CC BY 4.0" do.
func Same(a, b string) bool {
	if max(len(a), len(b)) > maxLength {
		return a == b
	}
	first := wordsOf(a)
	second := wordsOf(b)
	if slices.Equal(first, second) {
		return true
	}
	named := readName(a)
	return named.Recognised() && named == readName(b) && versionOf(first) == versionOf(second)
}

func isNegation(word string) bool {
	negations := []string{"NOT", "NO", "NEVER", "NEITHER", "WITHOUT", "EXCEPT", "CANNOT"}
	return slices.Contains(negations, word) || strings.HasSuffix(word, "N'T") || strings.HasSuffix(word, "N’T")
}

// maxNesting is how many pairs of parentheses may stand around a choice.
const maxNesting = 3

// choices returns the members of a choice. It looks inside a member that is wholly in parentheses.
func choices(text string, nestingLeft int) (names []string) {
	members := splitAtOr(text)
	if hasAddedWords(members) {
		return nil
	}
	for _, member := range members {
		member = strings.Trim(member, " ")
		if nestingLeft > 0 && isInParentheses(member) {
			names = append(names, choices(member[1:len(member)-1], nestingLeft-1)...)
		} else {
			names = append(names, member)
		}
	}
	return names
}

// splitAtOr splits at each " OR " outside parentheses, so "(A OR B) AND C" stays whole.
func splitAtOr(text string) (members []string) {
	const separator = " OR "
	var depth, start int
	for at := range len(text) {
		depth += depthChange(text[at])
		isSeparator := strings.HasPrefix(text[at:], separator) && !strings.HasPrefix(text[at:], " OR LATER")
		if isSeparator && depth == 0 && at >= start {
			members = append(members, text[start:at])
			start = at + len(separator)
		}
	}
	return append(members, text[start:])
}

// isInParentheses is true of "(A OR B)", and false of "(A) AND (B)".
func isInParentheses(text string) bool {
	if !strings.HasPrefix(text, "(") {
		return false
	}
	depth := 0
	for at := range len(text) {
		depth += depthChange(text[at])
		if depth == 0 {
			return at == len(text)-1
		}
	}
	return false
}

func depthChange(c byte) int {
	switch c {
	case '(':
		return 1
	case ')':
		return -1
	}
	return 0
}
