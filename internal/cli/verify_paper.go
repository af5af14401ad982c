package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/manuscript"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/verify"
)

// paperFlags adds --printed and --paper, and returns a function that reads them into a verifier's policy.
func (a *app) paperFlags(command *cobra.Command) func(verifier *scan.Verifier, paths []string) error {
	// These are lists only so that a second one is refused. Otherwise it would silently replace the first.
	excerpts := command.Flags().StringArray("printed", nil,
		"fail a Record unless its observations give the result in `TEXT`, such as \"t(12.8) = 3.44, p = .005\"")
	papers := command.Flags().StringArray("paper", nil,
		"fail a Record unless the manuscript `FILE` prints its result rightly: text, Markdown, LaTeX, HTML, docx or -")

	return func(verifier *scan.Verifier, paths []string) error {
		switch {
		case len(*excerpts)+len(*papers) > 1:
			return usageError(command, "give --printed or --paper once, and not both")
		case len(*excerpts) == 1:
			paper, err := verify.ReadExcerpt((*excerpts)[0])
			if err != nil {
				return usageError(command, "--printed: %v", err)
			}
			verifier.Policy.Paper = paper
		case len(*papers) == 1:
			return a.readPaper(command, verifier, (*papers)[0], paths)
		}
		return nil
	}
}

func (a *app) readPaper(command *cobra.Command, verifier *scan.Verifier, paper string, paths []string) error {
	if paper == "" {
		return usageError(command, "--paper is empty")
	}
	if paper == scan.Stdin && slices.Contains(paths, scan.Stdin) {
		return usageError(command, "standard input can be read only once")
	}
	encoding := command.Flag("encoding").Value.(*encodingFlag)
	err := verifier.ReadPaper(paper, a.decoding(encoding, paper))
	if errors.Is(err, manuscript.ErrPDF) {
		return fmt.Errorf("%w; give its text instead: pdftotext paper.pdf - | assay verify RECORD --paper -", err)
	}
	return withEncodingAdvice(err)
}
