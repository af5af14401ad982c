package printed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Errors of [ReadExcerpt].
var (
	ErrNoResult  = errors.New(`it has no result of a t-test in it, such as "t(12.8) = 3.44, p = .005"`)
	ErrTooLittle = errors.New("it has too little to go on: a result needs a t with its decimals or its degrees of " +
		"freedom, an interval, or both means, since many tests give the same p")
)

// A paper may have so many tests and figures together, and one more for every few bytes of its text.
// That bounds the memory for a text that is nothing but results, and no paper comes near it.
const (
	figuresInAnyPaper = 100_000
	bytesPerFigure    = 6
)

// ErrTooDense is the error of [ReadPaper].
var ErrTooDense = fmt.Errorf("it has more tests and figures than the limit of %d and one for every %d bytes; "+
	"give it in parts", figuresInAnyPaper, bytesPerFigure)

// ReadPaper finds the tests in a manuscript, in time that is linear in its length. The text must be under 2 GiB.
func ReadPaper(text string) (*Paper, error) {
	found := findTests(text, false)
	if found.isFull() {
		return nil, ErrTooDense
	}
	return newPaper(found.tests, false), nil
}

// ReadExcerpt reads text that someone has picked out as a study's result. All of it counts as
// one sentence, and no test in it is put aside as being about something else.
func ReadExcerpt(text string) (*Paper, error) {
	tests := findTests(text, true).tests
	if len(tests) == 0 {
		return nil, ErrNoResult
	}
	// A t with nothing beside it may be a time, if there is a fuller result too.
	if slices.ContainsFunc(tests, (*Test).looksLikeTest) {
		tests = slices.DeleteFunc(tests, func(test *Test) bool { return len(test.figures) == 1 && test.isWholeT() })
	}
	if !slices.ContainsFunc(tests, (*Test).saysEnough) {
		return nil, ErrTooLittle
	}
	return newPaper(tests, true), nil
}

// looksLikeTest tells a t-test from the many other uses of the letter, as in "at t = 5 s".
func (t *Test) looksLikeTest() bool {
	if !t.HasT() {
		return t.count(Upper) > 0 || t.hasTwoMeans() && t.count(P) > 0
	}
	hasOwnP := slices.ContainsFunc(t.figures, func(f figure) bool { return f.quantity == P && !f.isLoose })
	return t.count(DF) > 0 || hasOwnP || !t.isWholeT() && len(t.figures) > 1
}

// hasTwoMeans counts those of the test's own clause. Tentative ones count only if they are needed to make two.
func (t *Test) hasTwoMeans() bool {
	inClause := t.countWhere(func(f figure) bool { return f.quantity == Mean && !f.isApart })
	return inClause == 2 || t.countOwn(Mean) == 2
}

func (t *Test) isWholeT() bool {
	statistic, ok := t.first(T)
	return ok && statistic.relation == equal && statistic.place >= 0
}

// saysEnough reports whether a test in an excerpt has enough to compare.
// A whole t alone has not, nor has a p or a bound.
func (t *Test) saysEnough() bool {
	if t.countOwn(Upper) > 0 || t.countOwn(Mean) > 1 {
		return true
	}
	statistic, hasT := t.first(T)
	if !hasT || t.count(DF) > 0 {
		return hasT
	}
	hasExactP := slices.ContainsFunc(t.figures, func(f figure) bool { return f.quantity == P && f.relation == equal })
	return statistic.relation == equal && (!t.isWholeT() || hasExactP)
}

// A testList collects a paper's tests.
type testList struct {
	tests []*Test
	// room is how many more tests and figures it may take.
	room int
}

// add keeps a copy of each test, which takes no more room than it needs.
func (l *testList) add(tests []Test) {
	for _, test := range tests {
		test.figures = slices.Clone(test.figures)
		l.tests = append(l.tests, &test)
		l.room -= 1 + len(test.figures)
	}
}

func (l *testList) isFull() bool { return l.room < 0 }

func findTests(text string, isExcerpt bool) *testList {
	found := findInTables(text)
	rows := found.tests
	// The prose lies between the tables' rows.
	prose := proseReader{text: text, isExcerpt: isExcerpt, found: found}
	start := 0
	for _, test := range rows {
		if int(test.row.start) >= start {
			prose.read(spanOf(start, int(test.row.start)))
			start = int(test.row.end)
		}
	}
	prose.read(spanOf(start, len(text)))
	if len(rows) > 0 {
		slices.SortStableFunc(found.tests, func(a, b *Test) int { return cmp.Compare(a.core.start, b.core.start) })
	}
	return found
}

func findInTables(text string) *testList {
	found := &testList{room: figuresInAnyPaper + len(text)/bytesPerFigure}
	current := table{text: text}
	start := 0
	for line := range strings.Lines(text) {
		if found.isFull() {
			break
		}
		content := strings.TrimRight(line, "\r\n")
		found.add(current.readLine(spanOf(start, start+len(content))))
		start += len(line)
	}
	return found
}
