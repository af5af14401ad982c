package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/stats/printed"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/nomue"
)

// A Printing is one place where a paper prints a Record's result.
type Printing struct {
	Quotation
	// Status is [Passed] if every figure matches.
	Status  Status          `json:"status"`
	Figures []PrintedFigure `json:"figures"`
	// Explanation gives, in whole sentences, the likely cause of a mismatch and what it means at 0.05.
	Explanation string `json:"explanation,omitempty"`
}

// A PrintedFigure is one figure of a [Printing], beside the one that the observations give.
type PrintedFigure struct {
	// Name is in words, such as "degrees of freedom".
	Name       string `json:"name"`
	Printed    string `json:"printed"`
	Recomputed string `json:"recomputed"`
	Matches    bool   `json:"matches"`
}

// maxFigures is far more than a result has. It keeps a sentence that repeats a figure endlessly out of a report.
const maxFigures = 40

func newPrinting(quotation Quotation, review printed.Review, record *nomue.Record) Printing {
	printing := Printing{Quotation: quotation, Status: Passed}
	for _, row := range review.Rows {
		isFirstWrong := !row.Agrees && printing.Status == Passed
		if !row.Agrees {
			printing.Status = Failed
		}
		if len(printing.Figures) >= maxFigures && !isFirstWrong {
			continue
		}
		figure := PrintedFigure{nameOf(row, record), printable.Cut(row.Printed, 60), row.Right, row.Agrees}
		switch {
		case row.IsUnreadable:
			figure.Printed = fmt.Sprintf("“%s” (not readable as a figure)", figure.Printed)
		case row.IsMiscalled:
			figure.Printed += " (one-sided)"
			figure.Recomputed += " (two-sided)"
		case row.Quantity == printed.AdjustedP:
			figure.Recomputed = "at least " + figure.Recomputed
		}
		printing.Figures = append(printing.Figures, figure)
	}
	if printing.Status == Failed {
		printing.Explanation = strings.TrimSpace(describeCauses(review.Causes) + " " + describeSide(review.Side))
	}
	return printing
}

func nameOf(row printed.Row, record *nomue.Record) string {
	interval := fmt.Sprintf("%g%% interval", cmp.Or(row.Level, 95))
	name := [...]string{
		printed.T:            "t",
		printed.DF:           "df",
		printed.P:            "p",
		printed.AdjustedP:    "adjusted p",
		printed.Lower:        "lower end of the " + interval,
		printed.Upper:        "upper end of the " + interval,
		printed.Difference:   "difference",
		printed.DifferenceSE: "SE of the difference",
		printed.Mean:         "mean",
		printed.SD:           "SD",
		printed.SE:           "SE",
		printed.Spread:       "SD or SE",
		printed.N:            "n",
	}[row.Quantity]
	if row.Group >= 0 {
		name += " of " + printable.Cut(record.Groups[row.Group].Label, 40)
	}
	return name
}

func describeCauses(causes printed.Causes) string {
	var clauses []string
	if causes.Student {
		clauses = append(clauses, "the figures are those of Student's equal-variance test, not Welch's")
	}
	if causes.OneSided {
		clauses = append(clauses, "the p is one-sided, and the Record's test is two-sided")
	}
	if causes.Truncated {
		clauses = append(clauses, "digits were truncated instead of rounded")
	}
	if clauses == nil {
		return ""
	}
	return "Likely cause: " + strings.Join(clauses, "; and ") + "."
}

func describeSide(side printed.Side) string {
	switch side {
	case printed.BothSignificant:
		return "The result is significant at 0.05 either way."
	case printed.NeitherSignificant:
		return "The result is not significant at 0.05 either way."
	case printed.OnlyPrintedSignificant:
		return "The side of 0.05 changes: the result is printed as significant, and is not."
	case printed.OnlyRightSignificant:
		return "The side of 0.05 changes: the result is printed as not significant, and is significant."
	}
	return ""
}

// differences sets each wrong figure beside the right one.
func (p Printing) differences() string {
	var clauses []string
	for _, figure := range p.Figures {
		if !figure.Matches {
			clauses = append(clauses,
				fmt.Sprintf("%s is printed as %s and should be %s", figure.Name, figure.Printed, figure.Recomputed))
		}
	}
	return strings.Join(clauses, "; ")
}

// comparedIn names each kind of figure once, as in "t, df and p".
func comparedIn(rows []printed.Row) string {
	var names []string
	byQuantity := func(a, b printed.Row) int { return cmp.Compare(a.Quantity, b.Quantity) }
	for _, row := range slices.SortedFunc(slices.Values(rows), byQuantity) {
		name := map[printed.Quantity]string{
			printed.T: "t", printed.DF: "df", printed.P: "p", printed.Lower: "interval", printed.Upper: "interval",
			printed.Difference: "difference", printed.DifferenceSE: "SE", printed.Mean: "means", printed.SD: "SDs",
			printed.SE: "SEs", printed.Spread: "spreads", printed.N: "n",
		}[row.Quantity]
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return listInWords(names)
}

func listInWords(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
