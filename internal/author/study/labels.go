package study

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/sys/printable"
)

const (
	// maxOddLabels is how many different labels may break a column's pattern. With more, it has no pattern.
	maxOddLabels = 12
	// maxLabelLength is how much of a label is looked at.
	maxLabelLength = 80
)

// An oddity says how far a row's label sets it apart from the other rows.
type oddity int

const (
	ordinary oddity = iota
	// unusual is a note, or a name that recurs among names that do not. Real observations have those too.
	unusual
	// unlabelled is a row with no label at all, where the others have ids.
	unlabelled
	// breaksPattern is a word among numbers or codes, or a label where other rows have none.
	breaksPattern
)

// A rowLabel is the cell that sets a row apart most.
type rowLabel struct {
	text   string
	oddity oddity
	// recurs means that other rows have the label too, as the summaries of each group do.
	recurs bool
	// isSummaryWord means that a label is one of the usual English names of a summary.
	isSummaryWord bool
	// isAside means that the label stands after the outcomes and is no id, so it may caption a figure beside the data.
	isAside bool
}

// judgeLabels returns the label of each row.
func (s *source) judgeLabels(rows []*row) []rowLabel {
	labels := make([]rowLabel, len(rows))
	for i, column := range s.labelColumns {
		texts := make([]string, len(rows))
		for j, r := range rows {
			texts[j] = printable.Cut(r.labels[i], maxLabelLength)
		}
		pattern := findPattern(texts)
		// Ids are in the first spare column. To the right of the outcomes, that column may as well hold notes.
		isBeforeOutcomes := column < slices.Min(s.outcomeColumns)
		pattern.namesRows = column == s.unitColumn || i == 0 && (isBeforeOutcomes || pattern.isIDs())
		isInBlocks := headsBlocks(texts)
		for j, text := range texts {
			label := pattern.judge(text)
			if isInBlocks && (text == "" || isAboveBlank(texts, j)) && !label.isSummaryWord {
				continue
			}
			if label.oddity == unlabelled && slices.ContainsFunc(rows[j].labels, isWords) {
				label.oddity = unusual // the row has its other details, and only lacks its id
			}
			label.isAside = !isBeforeOutcomes && !pattern.namesRows
			if label.outranks(labels[j]) {
				labels[j] = label
			}
		}
	}
	return labels
}

// headsBlocks reports whether a column's labels each stand for a block of rows, as when
// a cage or a site is typed only in its first row. Such labels, and the blanks below them, are not odd.
func headsBlocks(texts []string) bool {
	var labels, heads int
	for i, text := range texts {
		if text == "" {
			continue
		}
		labels++
		if isAboveBlank(texts, i) {
			heads++
		}
	}
	return 2*heads > labels && texts[0] != ""
}

func isAboveBlank(texts []string, i int) bool { return i+1 < len(texts) && texts[i+1] == "" }

func isWords(text string) bool { return !isMissingValue(text) && !isNumber(text) }

func (l rowLabel) outranks(other rowLabel) bool {
	if l.isSummaryWord != other.isSummaryWord {
		return l.isSummaryWord
	}
	return l.oddity > other.oddity || l.oddity == other.oddity && other.text == ""
}

// isSummaryWord is only one sign among others, since a table can be in any language.
// Min and Max are absent because they are people's names too.
func isSummaryWord(label string) bool {
	words := []string{
		"total", "totals", "subtotal", "grand_total", "sum", "mean", "means", "average", "avg", "median",
		"sd", "stdev", "std_dev", "standard_deviation", "variance", "count",
	}
	return slices.Contains(words, table.Key(strings.TrimRight(label, ":")))
}

// couldBeInitials reports whether a summary's name may as well stand for a person.
func couldBeInitials(label string) bool { return utf8.RuneCountInString(label) <= 2 }

// A pattern is what the labels of one column have in common.
type pattern struct {
	// namesRows means that the column is where a row's id would be, and is not notes or other measurements.
	namesRows bool
	// isMeasured means that the column holds numbers in no order, such as ages or a third group. It may have blanks.
	isMeasured bool

	rows, blanks int
	counts       map[string]int // of each label that is not blank
	// fits tells the ids from other labels. It is nil if the labels have no common form.
	fits func(label string) bool
}

func findPattern(texts []string) pattern {
	p := pattern{rows: len(texts), counts: map[string]int{}, isMeasured: goesUpAndDown(texts)}
	for _, text := range texts {
		if isMissingValue(text) {
			p.blanks++
		} else {
			p.counts[text]++
		}
	}
	if p.hasNamesWithDigits() {
		return p
	}
	for _, fits := range []func(string) bool{p.codeTest(), p.shapeTest()} {
		if p.isCommon(fits) {
			p.fits = fits
			break
		}
	}
	return p
}

// goesUpAndDown tells measurements from ids that count up. Measurements fall at about every
// second step, and ids only where a group starts anew.
func goesUpAndDown(texts []string) bool {
	const stepsPerFall = 4
	var steps, falls int
	var previous number
	for _, text := range texts {
		current := cmp.Or(parseNumber(text, point), parseNumber(text, comma))
		if previous.exists() && current.exists() {
			steps++
			if current.value < previous.value {
				falls++
			}
		}
		previous = current
	}
	return stepsPerFall*falls > steps
}

// hasNamesWithDigits tells names such as "Fiat 128" and BRCA1 from codes. Codes share their letters, or
// are random and share their length. Among names, one that has no digit is nothing special.
func (p pattern) hasNamesWithDigits() bool {
	stems := map[string]bool{}
	lengths := map[int]int{}
	var labels, ofCommonestLength int
	for text := range p.counts {
		if hasDigit(text) {
			labels++
			stems[strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")] = true
			lengths[len(text)]++
			ofCommonestLength = max(ofCommonestLength, lengths[len(text)])
		}
	}
	shareLetters := len(stems) <= 2 || 2*len(stems) <= labels
	shareLength := 3*ofCommonestLength > 2*labels
	return !shareLetters && !shareLength
}

// isCommon reports whether enough labels pass a test for it to be the column's pattern.
// A small table may have more rows of summaries than of data, so a third is enough.
func (p pattern) isCommon(fits func(string) bool) bool {
	var fitting, oddLabels int
	for text, count := range p.counts {
		if fits(text) {
			fitting += count
		} else {
			oddLabels++
		}
	}
	return fitting >= 2 && 3*fitting >= p.rows && oddLabels <= maxOddLabels
}

// codeTest returns a test for numbers, and for codes such as p07 or "Mouse 3".
func (p pattern) codeTest() func(string) bool {
	lengths := map[int]int{}
	var codes, spacedCodes int
	for text, count := range p.counts {
		if hasDigit(text) {
			lengths[len(text)] += count
			codes += count
			if strings.Contains(text, " ") {
				spacedCodes += count
			}
		}
	}
	return func(text string) bool {
		if strings.Contains(text, " ") && 2*spacedCodes < codes {
			return false
		}
		// A random id may happen to have no digit, but it is as long as all the others.
		const shortestRandomID = 12
		return hasDigit(text) || len(text) >= shortestRandomID && lengths[len(text)] == codes
	}
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// shapeTest returns a test for ids without digits that have one shape, such as single letters, initials or rat-a.
// Plain words and names vary too much for their shape to mean anything.
func (p pattern) shapeTest() func(string) bool {
	shapes := map[string]int{}
	for text := range p.counts {
		shapes[shapeOf(text)]++
	}
	return func(text string) bool {
		shape := shapeOf(text)
		isWordLike := strings.Trim(shape, "w ") == ""
		return !isWordLike && shapes[shape] >= 3
	}
}

// shapeOf writes L for a single letter, U for a word in upper case and w for any other word, and keeps the rest.
func shapeOf(text string) string {
	var shape strings.Builder
	for text != "" {
		rest := strings.TrimLeftFunc(text, unicode.IsLetter)
		word := text[:len(text)-len(rest)]
		switch {
		case word == "":
			_, size := utf8.DecodeRuneInString(text)
			shape.WriteString(text[:size])
			rest = text[size:]
		case utf8.RuneCountInString(word) == 1:
			shape.WriteByte('L')
		case word == strings.ToUpper(word) && word != strings.ToLower(word):
			shape.WriteByte('U')
		default:
			shape.WriteByte('w')
		}
		text = rest
	}
	return shape.String()
}

// isIDs reports whether the column is filled with numbers or codes that mostly differ.
func (p pattern) isIDs() bool { return p.fits != nil && p.mostlyDiffers() }

func (p pattern) mostlyDiffers() bool { return 2*len(p.counts) > p.rows }

// identifiesRows reports whether most rows have a label, and few share one. Each group may number its rows anew.
func (p pattern) identifiesRows() bool {
	labelled := p.rows - p.blanks
	return labelled > 0 && !p.isMeasured && !p.isSparse() && 2*len(p.counts) >= labelled
}

// isSparse reports whether the column is blank but for a few labels.
func (p pattern) isSparse() bool {
	return p.fits == nil && p.blanks >= 2 && 3*p.blanks >= p.rows && len(p.counts) <= maxOddLabels
}

func (p pattern) judge(text string) rowLabel {
	if isMissingValue(text) {
		if text == "" && p.namesRows && p.identifiesRows() {
			return rowLabel{oddity: unlabelled}
		}
		return rowLabel{}
	}
	label := rowLabel{text: text, recurs: p.counts[text] > 1}
	isOdd := p.isSparse() || p.fits != nil && !p.fits(text) || strings.HasSuffix(text, ":")
	switch {
	case isOdd && p.namesRows:
		label.oddity = breaksPattern
	case isOdd, label.recurs && p.namesRows && p.fits == nil && p.mostlyDiffers():
		label.oddity = unusual
	}
	// In a column of categories, "average" may be a rating and "SD" a state.
	label.isSummaryWord = isSummaryWord(text) && (isOdd || p.namesRows && p.mostlyDiffers())
	return label
}
