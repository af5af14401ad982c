package printed

import (
	"iter"
	"math"
	"slices"
)

// A Paper is the tests in a manuscript or an excerpt. It does not change, so it is safe for concurrent use.
type Paper struct {
	tests     []*Test
	isExcerpt bool
	// claims has, for each test, the best claim of any study that [Paper.Among] was given.
	claims []claim
}

func newPaper(tests []*Test, isExcerpt bool) *Paper {
	return &Paper{tests: tests, isExcerpt: isExcerpt, claims: make([]claim, len(tests))}
}

// A claim says how well a study fits a test.
type claim struct {
	// correctFor counts the different studies that the test is correct for.
	correctFor int32
	// agreeing counts the right figures.
	agreeing int16
	likeness likeness
	// isTaken means that the test is reported with some study, as right or as wrong.
	isTaken bool
}

func (c claim) isBetterThan(other claim) bool {
	if c.likeness != other.likeness {
		return c.likeness > other.likeness
	}
	return c.agreeing > other.agreeing
}

func (p *Paper) claimsOf(study *Study) []claim {
	claims := make([]claim, len(p.tests))
	for i := range p.tests {
		comparison := study.compare(p.tests[i], p.isExcerpt)
		claims[i] = claim{likeness: comparison.likeness(), agreeing: int16(len(comparison.pairs) - comparison.wrong())}
	}
	return claims
}

// Among returns the paper for a run over several studies. A test that fits one of
// them is then not taken for a misprint of another, and [Paper.Unbacked] knows them all.
func (p *Paper) Among(studies iter.Seq[*Study]) *Paper {
	shared := newPaper(p.tests, p.isExcerpt)
	var distinct []*Study
	seen := map[studyKey]bool{}
	for study := range studies {
		if !seen[study.key()] {
			seen[study.key()] = true
			distinct = append(distinct, study)
			shared.addClaims(p.claimsOf(study))
		}
	}
	// What a study takes depends on the others' claims, so this has to come second.
	for _, study := range distinct {
		chosen := shared.choose(study)
		for _, i := range slices.Concat(chosen.correct, chosen.wrong, chosen.students) {
			shared.claims[i].isTaken = true
		}
	}
	return shared
}

func (p *Paper) addClaims(claims []claim) {
	for i, next := range claims {
		best := &p.claims[i]
		if next.isBetterThan(*best) {
			best.likeness = next.likeness
			best.agreeing = next.agreeing
		}
		if next.likeness == correct {
			best.correctFor++
		}
	}
}

// TTests counts the tests that have a t.
func (p *Paper) TTests() int {
	count := 0
	for i := range p.tests {
		if p.tests[i].HasT() {
			count++
		}
	}
	return count
}

// Unbacked returns the t-tests that report none of the studies that [Paper.Among] was given.
func (p *Paper) Unbacked() []*Test {
	var unbacked []*Test
	for i := range p.tests {
		if !p.claims[i].isTaken && p.tests[i].HasT() {
			unbacked = append(unbacked, p.tests[i])
		}
	}
	return unbacked
}

// A choice has the indexes of the tests that concern one study.
type choice struct{ correct, wrong, doubtful, others, students, vague []int }

func (p *Paper) choose(study *Study) choice {
	claims := p.claimsOf(study)
	chosen := p.sortTests(study, claims)
	if len(chosen.correct) == 0 {
		// Student's test may stand beside the study's own, but not in its place.
		chosen.wrong = append(chosen.wrong, chosen.students...)
		chosen.students = nil
	}
	if len(chosen.correct) == 0 && len(chosen.wrong) == 0 {
		chosen.wrong = p.nearMiss(study, claims, chosen.doubtful)
		chosen.doubtful = nil
	}
	return chosen
}

// sortTests sorts the tests by the study's claim to each. A test that another study fits better is that one's.
func (p *Paper) sortTests(study *Study, claims []claim) choice {
	var chosen choice
	isCrowded := p.isCrowded(study, claims)
	for i, own := range claims {
		switch {
		case own.likeness == correct:
			chosen.correct = append(chosen.correct, i)
		case p.claims[i].isBetterThan(own):
			if own.likeness != unrelated {
				chosen.others = append(chosen.others, i)
			}
		case own.likeness == students:
			chosen.students = append(chosen.students, i)
		case own.likeness == misprinted, own.likeness == near && !isCrowded, p.isExcerpt && p.isWrongFor(study, i):
			chosen.wrong = append(chosen.wrong, i)
		case own.likeness == near, own.likeness == possible:
			chosen.doubtful = append(chosen.doubtful, i)
		case own.likeness == vague:
			chosen.vague = append(chosen.vague, i)
		}
	}
	return chosen
}

// nearMiss returns the likeliest of some tests that has a wrong figure, or none. It is for a study
// that has nothing better. An excerpt is said to have the result somewhere, so there any test will do.
func (p *Paper) nearMiss(study *Study, claims []claim, candidates []int) (best []int) {
	if p.isExcerpt {
		for i := range claims {
			candidates = append(candidates, i)
		}
	}
	for _, i := range candidates {
		if p.isWrongFor(study, i) && (best == nil || claims[i].isBetterThan(claims[best[0]])) {
			best = []int{i}
		}
	}
	return best
}

// isCrowded reports whether the paper has several tests of about the study's size that resemble no Record.
// One more that comes near the study is then to be expected. With every test's Record, a paper is never crowded.
func (p *Paper) isCrowded(study *Study, claims []claim) bool {
	const crowd = 4
	right := study.right[0].DF
	alike := 0
	for i, test := range p.tests {
		df, hasDF := test.first(DF)
		isUnexplained := max(claims[i].likeness, p.claims[i].likeness) < near
		if hasDF && isUnexplained && math.Abs(df.value-right) <= fairlyClose*right {
			alike++
		}
	}
	return alike >= crowd
}

func (p *Paper) isWrongFor(study *Study, i int) bool {
	comparison := study.compare(p.tests[i], p.isExcerpt)
	return comparison.wrong() > 0
}

// A Match is what a paper prints of one study. It is a pass only if Correct has a test and Wrong has none.
type Match struct {
	Correct, Wrong []*Test
	// Doubtful tests have a telling figure in common with the study, and are wrong if they do report it.
	Doubtful []*Test
	// Others resemble the study, but fit another of the run's studies better.
	Others []*Test
	// Students print Student's test of the same observations, rightly and by name, beside a Correct test.
	Students []*Test
	// Vague tests have no wrong figure, but too few digits to tell the study from another.
	Vague []*Test
	// IsShared means that more studies fit the Correct tests than there are tests, so some study is not printed.
	IsShared bool
}

// Match finds each place where the paper prints a study's result.
func (p *Paper) Match(study *Study) Match {
	chosen := p.choose(study)
	hasOneToItself := slices.ContainsFunc(chosen.correct, func(i int) bool {
		return int(p.claims[i].correctFor) <= len(chosen.correct)
	})
	return Match{
		Correct:  p.testsAt(chosen.correct),
		Wrong:    p.testsAt(chosen.wrong),
		Doubtful: p.testsAt(chosen.doubtful),
		Others:   p.testsAt(chosen.others),
		Students: p.testsAt(chosen.students),
		Vague:    p.testsAt(chosen.vague),
		IsShared: len(chosen.correct) > 0 && !hasOneToItself,
	}
}

func (p *Paper) testsAt(indexes []int) []*Test {
	tests := make([]*Test, len(indexes))
	for i, index := range indexes {
		tests[i] = p.tests[index]
	}
	return tests
}
