package printed

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// This file reads which group a mean is said to be of, where the text uses the study's own labels.

// findByLabel returns the description of each group, if the text says which they are.
func (c *comparison) findByLabel(descriptions []description) (named [2]description, ok bool) {
	text := c.test.text
	isPair := len(descriptions) == len(named)
	if c.test.isRow() && isPair {
		if order := c.orderInHeading(); order.isKnown {
			return order.share(descriptions), true
		}
	}
	mentions := c.mentionsOfGroups(c.test.words)
	if len(mentions) == 0 {
		return named, false
	}
	for _, labelOf := range []labelFinder{labelBefore, labelAfter} {
		if named, ok = eachByItsLabel(text, descriptions, mentions, labelOf); ok {
			return named, true
		}
	}
	if !isPair {
		return named, false
	}
	means := descriptions[0][0].written.joinedWith(descriptions[1][0].written)
	if order := orderNear(text, means, mentions); order.isKnown {
		return order.share(descriptions), true
	}
	// One label is enough in "compost (M = 15.3) beat the rest (M = 12.9)".
	for i, description := range descriptions {
		if group, ok := c.ownerOfBracket(description, mentions); ok {
			named[group] = description
			named[1-group] = descriptions[1-i]
			return named, true
		}
	}
	return named, false
}

// ownerOfBracket returns the group whose label is just before a bracket that holds one description and no more.
func (c *comparison) ownerOfBracket(d description, mentions []mention) (group int, ok bool) {
	const mostWordsBetween = 1 // as in "the compost pots (M = 15.3)"
	text, extent := c.test.text, d.extent()
	label, ok := labelBefore(text, d, mentions)
	if !ok || c.test.isRow() || isShort(label.in(text)) || label.end > extent.start {
		return 0, false
	}
	between := text[label.end:extent.start]
	after := cursor{text, int(extent.end)}
	after.takeUnit()
	isAlone := strings.HasSuffix(between, "(") && after.takeSign(")")
	return label.which, isAlone && len(wordsOf(between)) <= mostWordsBetween
}

// A labelFinder looks for the label of one description.
type labelFinder func(text string, d description, mentions []mention) (mention, bool)

// eachByItsLabel succeeds if each group's label goes with just one description.
func eachByItsLabel(text string, all []description, mentions []mention, labelOf labelFinder) ([2]description, bool) {
	var named [2]description
	var counts [2]int
	for i, description := range all {
		label, ok := labelOf(text, description, mentions)
		isPastPrevious := i > 0 && label.start < all[i-1][0].written.end
		isPastNext := i+1 < len(all) && label.start > all[i+1][0].written.start
		if ok && !isPastPrevious && !isPastNext {
			named[label.which] = description
			counts[label.which]++
		}
	}
	return named, counts == [2]int{1, 1}
}

// labelBefore finds the label in "sand (M = 12.9)" and "M_sand = 12.9".
func labelBefore(text string, d description, mentions []mention) (mention, bool) {
	start := d[0].written.start
	for _, label := range slices.Backward(mentions) {
		if label.end <= start {
			// The gap leaves out any other figure of the group, as in "sand (n = 8, M = 12.9)".
			end := max(label.end, d.extent().start)
			return label, isOneClause(text, span{label.end, end})
		}
	}
	return mention{}, false
}

// labelAfter finds the label in "12.9 ± 1.5 cm in sand".
func labelAfter(text string, d description, mentions []mention) (mention, bool) {
	for _, label := range mentions {
		if label.start >= d[0].written.end {
			start := min(label.start, d.extent().end)
			return label, isOneClause(text, span{start, label.start})
		}
	}
	return mention{}, false
}

// isOneClause reports whether a gap is short, and has nothing that turns from one group to the other.
func isOneClause(text string, gap span) bool {
	const longest = 60
	turns := []string{"and", "but", "than", "vs", "versus", "against", "compared", "while", "whereas"}
	words := gap.in(text)
	return len(words) <= longest && !strings.ContainsAny(words, ",;") && !hasAny(wordsOf(words), turns)
}

// A groupOrder says which group is named first. Two means are then in the same order,
// as in "compost beat sand (15.3 ± 1.1 vs. 12.9 ± 1.5)" and in a table's columns.
type groupOrder struct {
	first   int
	isKnown bool
}

func (o groupOrder) share(descriptions []description) (named [2]description) {
	named[o.first] = descriptions[0]
	named[1-o.first] = descriptions[1]
	return named
}

// A headingOrder saves reading a table's heading again for each of its rows.
type headingOrder struct {
	text    string
	heading span
	order   groupOrder
}

func (c *comparison) orderInHeading() groupOrder {
	text, heading := c.test.text, c.test.heading
	if last := c.study.lastHeading; last.heading != heading || last.text != text {
		c.study.lastHeading = headingOrder{text, heading, orderNear(text, c.test.row, c.mentionsOfGroups(heading))}
	}
	return c.study.lastHeading.order
}

// orderNear goes by the mention of each group that is nearest to the means.
func orderNear(text string, means span, mentions []mention) groupOrder {
	var byGroup [2][]mention
	for _, label := range mentions {
		if !isShort(label.in(text)) || slices.Contains([]string{"group", "groups", "and"}, wordBefore(text, label.start)) {
			byGroup[label.which] = append(byGroup[label.which], label)
		}
	}
	if len(byGroup[0]) == 0 || len(byGroup[1]) == 0 {
		return groupOrder{}
	}
	first := nearest(byGroup[0], means)
	if other := nearest(byGroup[1], means); other.start < first.start {
		first = other
	}
	// After "compared with sand, compost gave", papers put either mean first.
	opening := wordsOf(clauseBefore(text, int(first.start)))
	isTurned := hasAny(opening, []string{"compared", "comparison", "relative", "than", "unlike", "versus", "against"})
	return groupOrder{first: first.which, isKnown: !isTurned}
}

// isShort is for a label such as "1" or "A", which a sentence also has in "Table 1" or as a word.
func isShort(label string) bool {
	return utf8.RuneCountInString(label) == 1 || strings.Trim(label, "0123456789.") == ""
}

// mentionsOfGroups finds the study's labels in a stretch of the text.
func (c *comparison) mentionsOfGroups(within span) []mention {
	var mentions []mention
	at := cursor{c.test.text[:within.end], int(within.start)}
	for at.peek() != endOfText {
		start := at.at
		// The longer label wins, so that "drug" is not found in "drug and diet".
		ends := [2]int{at.endOfLabel(c.study.labels[0]), at.endOfLabel(c.study.labels[1])}
		which := 0
		if ends[1] > ends[0] {
			which = 1
		}
		if ends[which] > start {
			at.at = ends[which]
			if found := spanOf(start, at.at); !c.test.hasFigureAt(found) {
				mentions = append(mentions, mention{found, which})
			}
		} else if at.takeWord() == "" {
			at.advance()
		}
	}
	return mentions
}

// endOfLabel returns where a label ends if it comes next, or else 0. It may be in the plural.
func (c *cursor) endOfLabel(label string) int {
	ahead := *c
	if label == "" || !ahead.takeLettersOf(label) {
		return 0
	}
	if !isShort(label) {
		ahead.takeAny("s")
	}
	if isLetterOrDigit(ahead.peek()) || ahead.isInsideNumber() {
		return 0
	}
	return ahead.at
}

// hasFigureAt tells a figure, and its name such as "M", from a group's label that is spelled the same.
func (t *Test) hasFigureAt(found span) bool {
	return isShort(found.in(t.text)) && slices.ContainsFunc(t.figures, func(f figure) bool {
		return f.phrase.start == found.start || f.written.end == found.end
	})
}
