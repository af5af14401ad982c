package printed

import "slices"

// A proseReader finds the tests in running text, one sentence at a time.
type proseReader struct {
	text      string
	isExcerpt bool
	found     *testList
	// previous is the last sentence that had figures.
	previous sentence
}

// A sentence is what was found in one.
type sentence struct {
	// words is all of the sentence.
	words span
	// figuresEnd is where its last figure ends.
	figuresEnd int32
	tests      []Test
	// spare are the figures that could be a t-test's, had the sentence one.
	spare []figure
}

// maxFigures is far more than a sentence has. It bounds the work on text that is all figures, with no full stop.
const maxFigures = 1000

// read finds the tests in a part of the text.
func (r *proseReader) read(part span) {
	l := lexer{cursor: cursor{r.text[:part.end], int(part.start)}}
	var figures []figure
	var lastEnd int32
	for found := l.next(); found != nil && !r.found.isFull(); found = l.next() {
		isLong := len(figures) > maxFigures/2 && found[0].quantity == T
		if isLong || len(figures) > 0 && r.endsSentenceIn(span{lastEnd, found[0].phrase.start}, found[0]) {
			r.endSentence(part, figures)
			figures = figures[:0]
		}
		lastEnd = found[0].phrase.end
		if len(figures) >= maxFigures {
			continue
		}
		figures = append(figures, found...)
		if len(figures) >= maxFigures {
			keepFromPassing(figures)
		}
	}
	if len(figures) > 0 {
		r.endSentence(part, figures)
	}
	r.found.add(r.previous.tests)
	r.previous = sentence{}
}

// endsSentenceIn reports whether a sentence ends in the gap before a figure. An excerpt is all one sentence.
func (r *proseReader) endsSentenceIn(gap span, next figure) bool {
	// A full stop may stand for the comma before a p, as in "t = 3.44. P = .005".
	isStrayStop := next.quantity == P && gap.in(r.text) == ". "
	return !r.isExcerpt && !isStrayStop && !hasFewerStops(r.text, gap, 1)
}

// keepFromPassing is for a sentence whose further figures will not be compared.
func keepFromPassing(sentence []figure) {
	for i := range sentence {
		if quantity := sentence[i].quantity; quantity == T || quantity == Lower || quantity == Mean {
			sentence[i].relation = unreadable
		}
	}
}

// endSentence gathers a sentence's tests. They wait for the next sentence, which may have more of their figures.
func (r *proseReader) endSentence(part span, figures []figure) {
	all := span{figures[0].phrase.start, figures[len(figures)-1].phrase.end}
	current := sentence{words: sentenceAround(r.text, all, part), figuresEnd: all.end}
	markOneSided(r.text, current.words, figures)
	current.tests, current.spare = gather(r.text, current.words, figures, r.isExcerpt)

	previous := r.previous
	if hasFewerStops(r.text, span{previous.figuresEnd, all.start}, 2) {
		if len(previous.tests) > 0 && len(current.spare) > 0 {
			previous.tests[len(previous.tests)-1].borrowFrom(current, current.goesOnFrom(previous, r.text, figures))
		}
		if len(current.tests) > 0 && len(previous.spare) > 0 {
			// A bound that comes before a result is the level that it will be held against.
			previous.spare = slices.DeleteFunc(previous.spare, func(f figure) bool { return f.relation != equal })
			current.tests[0].borrowFrom(previous, current.goesOnFrom(previous, r.text, figures))
		}
	}
	r.found.add(previous.tests)
	r.previous = current
}

// borrowFrom gives a t-test what it lacks, from a sentence beside it that has no t.
// If the two have different subjects, it takes only the groups' figures, and those are tentative.
func (t *Test) borrowFrom(neighbour sentence, isSameSubject bool) {
	if !t.HasT() {
		return
	}
	var has [quantityCount]bool
	for _, f := range t.figures {
		has[f.quantity] = has[f.quantity] || !f.isTentative
	}
	has[P] = has[P] || has[AdjustedP]
	has[AdjustedP] = has[P]
	takesGroups := hasQuantity(neighbour.spare, Mean) && t.countOwn(Mean) < 2

	own := len(t.figures)
	for _, f := range neighbour.spare {
		isWanted := isSameSubject && !has[f.quantity]
		if f.quantity.describesGroup() {
			isWanted = takesGroups
		}
		if isWanted {
			f.isApart = true
			f.isLoose = true
			f.isTentative = f.isTentative || !isSameSubject
			t.figures = append(t.figures, f)
		}
	}
	if len(t.figures) == own {
		return
	}
	t.words = t.words.joinedWith(neighbour.words)
	t.settleCommas()
}
