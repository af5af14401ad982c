package printed

import "strings"

// This file reads a p.

func (c *cursor) takePLabel() bool {
	return c.takePInWords() || c.takePhrase("pr(>|t|)", "pr(|t| > |t|)", "pr > |t|", "p > |t|",
		"p val", "p level", "p wert", "p welch", "p's", "p’s", "ps", "p", "sig.", "sig")
}

func (c *cursor) takePInWords() bool {
	return c.takePhrase("p values", "p value", "associated probability")
}

func (l *lexer) readP() bool {
	start := l.at
	if l.takePInWords() && l.readPInApposition() {
		l.found[0].quantity = kindOfP(clauseBefore(l.text, start), "")
		return true
	}
	l.at = start
	if !l.takePLabel() {
		return false
	}
	qualifiers := l.takeSubscript() + " " + l.takeJoiningWord() + " " + l.takeRemark() + " " + l.takeSubject()
	signStart := l.at
	relation, ok := l.takeRelation()
	if l.readNS() {
		return true
	}
	if !ok {
		return l.readPWithLostSign()
	}
	l.readNumber(P, relation)
	if relation != equal {
		l.found[0].written.start = int32(signStart)
	}
	remarks := qualifiers + " " + remarkBeforeP(l.text, start) + " " + l.remarkAfterP()
	l.found[0].quantity = kindOfP(clauseBefore(l.text, start), remarks)
	l.readBoundAfterP()
	return true
}

// readBoundAfterP reads the second half of "p = .03 < .05".
func (l *lexer) readBoundAfterP() {
	ahead := l.cursor
	relation, hasSign := ahead.takeBound()
	if bound, ok := ahead.takeNumber(); hasSign && ok && bound.place < 0 {
		bound.written.start = int32(l.at)
		l.cursor = ahead
		l.add(l.found[0].quantity, relation, bound)
	}
}

// readPInApposition reads the number in "the p-value (0.04)" and "P value, 0.04".
func (l *lexer) readPInApposition() bool {
	if l.seesSeparatingComma() {
		l.advance()
	} else if !l.takeSign("(") {
		return false
	}
	ahead := l.cursor
	if value, ok := ahead.takeNumber(); !ok || value.place >= 0 {
		return false
	}
	l.readNumber(P, equal)
	return true
}

// takeJoiningWord takes such as the "two-tailed" of "p two-tailed = .04", and returns it.
func (c *cursor) takeJoiningWord() string {
	ahead := *c
	ahead.takeAny("-")
	if !ahead.takePhrase(joiningWords...) {
		return ""
	}
	word := c.text[c.at:ahead.at]
	*c = ahead
	return word
}

// takeSubject takes the words that say what a figure is for, as in "the p-value for this test was .04".
// It takes none unless a sign or a verb, and then a number, come after them.
func (c *cursor) takeSubject() string {
	const mostWords, longestWord = 12, 30
	ahead := *c
	if !ahead.takePhrase("for", "of", "from", "in", "by", "with", "under", "associated", "obtained", "comparing") {
		return ""
	}
	for range mostWords {
		ahead.skipBlanks()
		word := ahead.takeUpTo(longestWord, func(r rune) bool {
			isInNumber := r == '.' && isDigit(ahead.peekSecond())
			return isLetterOrDigit(r) || isInNumber || strings.ContainsRune("-'’_/", r)
		})
		if word == "" || word == "was" || word == "is" {
			break
		}
		ahead.takeRemark()
		// In "the p for d = 0.8" and "the p for a gap of 0.8", the number is not the p.
		rest := ahead
		isOtherFigure := len(word) == 1 && isLetter(rune(word[0])) && rest.takeSign("=") || rest.takePhrase("of")
		if _, hasRelation := rest.takeRelation(); hasRelation && !isOtherFigure && rest.seesNumber() {
			subject := c.text[c.at:ahead.at]
			*c = ahead
			return subject
		}
	}
	return ""
}

// readBoundBeforeP reads the first half of ".05 < p < .10". It leaves the p, as the start of the second half.
func (l *lexer) readBoundBeforeP() bool {
	bound, ok := l.takeNumber()
	if !ok || bound.place >= 0 {
		return false
	}
	sign, ok := l.takeBound()
	ahead := l.cursor
	if !ok || !ahead.takePLabel() {
		return false
	}
	turned := [...]relation{below: above, atMost: atLeast, above: below, atLeast: atMost}
	bound.written.end = int32(l.at)
	l.add(P, turned[sign], bound)
	return true
}

// readPWithLostSign reads "p .005". Text from a PDF may lose the sign, and then nobody can say what is printed.
func (l *lexer) readPWithLostSign() bool {
	start := l.at
	l.skipBlanks()
	if !isLetterOrDigit(l.peek()) && !l.seesAny(".,;|)") {
		l.advance() // what is left of the sign
	}
	value, ok := l.takeNumber()
	l.add(P, unreadable, number{written: spanOf(start, l.at)})
	return ok && value.place < 0 && value.value <= 1
}

// readNotSignificant reads an "ns" that stands alone. The caller drops one that is not beside a t.
func (l *lexer) readNotSignificant() bool { return l.readNS() && !l.takeSign("=") }

// readNS reads "ns" as a p above 0.05.
func (l *lexer) readNS() bool {
	ahead := l.cursor
	ahead.skipBlanks()
	start := ahead.at
	if !ahead.takePhrase("n.s.", "n. s.", "n.s", "ns", "not significant", "non significant") {
		return false
	}
	l.cursor = ahead
	l.add(P, above, number{value: alpha, written: spanOf(start, l.at)})
	return true
}

// isNS tells an "ns" from a bound that is printed in digits.
func (f figure) isNS() bool {
	return f.quantity == P && f.relation == above && f.digits == 0 && f.value == alpha
}

// isNSInWords is for "not significant", which is more often part of the sentence than a figure.
func (f figure) isNSInWords(text string) bool {
	return f.isNS() && strings.HasSuffix(f.written.in(text), "significant")
}
