package printed

import (
	"slices"
	"strings"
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
	// A comma usually parts one group from the next. In "15.3, compost; 12.9, sand", only the semicolon does.
	for _, dividers := range []string{",;", ";"} {
		for _, labelOf := range []labelFinder{labelBefore, labelAfter} {
			if named, ok = eachByItsLabel(text, descriptions, mentions, labelOf, dividers); ok {
				return named, true
			}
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
	text := c.test.text
	label, gap, ok := labelBefore(d, mentions)
	if !ok || c.test.isRow() || isShort(label.in(text)) {
		return 0, false
	}
	between := gap.in(text)
	after := cursor{text, int(d.extent().end)}
	after.takeUnit()
	isAlone := strings.HasSuffix(between, "(") && after.takeSign(")")
	return label.which, isAlone && isOneClause(between, ",;") && len(wordsOf(between)) <= mostWordsBetween
}

// A labelFinder looks for the label of one description. It also returns the gap between the two.
type labelFinder func(d description, mentions []mention) (label mention, gap span, ok bool)

// eachByItsLabel succeeds if each group's label is in one clause with just one description.
func eachByItsLabel(
	text string, all []description, mentions []mention, labelOf labelFinder, dividers string,
) (named [2]description, ok bool) {
	var counts [2]int
	for i, description := range all {
		label, gap, ok := labelOf(description, mentions)
		isPastPrevious := i > 0 && label.start < all[i-1][0].written.end
		isPastNext := i+1 < len(all) && label.start > all[i+1][0].written.start
		if ok && !isPastPrevious && !isPastNext && isOneClause(gap.in(text), dividers) {
			named[label.which] = description
			counts[label.which]++
		}
	}
	return named, counts == [2]int{1, 1}
}

// labelBefore finds the label in "sand (n = 8, M = 12.9)" and "M_sand = 12.9".
func labelBefore(d description, mentions []mention) (label mention, gap span, ok bool) {
	for _, label := range slices.Backward(mentions) {
		if label.end <= d[0].written.start {
			return label, span{label.end, max(label.end, d.extent().start)}, true
		}
	}
	return mention{}, span{}, false
}

// labelAfter finds the label in "12.9 ± 1.5 cm in sand".
func labelAfter(d description, mentions []mention) (label mention, gap span, ok bool) {
	for _, label := range mentions {
		if label.start >= d[0].written.end {
			return label, span{min(label.start, d.extent().end), label.start}, true
		}
	}
	return mention{}, span{}, false
}

// isOneClause reports whether a gap is short, and has nothing that turns from one group to the other.
func isOneClause(gap, dividers string) bool {
	const longest = 60
	turns := []string{"and", "but", "than", "vs", "versus", "against", "compared", "while", "whereas"}
	return len(gap) <= longest && !strings.ContainsAny(gap, dividers) && !hasAny(wordsOf(gap), turns)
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
		isCalledGroup := slices.Contains([]string{"group", "groups", "and"}, wordBefore(text, label.start))
		if isCalledGroup || !isShort(label.in(text)) {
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
