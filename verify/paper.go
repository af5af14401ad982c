package verify

import (
	"iter"

	"github.com/assay/assay/internal/format/manuscript"
	"github.com/assay/assay/internal/stats/printed"
	"github.com/assay/assay/nomue"
)

// A Paper is a manuscript, or an excerpt from one, with the results that it prints.
// Make one with [ReadPaper] or [ReadExcerpt], and set it as [Policy.Paper]. It is safe for concurrent use.
type Paper struct {
	name      string
	isExcerpt bool
	document  *manuscript.Document
	results   *printed.Paper
}

// ReadPaper finds the t-tests in a docx, or in plain text, Markdown, LaTeX or HTML.
// Text must be UTF-8, or have a byte order mark. The name helps to tell the format, and is used in messages.
//
// A paper with no t-test is not an error here. Each Record then fails with [CodePrintedNotFound].
func ReadPaper(name string, content []byte) (*Paper, error) {
	document, err := manuscript.Read(name, content)
	if err != nil {
		return nil, err
	}
	results, err := printed.ReadPaper(document.Text)
	if err != nil {
		return nil, err
	}
	return &Paper{name: name, document: document, results: results}, nil
}

// ReadExcerpt reads a result that was copied from a paper, such as "t(12.8) = 3.44, p = .005".
// Unlike a whole paper, it may have no test that the Records do not account for.
// Text with no result, or with only a p, is an error.
func ReadExcerpt(text string) (*Paper, error) {
	document, err := manuscript.ReadExcerpt(text)
	if err != nil {
		return nil, err
	}
	results, err := printed.ReadExcerpt(document.Text)
	if err != nil {
		return nil, err
	}
	return &Paper{isExcerpt: true, document: document, results: results}, nil
}

// Among returns the paper to use for a run over several Records, each from [Content.Observations].
// Without it, one Record's result could be taken for a misprint of another's.
func (p *Paper) Among(records iter.Seq[*nomue.Record]) *Paper {
	shared := *p
	shared.results = p.results.Among(func(yield func(*printed.Study) bool) {
		for record := range records {
			if study, ok := studyOf(record); ok && !yield(study) {
				return
			}
		}
	})
	return &shared
}

func studyOf(record *nomue.Record) (*printed.Study, bool) {
	if record == nil {
		return nil, false
	}
	first, second := record.Groups[0], record.Groups[1]
	return printed.NewStudy([2]string{first.Label, second.Label}, [2][]float64{first.Values, second.Values})
}

// A PaperSummary says how much of a paper a run's Records account for.
type PaperSummary struct {
	Path string `json:"path"`
	// Tests counts the t-tests that were found, and Unbacked counts those that report none of the Records.
	Tests    int `json:"tests"`
	Unbacked int `json:"unbacked"`
	// UnbackedTests lists the first 100 of those.
	UnbackedTests []Quotation `json:"unbacked_tests"`
}

const maxUnbackedListed = 100

// A Quotation is one result as a paper prints it.
type Quotation struct {
	// Text is the test's own figures, and Sentence is the sentence or the table's row that has them.
	Text     string `json:"text"`
	Sentence string `json:"sentence"`
	// Place is such as "line 12" or "paragraph 3". Line is 0 in a docx. An excerpt has neither.
	Place string `json:"place,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// Summary lists the t-tests that report none of the Records given to [Paper.Among]. It is nil for an excerpt.
func (p *Paper) Summary() *PaperSummary {
	if p.isExcerpt {
		return nil
	}
	unbacked := p.results.Unbacked()
	summary := &PaperSummary{
		Path: p.name, Tests: p.results.TTests(), Unbacked: len(unbacked), UnbackedTests: []Quotation{},
	}
	for _, test := range unbacked[:min(len(unbacked), maxUnbackedListed)] {
		summary.UnbackedTests = append(summary.UnbackedTests, p.quote(test))
	}
	return summary
}

func (p *Paper) quote(test *printed.Test) Quotation {
	quotation := Quotation{Text: test.Text(), Sentence: test.Sentence()}
	if !p.isExcerpt {
		place := p.document.PlaceOf(test.Offset())
		quotation.Place = place.String()
		quotation.Line = place.Line()
	}
	return quotation
}

// where names a place in the paper, to open a message with.
func (p *Paper) where(quotation Quotation) string {
	if p.isExcerpt {
		return "the text"
	}
	return p.title() + ", " + quotation.Place + ","
}

func (p *Paper) title() string {
	if p.name == "" || p.name == "-" {
		return "the paper"
	}
	return p.name
}
