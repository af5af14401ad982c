package study

import (
	"cmp"
	"slices"
)

// A row of means or totals looks like any other row of numbers, and reading it as an observation
// changes the result. Three things can give it away: a workbook's formulas and tables, a label that
// breaks its column's pattern, and values that equal a statistic of the other rows. The first is
// enough to refuse the row, and so are the other two together. Less than that is a warning.

// Bounds on the chance that a real observation would match a statistic as well as a row does.
const (
	// convincingWithLabel is enough to refuse a row at the edge of its group whose label breaks the pattern.
	convincingWithLabel = 0.2
	// convincingWithHint is enough to act on a row that is further inside, or whose label is only unusual.
	convincingWithHint = 0.03
)

// A verdict is what the evidence says about a row.
type verdict int

const (
	isObservation verdict = iota
	mayBeSummary
	isSummary
)

// An evidence is what is known for and against one row being a summary.
type evidence struct {
	row   *row
	label rowLabel
	// matches has an entry for each of the row's numbers, if the row is a suspect.
	matches []match
	// isAtEdge means that no ordinary row of its group comes before it, or none after it.
	isAtEdge bool
	// hasRareValue means that one of its numbers is not among those that its group has repeatedly.
	hasRareValue bool
	// hasLoneFormula means that the row has a formula where most rows have typed values.
	hasLoneFormula bool
	verdict        verdict
}

// isSuspect reports whether anything but its values sets the row apart.
func (e *evidence) isSuspect() bool {
	return e.label.oddity != ordinary || e.label.isSummaryWord || e.hasLoneFormula || e.isDeclaredSummary()
}

// isDeclaredSummary reports whether a workbook itself shows the row to be a summary.
func (e *evidence) isDeclaredSummary() bool {
	return slices.ContainsFunc(e.row.outcomes, func(c cell) bool { return c.isTotal || c.inputs > 1 })
}

// withoutSummaries reports the rows that are or may be summaries, and returns all but the first kind.
func (s *source) withoutSummaries(rows []*row, found *problems) []*row {
	all := make([]*evidence, len(rows))
	for i, label := range s.judgeLabels(rows) {
		all[i] = &evidence{row: rows[i], label: label}
	}
	noteLoneFormulas(all)
	groups := s.splitIntoSeries(all)
	matchSuspects(groups)
	if clearCategories(all) {
		matchSuspects(groups) // the cleared rows count as data this time
	}

	together := matchesByLabel(all)
	for _, e := range all {
		e.verdict = e.weigh(together[e.label.text])
	}
	extendSummaryBlocks(all)
	suspectUnlabelledEnds(groups)

	var kept []*row
	for _, e := range all {
		at := place{e.row.line, cmp.Or(e.label.text, e.row.outcomes[0].text)}
		if e.verdict == isSummary {
			found.add(summaryRow, at)
			continue
		}
		if e.verdict == mayBeSummary {
			found.add(possibleSummary, at)
		}
		kept = append(kept, e.row)
	}
	return kept
}

// noteLoneFormulas marks the rows that have a formula where most have typed values.
// Such a formula may reach its column by a name or through another sheet.
func noteLoneFormulas(all []*evidence) {
	var calculated []*evidence
	for _, e := range all {
		if slices.ContainsFunc(e.row.outcomes, func(c cell) bool { return c.hasFormula }) {
			calculated = append(calculated, e)
		}
	}
	if 2*len(calculated) >= len(all) {
		return
	}
	for _, e := range calculated {
		e.hasLoneFormula = true
	}
}

// clearCategories stops suspecting an odd label that many rows share, if most of them summarize nothing.
// Such a label is a category, like "Other" among the codes of states. It reports whether it found any.
func clearCategories(all []*evidence) (found bool) {
	const fewestInACategory = 3 // each of two groups may have a summary that is out of date
	rows := map[string]int{}
	matching := map[string]int{}
	for _, e := range all {
		if e.label.text == "" || e.label.oddity == ordinary || e.label.isSummaryWord {
			continue
		}
		rows[e.label.text]++
		if allOf(e.matches).strength == majorMatch {
			matching[e.label.text]++
		}
	}
	for _, e := range all {
		count := rows[e.label.text]
		seldomMatches := 2*matching[e.label.text] <= count
		isTooCommon := 3*count > len(all) // a summary covers at least two other rows
		if count >= fewestInACategory && (seldomMatches || isTooCommon) {
			e.label = rowLabel{}
			found = true
		}
	}
	return found
}

// matchesByLabel combines the matches of all the rows that share a label, as the summaries of each group do.
func matchesByLabel(all []*evidence) map[string]match {
	byLabel := map[string][]match{}
	for _, e := range all {
		matches := e.matches
		if e.label.oddity == unusual && !e.isAtEdge {
			matches = []match{{strength: noMatch}} // a name that recurs inside a group is a namesake's
		}
		byLabel[e.label.text] = append(byLabel[e.label.text], matches...)
	}
	together := map[string]match{}
	for label, matches := range byLabel {
		together[label] = allOf(matches)
	}
	return together
}

// allOf combines the matches of several values. It is as strong as the weakest of them.
func allOf(matches []match) match {
	if len(matches) == 0 {
		return match{}
	}
	combined := match{strength: majorMatch, exact: true, chance: 1}
	for _, m := range matches {
		combined.strength = min(combined.strength, m.strength)
		combined.exact = combined.exact && m.exact
		combined.chance *= m.chance
	}
	return combined
}

// weigh judges a row by its own evidence. sameLabel combines the matches of all rows that have its label.
func (e *evidence) weigh(sameLabel match) verdict {
	switch {
	case e.isDeclaredSummary(), e.isProvenByValues(sameLabel), e.isProvenByName():
		return isSummary
	case e.isDoubtful(sameLabel):
		return mayBeSummary
	}
	return isObservation
}

// isProvenByName reports whether a row is called a summary, and has a second sign of being one.
// Its values need not match, since people correct the data and forget the row of means.
func (e *evidence) isProvenByName() bool {
	if !e.label.isSummaryWord {
		return false
	}
	if e.label.isAside {
		return allOf(e.matches).strength == majorMatch
	}
	isWhereSummariesAre := e.isAtEdge && !couldBeInitials(e.label.text)
	return isWhereSummariesAre || e.label.oddity == breaksPattern || allOf(e.matches).strength != noMatch
}

// isProvenByValues reports whether the row's values match well enough for what its label shows.
func (e *evidence) isProvenByValues(sameLabel match) bool {
	own := allOf(e.matches)
	breaks := e.label.oddity == breaksPattern
	// Scores with few levels equal their own median, maximum or rounded mean all the time.
	if !e.hasRareValue && !own.isExactMajor() {
		return false
	}
	if own.strength != majorMatch {
		// Two medians or two maxima in one row are no accident.
		return breaks && own.strength == minorMatch && len(e.matches) > 1
	}
	recursAsSummary := e.label.recurs && sameLabel.strength == majorMatch
	switch {
	case breaks && (recursAsSummary || own.chance <= convincingWithHint):
		return true
	case !e.isAtEdge:
		return false
	case breaks, e.label.oddity == unlabelled:
		return own.exact || own.chance <= convincingWithLabel
	}
	return recursAsSummary && sameLabel.chance <= convincingWithHint
}

// isDoubtful reports whether there is enough against the row for a warning.
func (e *evidence) isDoubtful(sameLabel match) bool {
	own := allOf(e.matches)
	anyIsMajor := slices.ContainsFunc(e.matches, func(m match) bool { return m.strength == majorMatch })
	readsOwnColumn := slices.ContainsFunc(e.row.outcomes, func(c cell) bool { return c.inputs > 0 })
	switch {
	case e.label.isSummaryWord:
		return true
	case e.label.oddity == breaksPattern, e.label.oddity == unlabelled:
		return anyIsMajor || e.isAtEdge
	case own.strength == majorMatch && own.chance <= convincingWithHint:
		return true
	}
	recursAsSummary := e.label.recurs && sameLabel.strength == majorMatch
	return e.isAtEdge && (recursAsSummary || readsOwnColumn || e.hasSummaryLikeFormula())
}

// hasSummaryLikeFormula is for the summaries that do not name their own column: those of
// another column, and those that reach theirs through OFFSET or a defined name.
func (e *evidence) hasSummaryLikeFormula() bool {
	readsSeveralRows := slices.ContainsFunc(e.row.outcomes, func(c cell) bool { return c.readsSeveralRows })
	return e.hasLoneFormula && (readsSeveralRows || allOf(e.matches).strength != noMatch)
}

// extendSummaryBlocks counts a doubtful row as a summary if it matches something and lies next to one.
// That names the rows of medians and counts together with the row of means.
func extendSummaryBlocks(all []*evidence) {
	extend := func(e, neighbour *evidence) {
		if e.verdict == mayBeSummary && neighbour.verdict == isSummary && allOf(e.matches).strength != noMatch {
			e.verdict = isSummary
		}
	}
	for i := 1; i < len(all); i++ {
		extend(all[i], all[i-1])
	}
	for i := len(all) - 2; i >= 0; i-- {
		extend(all[i], all[i+1])
	}
}
