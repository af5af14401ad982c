package printed

import (
	"slices"
	"strings"
)

// This file decides from the words beside a p whether it is the t-test's own, and whether it is called one-sided.

// The words that tell what kind of p is printed.
var (
	// otherTests are those that papers print beside a t-test.
	otherTests = []string{
		"levene", "shapiro", "wilk", "bartlett", "forsythe", "kolmogorov", "smirnov", "normality",
		"mann", "whitney", "wilcoxon", "permutation", "anova", "ancova", "kruskal", "wallis",
		"correlation", "correlated", "regression",
	}
	// otherPWords say that a p is for something other than the difference.
	otherPWords = append([]string{"interaction", "trend", "heterogeneity", "rep"}, otherTests...)
	// methodWords name a way to adjust for several tests.
	methodWords = []string{"bonf", "bonferroni", "holm", "sidak", "šidák", "tukey", "hochberg", "bh", "fdr", "fwe"}
	// adjustedWords say that a p is adjusted, but not for what.
	adjustedWords = []string{"adj", "adjusted", "corr", "corrected"}
	// welchWords name the correction that the study's own test makes.
	welchWords = []string{"welch", "satterthwaite", "variance", "variances", "heteroscedasticity", "df", "freedom"}
	negations  = []string{"no", "not", "non", "un", "without", "before", "prior", "uncorrected", "unadjusted"}
	// remarkWords are all those of a remark such as "after Holm correction for multiple tests".
	remarkWords = slices.Concat(otherTests, methodWords, adjustedWords, []string{
		"after", "with", "for", "correction", "adjustment", "multiple", "comparisons", "tests", "testing",
		"benjamini", "by", "test", "rank", "sum", "u", "s", "one", "two", "way",
	})
)

// kindOfP returns P, AdjustedP or otherFigure. Where the words leave a doubt it is P, so that it is compared.
func kindOfP(clause, qualifiers string) Quantity {
	before := wordsOf(clause)
	// A word that is further off may be about anything, as in "adjusted scores showed a trend (p = .06)".
	own := wordsOf(qualifiers)
	if len(before) > 0 && !strings.HasSuffix(strings.TrimSpace(clause), "(") {
		own = append(own, before[len(before)-1])
	}
	all := slices.Concat(before, own)
	switch {
	case hasAny(wordsOf(qualifiers), otherPWords), hasAny(before, otherTests) && !hasAny(before, []string{"welch"}):
		return otherFigure
	case hasAny(all, negations):
		return P
	case hasAny(all, methodWords), hasAny(own, adjustedWords) && !hasAny(all, welchWords):
		return AdjustedP
	}
	return P
}

// remarkAfterP returns a remark such as the one in "p = .03, Holm-corrected" or "P = .2 for interaction".
// It returns none that has other words too, as "p = .03, which survived Holm's correction" has.
func (c *cursor) remarkAfterP() string {
	const longest = 80
	ahead := cursor{c.text[:min(c.at+longest, len(c.text))], c.at}
	ahead.takeSign(",;([")
	remark := ahead.takeWhile(func(r rune) bool { return isLetter(r) || isBlank(r) || strings.ContainsRune("-'’", r) })
	if !ahead.seesAny(".,;)]") && ahead.peek() != endOfText {
		return ""
	}
	if words := wordsOf(remark); len(words) == 2 && words[0] == "for" {
		return remark
	}
	return ifOnlyRemark(remark)
}

// remarkBeforeP returns a remark that a comma parts from its p, as in "(Mann–Whitney U test, p = .03)".
func remarkBeforeP(text string, p int) string {
	before, hasComma := strings.CutSuffix(strings.TrimRight(text[:p], " \n"), ",")
	if !hasComma {
		return ""
	}
	clause := clauseBefore(before, len(before))
	return ifOnlyRemark(clause[strings.LastIndexByte(clause, '(')+1:])
}

// ifOnlyRemark returns nothing for words that do more than name a test or an adjustment.
func ifOnlyRemark(remark string) string {
	if !hasOnly(wordsOf(remark), remarkWords) {
		return ""
	}
	return remark
}

// The kinds of p that a [mention] may name.
const (
	oneSidedP = iota
	twoSidedP
)

var sidePhrases = [2][]string{
	oneSidedP: {
		"one tailed", "one sided", "one tail", "1 tailed", "1 sided", "single tailed", "left tailed", "right tailed",
	},
	twoSidedP: {"two tailed", "two sided", "two tail", "2 tailed", "2 sided"},
}

// markOneSided marks each p that some words call one-sided. They are a sentence, or a table's heading.
func markOneSided(text string, words span, figures []figure) {
	if lower := strings.ToLower(words.in(text)); !strings.Contains(lower, "tail") && !strings.Contains(lower, "sided") {
		return // this saves the slower search
	}
	mentions := findMentions(text, words, sidePhrases)
	if len(mentions) == 0 {
		return
	}
	var ps []*figure
	for i := range figures {
		if figures[i].quantity == P {
			ps = append(ps, &figures[i])
		}
	}
	// If each p has a mention, they are in the same order, whether the mentions stand before or after.
	if len(mentions) == len(ps) {
		for i, p := range ps {
			p.isOneSided = mentions[i].which == oneSidedP
		}
		return
	}
	// A mention right beside a p is that p's alone. Any other is about the whole sentence.
	const beside = int32(len(" ,("))
	general := slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool {
		return slices.ContainsFunc(ps, func(p *figure) bool { return m.distanceTo(p.phrase) <= beside })
	})
	for _, p := range ps {
		if own := nearest(mentions, p.phrase); own.distanceTo(p.phrase) <= beside {
			p.isOneSided = own.which == oneSidedP
		} else if len(general) > 0 {
			p.isOneSided = nearest(general, p.phrase).which == oneSidedP
		}
	}
}

// isKeyToStars reports whether a figure is one of a falling series, as in "*P < 0.05, **P < 0.01".
func isKeyToStars(text string, figures []figure, i int) bool {
	fallsTo := func(i int) bool {
		if i >= len(figures) || figures[i].quantity != P || figures[i].relation != below {
			return false
		}
		before, isListed := listedBefore(text, figures, i)
		return isListed && before.quantity == P && before.relation == below && before.value > figures[i].value
	}
	return fallsTo(i) || fallsTo(i+1)
}

// sharePs is for a sentence that gives its tests first, and then a p for each or one bound for them all.
func sharePs(tests []Test) {
	earlier, last := tests[:len(tests)-1], &tests[len(tests)-1]
	if len(earlier) == 0 || slices.ContainsFunc(earlier, func(test Test) bool { return test.count(P) > 0 }) {
		return
	}
	isP := func(f figure) bool { return f.quantity == P }
	ps := slices.DeleteFunc(slices.Clone(last.figures), func(f figure) bool { return !isP(f) })
	switch {
	case len(ps) == len(tests):
		last.figures = slices.DeleteFunc(last.figures, isP)
		for i := range tests {
			tests[i].figures = append(tests[i].figures, ps[i])
		}
	case len(ps) == 1 && ps[0].relation != equal && ps[0].isPlural(last.text):
		for i := range earlier {
			earlier[i].figures = append(earlier[i].figures, ps[0])
		}
	}
}

// isPlural is for a p such as "ps < .01" or "both p < .01".
func (f figure) isPlural(text string) bool {
	label := cursor{text, int(f.phrase.start)}
	return label.takePhrase("ps", "p's", "p’s", "p values") ||
		slices.Contains([]string{"both", "all", "each"}, wordBefore(text, f.phrase.start))
}
