package printed

import "math"

// This file recognizes Student's equal-variance test, which papers print in place of Welch's or beside it.

// isStudents reports whether the figures are those of the equal-variance test.
// It goes by the t and what stands with it. If there is no t, it goes by the estimates.
func (c *comparison) isStudents() bool {
	student := c.study.student
	if student == nil {
		return false
	}
	t, hasT := c.test.first(T)
	if !hasT {
		asStudents := c.study.compareWith(student, c.test, c.isExcerpt)
		return asStudents.wrong() == 0 && asStudents.sharesEstimates()
	}
	if t.relation != equal || t.place >= 0 {
		return false
	}
	if !student.accepts(t, math.Copysign(student.T, t.value)) {
		return false
	}
	if df, hasDF := c.test.first(DF); hasDF {
		return student.accepts(df, student.DF)
	}
	p, hasP := c.test.first(P)
	return !hasP || student.accepts(p, student.P)
}

// The tests that a [mention] may name. A regression on the group gives Student's test too.
const (
	welchsTest = iota
	studentsTest
)

var testPhrases = [2][]string{
	welchsTest: {
		"welch", "satterthwaite", "unequal variance", "unequal variances",
		"equal variances not", "not assuming equal", "without assuming equal", "not assume equal",
	},
	studentsTest: {
		"student's", "student’s", "student t", "pooled", "equal variance", "equal variances",
		"regression", "linear model",
	},
}

// isRightAsStudents reports whether the text calls the test Student's, and every figure is right for that.
func (c *comparison) isRightAsStudents() bool {
	// A name before the figures is theirs. Only if there is none does a name after them count.
	names := findMentions(c.test.text, span{c.test.words.start, c.test.core.start}, testPhrases)
	if len(names) == 0 {
		names = findMentions(c.test.text, c.test.words, testPhrases)
	}
	if len(names) == 0 || nearest(names, c.test.core).which == welchsTest {
		return false
	}
	asStudents := c.study.compareWith(c.study.student, c.test, c.isExcerpt)
	return asStudents.wrong() == 0
}
