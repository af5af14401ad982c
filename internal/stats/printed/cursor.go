package printed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A cursor reads text one character at a time, and sees each in its plain form.
//
// A method that takes something leaves the cursor where it was if that is not there, and one that sees
// something never moves it. To try several steps, work on a copy, called ahead, and keep it if they succeed.
type cursor struct {
	text string
	at   int
}

// endOfText is what a cursor sees after the last character.
const endOfText = -1

// superscripts has the raised digits in the order of their values.
const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"

// plain maps the many ways to typeset a character to the one on a keyboard.
func plain(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	switch {
	case r == '±' || r == '×' || r == '°': // these are common, and need no search
		return r
	case strings.ContainsRune("−–—‐‑‒―﹣", r):
		return '-'
	case strings.ContainsRune("⩽≦", r):
		return '≤'
	case strings.ContainsRune("⩾≧", r):
		return '≥'
	case strings.ContainsRune("⋅∙", r):
		return '·'
	case r == '¼': // some publishers' fonts put the equals sign there, and pdftotext passes it on
		return '='
	case r == 'р' || r == 'Р': // Cyrillic, which looks the same
		return 'p'
	case r == '⁻' || strings.ContainsRune(superscripts, r):
		return r // a raised digit after a number is no part of it
	case unicode.IsSpace(r):
		return ' '
	}
	// This covers wide, lowered and mathematical italic characters.
	var encoded [utf8.UTFMax]byte
	length := utf8.EncodeRune(encoded[:], r)
	if decomposed := norm.NFKC.Properties(encoded[:length]).Decomposition(); len(decomposed) == 1 {
		return rune(decomposed[0])
	}
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// isLetter leaves out the scripts that put no spaces between words, since a label may follow those directly.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	}
	return unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

func isLetterOrDigit(r rune) bool { return isLetter(r) || isDigit(r) }

// isBlank includes the # that knitr puts before each line of R's output.
func isBlank(r rune) bool { return r == ' ' || r >= '\t' && r <= '\r' || r == '#' }

func (c *cursor) peek() rune {
	if c.at >= len(c.text) {
		return endOfText
	}
	if next := c.text[c.at]; next < utf8.RuneSelf {
		return rune(next)
	}
	r, _ := utf8.DecodeRuneInString(c.text[c.at:])
	return plain(r)
}

// peekSecond returns the character after the next one.
func (c *cursor) peekSecond() rune {
	ahead := *c
	ahead.advance()
	return ahead.peek()
}

func (c *cursor) previous() rune {
	if c.at == 0 {
		return endOfText
	}
	r, _ := utf8.DecodeLastRuneInString(c.text[:c.at])
	return plain(r)
}

func (c *cursor) advance() {
	_, size := utf8.DecodeRuneInString(c.text[c.at:])
	c.at += size
}

func (c *cursor) seesAny(characters string) bool { return strings.ContainsRune(characters, c.peek()) }

// takeAny takes the next character if it is one of those given.
func (c *cursor) takeAny(characters string) bool {
	if !c.seesAny(characters) {
		return false
	}
	c.advance()
	return true
}

// takeSign is takeAny for a character that may have blanks on either side.
func (c *cursor) takeSign(characters string) bool {
	ahead := *c
	ahead.skipBlanks()
	if !ahead.takeAny(characters) {
		return false
	}
	ahead.skipBlanks()
	*c = ahead
	return true
}

func (c *cursor) skipBlanks() {
	for isBlank(c.peek()) || c.peek() == '>' && c.previous() == '#' {
		c.advance()
	}
}

// takeWhile returns the characters that it took.
func (c *cursor) takeWhile(wanted func(rune) bool) string {
	start := c.at
	for wanted(c.peek()) {
		c.advance()
	}
	return c.text[start:c.at]
}

// takeUpTo is takeWhile for at most some bytes. The limit keeps the work linear, wherever reading starts.
func (c *cursor) takeUpTo(limit int, wanted func(rune) bool) string {
	end := c.at + limit
	return c.takeWhile(func(r rune) bool { return r != endOfText && c.at < end && wanted(r) })
}

// takeBracket takes a short bracket, round or square, and returns what it holds.
func (c *cursor) takeBracket() (inside string, ok bool) {
	const longest = 40
	ahead := *c
	if !ahead.takeSign("([") {
		return "", false
	}
	inside = ahead.takeUpTo(longest, func(r rune) bool { return r != ')' && r != ']' })
	if !ahead.takeAny(")]") {
		return "", false
	}
	*c = ahead
	return inside, true
}

// takeWord takes a run of letters and digits, with the points and commas that stand inside a number.
func (c *cursor) takeWord() string {
	return c.takeWhile(func(r rune) bool { return isLetterOrDigit(r) || c.isInsideNumber() })
}

func (c *cursor) isInsideNumber() bool {
	next := c.peek()
	return (next == '.' || next == ',') && isDigit(c.previous()) && isDigit(c.peekSecond())
}

// takePhrase takes the first of some lower-case phrases that comes next, in any case and as whole words.
// A space in a phrase stands for blanks, a hyphen, a point, an underscore or nothing.
func (c *cursor) takePhrase(phrases ...string) bool {
	start := *c
	start.skipBlanks()
	first := unicode.ToLower(start.peek())
	for _, phrase := range phrases {
		if phrase[0] < utf8.RuneSelf && rune(phrase[0]) != first {
			continue
		}
		if ahead := start; ahead.takeLettersOf(phrase) && !ahead.isInsideWord() {
			*c = ahead
			return true
		}
	}
	return false
}

func (c *cursor) seesPhrase(phrases ...string) bool {
	ahead := *c
	return ahead.takePhrase(phrases...)
}

func (c *cursor) isInsideWord() bool { return isLetter(c.previous()) && isLetter(c.peek()) }

// takeLettersOf moves the cursor even if it fails.
func (c *cursor) takeLettersOf(phrase string) bool {
	for _, wanted := range phrase {
		if wanted == ' ' {
			c.takeAny("-._")
			c.skipBlanks()
			continue
		}
		if unicode.ToLower(c.peek()) != wanted {
			return false
		}
		c.advance()
	}
	return true
}

// isAtEnd reports whether only blanks are left.
func (c *cursor) isAtEnd() bool {
	ahead := *c
	ahead.skipBlanks()
	return ahead.peek() == endOfText
}
