package printed

import (
	"math"
	"slices"
	"strings"
)

// This file decides which of the study's groups each printed mean, standard deviation and size is about.

// A description is the figures that the text gives for one group. Its mean comes first, if it has one.
type description []figure

// extent runs over the description's figures, with their labels.
func (d description) extent() span {
	extent := d[0].phrase
	for _, f := range d {
		extent = extent.joinedWith(f.phrase)
	}
	return extent
}

// describeGroups sorts the figures into descriptions. It also returns those that go with no one group.
func describeGroups(figures []figure) (descriptions []description, lone []figure) {
	var totals, seen [quantityCount]int
	for _, f := range figures {
		totals[f.quantity]++
		if f.quantity == Mean {
			descriptions = append(descriptions, description{f})
		}
	}
	for _, f := range figures {
		position := seen[f.quantity]
		seen[f.quantity]++
		if !f.quantity.describesGroup() || f.quantity == Mean {
			continue
		}
		// The second SD goes with the second mean, and so on. If some are left out, each goes with the mean before it.
		isOneForEach := totals[f.quantity] == totals[Mean] || totals[f.quantity] == 2 && totals[Mean] < 2
		switch {
		case totals[f.quantity] == 1 && (f.quantity == N || totals[Mean] == 0):
			lone = append(lone, f)
		case isOneForEach && position < len(descriptions):
			descriptions[position] = append(descriptions[position], f)
		case isOneForEach:
			descriptions = append(descriptions, description{f})
		case seen[Mean] == 0 || f.quantity == N:
			lone = append(lone, f)
		default:
			descriptions[seen[Mean]-1] = append(descriptions[seen[Mean]-1], f)
		}
	}
	return descriptions, lone
}

// pairGroups pairs the means, spreads and sizes. Figures that are not the test's own count only if it lacks a mean.
func (c *comparison) pairGroups() []pair {
	var own, others, wholeSample []figure
	hasGroupSize := slices.ContainsFunc(c.test.figures, func(f figure) bool { return c.isSizeLabelled(f, "n") })
	for _, f := range c.test.figures {
		switch {
		case !f.quantity.describesGroup():
		case hasGroupSize && c.isSizeLabelled(f, "N") && f.value == c.totalSize():
			// Beside a group's n, this is the whole sample's size. It is right, and is not the other group's.
			wholeSample = append(wholeSample, f)
		case f.isOwn():
			own = append(own, f)
		default:
			others = append(others, f)
		}
	}
	descriptions, lone := describeGroups(own)
	nearby, _ := describeGroups(others)
	var pairs []pair
	switch c.test.countOwn(Mean) {
	case 0:
		// The test's own descriptions are at most the groups' sizes, which may come in another order.
		pairs = slices.Concat(c.pairDescriptions(descriptions), c.pairDescriptions(c.withoutUnlike(nearby)))
	case 1:
		descriptions = append(descriptions, nearby...)
		slices.SortStableFunc(descriptions, func(a, b description) int {
			return int(a[0].written.start - b[0].written.start)
		})
		pairs = c.pairDescriptions(c.withoutUnlike(descriptions))
	default:
		pairs = c.pairDescriptions(descriptions)
	}
	for _, f := range append(lone, wholeSample...) {
		// In a paper, a size or a spread on its own is as likely to be about something else.
		if pair := c.pairLone(f); pair.agrees || c.isExcerpt || !f.isLoose {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (c *comparison) isSizeLabelled(f figure, letter string) bool {
	return f.quantity == N && strings.HasPrefix(f.phrase.in(c.test.text), letter)
}

func (c *comparison) totalSize() float64 {
	return float64(c.reference.Groups[0].N + c.reference.Groups[1].N)
}

// withoutUnlike drops the tentative descriptions that seem to be of another outcome, or of another group.
// One stays if it has a right figure. Beside such a one, it also stays if it is nearly right or has a group's label.
func (c *comparison) withoutUnlike(descriptions []description) []description {
	hasRightOne := slices.ContainsFunc(descriptions, c.hasTellingFigure)
	isPair := len(descriptions) == 2
	return slices.DeleteFunc(descriptions, func(d description) bool {
		if !d[0].isTentative || c.hasTellingFigure(d) {
			return false
		}
		isLike := hasRightOne && (c.pairWithEither(d)[0].isNearlyRight() || isPair && c.isLabelled(d))
		return !isLike
	})
}

// hasTellingFigure reports whether a description has a mean or a spread that is plainly some group's.
func (c *comparison) hasTellingFigure(d description) bool {
	isTelling := func(p pair) bool { return p.quantity != N && p.agreesIn(tellingDigits) }
	return slices.ContainsFunc(c.pairWithEither(d), isTelling)
}

func (c *comparison) isLabelled(d description) bool {
	_, ok := c.ownerOfBracket(d, c.mentionsOfGroups(c.test.words))
	return ok
}

// pairDescriptions goes by the groups' labels where the text uses them, and otherwise by what fits best.
func (c *comparison) pairDescriptions(descriptions []description) []pair {
	if len(descriptions) == 0 {
		return nil
	}
	if len(descriptions) == 1 {
		return c.pairOnlyDescription(descriptions[0])
	}
	if named, ok := c.findByLabel(descriptions); ok {
		c.areGroupsNamed = true
		return c.pairBoth(named[0], named[1])
	}
	if len(descriptions) == 2 {
		return betterFit(c.pairBoth(descriptions[0], descriptions[1]), c.pairBoth(descriptions[1], descriptions[0]))
	}

	// The sentence describes more groups than the test compares, and does not use their labels.
	if !c.isExcerpt {
		pairs := c.pairBoth(c.nearestTo(0, descriptions), c.nearestTo(1, descriptions))
		if !hasRightFigure(pairs) {
			return nil // they are of other outcomes, as when a table from a PDF runs into the sentence
		}
		return pairs
	}
	var pairs []pair
	for _, description := range descriptions {
		pairs = append(pairs, c.pairWithEither(description)...)
	}
	return pairs
}

func hasRightFigure(pairs []pair) bool {
	return slices.ContainsFunc(pairs, func(p pair) bool { return p.agreesIn(supportingDigits) })
}

func (c *comparison) nearestTo(group int, descriptions []description) description {
	gap := func(d description) float64 { return math.Abs(d[0].value - c.reference.Groups[group].Mean) }
	nearest := descriptions[0]
	for _, description := range descriptions {
		if gap(description) < gap(nearest) {
			nearest = description
		}
	}
	return nearest
}

// pairOnlyDescription takes a single mean for either group's, or for the difference.
func (c *comparison) pairOnlyDescription(only description) []pair {
	pairs := c.pairWithEither(only)
	if pairs[0].agrees {
		if group, ok := c.ownerOfBracket(only, c.mentionsOfGroups(c.test.words)); ok {
			c.areGroupsNamed = true
			return c.pairWith(group, only)
		}
		return pairs
	}
	mean := only[0]
	if c.pair(mean, c.overallMean()).agrees {
		return nil // it describes the whole sample, and says nothing about the test
	}
	mean.quantity = Difference
	if difference := c.withEitherSign(mean, c.reference.Estimate); difference.agrees {
		return []pair{difference}
	}
	// In a paper, a single mean that is nothing like the groups' is about something else, such as their age.
	deviation := math.Sqrt(c.reference.Groups[pairs[0].group].Variance)
	isUnlike := !hasRightFigure(pairs) && distance(pairs[:1]) > deviation
	if isUnlike && !c.isExcerpt {
		return nil
	}
	return pairs
}

func (c *comparison) overallMean() float64 {
	first, second := c.reference.Groups[0], c.reference.Groups[1]
	return (first.Mean*float64(first.N) + second.Mean*float64(second.N)) / c.totalSize()
}

func (c *comparison) pairBoth(first, second description) []pair {
	return slices.Concat(c.pairWith(0, first), c.pairWith(1, second))
}

func (c *comparison) pairWithEither(d description) []pair {
	return betterFit(c.pairWith(0, d), c.pairWith(1, d))
}

func (c *comparison) pairWith(group int, d description) []pair {
	summary := c.reference.Groups[group]
	deviation := math.Sqrt(summary.Variance)
	standardError := deviation / math.Sqrt(float64(summary.N))
	pairs := make([]pair, len(d))
	for i, f := range d {
		switch f.quantity {
		case Mean:
			pairs[i] = c.pair(f, summary.Mean)
		case SD:
			pairs[i] = c.pair(f, deviation)
		case SE:
			pairs[i] = c.pair(f, standardError)
		case Spread:
			pairs[i] = betterFit([]pair{c.pair(f, deviation)}, []pair{c.pair(f, standardError)})[0]
		case N:
			pairs[i] = c.pair(f, float64(summary.N))
		}
		pairs[i].group = group
	}
	return pairs
}

// pairLone takes a figure for either group's, or for that of the whole study.
func (c *comparison) pairLone(f figure) pair {
	candidates := c.pairWithEither(description{f})
	switch f.quantity {
	case N:
		candidates = betterFit(candidates, []pair{c.pair(f, c.totalSize())})
	case SE:
		f.quantity = DifferenceSE
		candidates = betterFit(candidates, []pair{c.pair(f, c.reference.StandardError)})
	}
	return candidates[0]
}
