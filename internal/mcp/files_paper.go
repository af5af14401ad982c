package mcp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/manuscript"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// This file holds the part of verify_file that compares Records with a paper.

// addPaper makes the call's printed or paper_path part of the verifier's policy.
func (s *Server) addPaper(verifier *scan.Verifier, args arguments) error {
	switch {
	case args.isFilled("printed") && args.isFilled("paper_path"):
		return errors.New("give printed or paper_path, not both")
	case args.isFilled("printed"):
		paper, err := verify.ReadExcerpt(args.text("printed"))
		if err != nil {
			return fmt.Errorf("printed: %w", err)
		}
		verifier.Policy.Paper = paper
	case args.isFilled("paper_path"):
		err := verifier.ReadPaper(s.resolve(args.text("paper_path")), charset.Options{Encoding: charset.UTF8()})
		return withPaperAdvice(err)
	}
	return nil
}

func withPaperAdvice(err error) error {
	if errors.Is(err, manuscript.ErrPDF) {
		return fmt.Errorf("%w; give a file of its text, or copy the result's sentence exactly into printed", err)
	}
	if _, ok := errors.AsType[*charset.Error](err); ok {
		return fmt.Errorf("%w; give a copy that is saved as UTF-8", err)
	}
	return err
}

// paperNotAsked is for a call that has one of the two arguments, but leaves it empty.
func paperNotAsked(args arguments) []string {
	isMentioned := args["printed"].Exists() || args["paper_path"].Exists()
	if !isMentioned || args.isFilled("printed") || args.isFilled("paper_path") {
		return nil
	}
	return []string{"what a paper prints: printed and paper_path are empty, so nothing was compared"}
}

// These keep a reply within what a client accepts, whatever the paper holds.
const (
	maxUnbackedInReply  = 8
	maxPrintingsInReply = 2
	maxUnbackedLength   = 80
	maxQuotationLength  = 400
)

// shortenPaper cuts the list of tests that no Record backs. Its count stays whole.
func shortenPaper(paper *verify.PaperSummary) {
	if paper == nil {
		return
	}
	paper.UnbackedTests = paper.UnbackedTests[:min(len(paper.UnbackedTests), maxUnbackedInReply)]
	for i := range paper.UnbackedTests {
		test := &paper.UnbackedTests[i]
		test.Text = printable.Cut(test.Text, maxUnbackedLength)
		test.Sentence = printable.Cut(test.Sentence, maxUnbackedLength)
	}
}

// shortenPrintings keeps the first printings, which are the wrong ones if there are any, and their findings.
func shortenPrintings(result *verify.Result) {
	counts := map[verify.Code]int{}
	var kept []verify.Finding
	for _, finding := range result.Findings {
		counts[finding.Code]++
		isQuotation := strings.HasPrefix(string(finding.Code), "printed_")
		if !isQuotation || counts[finding.Code] <= maxPrintingsInReply {
			kept = append(kept, finding)
		}
	}
	for i, finding := range kept {
		if finding.Code == verify.CodePrintedMismatch && counts[finding.Code] > maxPrintingsInReply {
			kept[i].Fix += " More places are wrong than this reply has room for."
		}
		if finding.Code == verify.CodePrintedFound {
			kept[i].Message = printable.Cut(finding.Message, maxQuotationLength)
		}
	}
	if len(kept) > 0 {
		result.Findings = kept
	}

	result.Printed = result.Printed[:min(len(result.Printed), maxPrintingsInReply)]
	for i := range result.Printed {
		result.Printed[i].Sentence = printable.Cut(result.Printed[i].Sentence, maxQuotationLength)
	}
}
