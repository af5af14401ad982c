package printed

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Errors of [ReadExcerpt].
var (
	ErrNoResult  = errors.New(`it has no result of a t-test in it, such as "t(12.8) = 3.44, p = .005"`)
	ErrTooLittle = errors.New("it has too little to go on: a result needs its t, its interval or both means, " +
		"since many tests give the same p")
)

// ReadPaper finds the tests in a manuscript, in time that is linear in its length. The text must be under 2 GiB.
func ReadPaper(text string) *Paper {
	return newPaper(findTests(text, false), false)
}

// ReadExcerpt reads text that someone has picked out as a study's result. All of it counts as
// one sentence, and no test in it is put aside as being about something else.
func ReadExcerpt(text string) (*Paper, error) {
	tests := findTests(text, true)
	if len(tests) == 0 {
		return nil, ErrNoResult
	}
	// A t with nothing beside it may be a time, if there is a fuller result too.
	if slices.ContainsFunc(tests, func(test Test) bool { return test.looksLikeTest() }) {
		tests = slices.DeleteFunc(tests, func(test Test) bool { return len(test.figures) == 1 && test.isWholeT() })
	}
	if !slices.ContainsFunc(tests, func(test Test) bool { return test.saysEnough() }) {
		return nil, ErrTooLittle
	}
	return newPaper(tests, true), nil
}

// looksLikeTest tells a t-test from the many other uses of the letter, as in "at t = 5 s".
func (t *Test) looksLikeTest() bool {
	if !t.HasT() {
		return t.count(Upper) > 0
	}
	return t.count(DF) > 0 || !t.isWholeT() && len(t.figures) > 1
}

func (t *Test) isWholeT() bool {
	statistic, ok := t.first(T)
	return ok && statistic.relation == equal && statistic.place >= 0
}

// saysEnough reports whether the test has more to compare than a p.
func (t *Test) saysEnough() bool {
	if statistic, ok := t.first(T); ok && (statistic.relation == equal || t.count(DF) > 0) {
		return true
	}
	return t.count(Upper) > 0 || t.count(Mean) > 1
}

func findTests(text string, isExcerpt bool) []Test {
	tests := findInTables(text)
	rows := tests
	// The prose lies between the tables' rows.
	start := 0
	for _, test := range rows {
		if int(test.row.start) >= start {
			tests = findInProse(tests, text, spanOf(start, int(test.row.start)), isExcerpt)
			start = int(test.row.end)
		}
	}
	tests = findInProse(tests, text, spanOf(start, len(text)), isExcerpt)
	if len(rows) > 0 {
		slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(a.core.start, b.core.start) })
	}
	return tests
}

func findInTables(text string) []Test {
	var tests []Test
	current := table{text: text}
	start := 0
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		tests = append(tests, current.readLine(spanOf(start, start+len(content)))...)
		start += len(line)
	}
	return tests
}

// maxFigures is far more than a sentence has. It bounds the memory for text that is all figures, with no full stop.
const maxFigures = 1000

// findInProse appends the tests in a part of the text.
func findInProse(tests []Test, text string, part span, isExcerpt bool) []Test {
	l := lexer{cursor: cursor{text[:part.end], int(part.start)}}
	var sentence []figure
	var lastEnd int32
	for found := l.next(); found != nil; found = l.next() {
		isLong := len(sentence) > maxFigures/2 && found[0].quantity == T
		gap := span{lastEnd, found[0].phrase.start}
		hasEnded := len(sentence) > 0 && !isExcerpt && !isSameSentence(text, gap) && !isStrayStop(text, gap, found[0])
		if isLong || hasEnded {
			tests = append(tests, gather(text, sentence, isExcerpt)...)
			sentence = sentence[:0]
		}
		lastEnd = found[0].phrase.end
		if len(sentence) >= maxFigures {
			continue
		}
		sentence = append(sentence, found...)
		if len(sentence) >= maxFigures {
			keepFromPassing(sentence)
		}
	}
	return append(tests, gather(text, sentence, isExcerpt)...)
}

// isStrayStop reports whether a full stop stands for the comma before a p, as in "t = 3.44. P = .005".
func isStrayStop(text string, gap span, next figure) bool {
	return next.quantity == P && gap.in(text) == ". "
}

// keepFromPassing is for a sentence whose further figures will not be compared.
func keepFromPassing(sentence []figure) {
	for i := range sentence {
		if quantity := sentence[i].quantity; quantity == T || quantity == Lower || quantity == Mean {
			sentence[i].relation = unreadable
		}
	}
}
