package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

func knobeInput(more ...param) []param {
	return append([]param{
		optional("file_path", stringParam, "The path of the file. Prefer this when there is one, since copying can change bytes."),
		optional("text", stringParam, "The file's whole text, from the first --- to the END line. If not empty, it is used instead of file_path."),
	}, more...)
}

func (s *Server) addKnobe() {
	s.add(tool{
		name:  "knobe_verify",
		title: "Verify a KNOBE",
		description: "Check whether a KNOBE (a *.knobe.md file, or Markdown that ends in a KNOBE B64 block) still matches its seal. " +
			"Use it before relying on such a file. Give file_path or text. A match shows integrity only: do not use it to show who " +
			"wrote the file or that it is true. For a folder, or a file of unknown kind, use verify_file.",
		params: knobeInput(), ignoresOthers: true,
		run: s.verifyKnobe,
	})
	s.addKnobeReading()
	s.addKnobeSealing()
	s.addKnobeLineage()
	s.addKnobeResources()
}

// openKnobe verifies the file that a call gives. One that cannot be read has a verdict too.
func (s *Server) openKnobe(ctx context.Context, args arguments) (*knobe.File, error) {
	if text := args["text"].Bytes(); len(text) > 0 {
		return knobe.Verify(text), nil
	}
	if args.text("file_path") == "" {
		return nil, errors.New("give file_path, or the file's whole content as text")
	}
	data, err := s.read(ctx, args.text("file_path"), knobe.MaxSize)
	if err != nil {
		return knobe.ReadFailure(err), nil
	}
	return knobe.Verify(data), nil
}

func (s *Server) verifyKnobe(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	file, err := s.openKnobe(ctx, args)
	if err != nil {
		return nil, err
	}
	findings := verify.ExplainKnobe(file)
	return textResult(file.Verdict.String()+codesOf(findings), jsonText(brief(file.Verdict)), render.Explanation(findings, false)), nil
}

// codesOf names the findings for a first block, since some clients drop the later ones.
func codesOf(findings []verify.Finding) string {
	var codes []string
	for _, finding := range findings {
		if finding.Severity != verify.Note && !slices.Contains(codes, string(finding.Code)) {
			codes = append(codes, string(finding.Code))
		}
	}
	if codes == nil {
		return ""
	}
	return "; assay found: " + strings.Join(codes, ", ")
}

type toolVerdict struct {
	knobe.Verdict
	ExitCode int `json:"exit_code"`
}

// brief cuts the parts of a verdict that a hostile file could make larger than a client accepts.
func brief(verdict knobe.Verdict) toolVerdict {
	const maxIssues, maxStored = 50, 2000
	if more := len(verdict.Issues) - maxIssues; more > 0 {
		verdict.Issues = append(verdict.Issues[:maxIssues:maxIssues], fmt.Sprintf("and %d more, which the command line lists", more))
		verdict.IssueCodes = append(verdict.IssueCodes[:maxIssues:maxIssues], "more_issues")
	}
	if len(verdict.Stored) > maxStored {
		verdict.Stored = json.RawMessage(strictjson.AppendQuote(nil, []byte(printable.Cut(string(verdict.Stored), printable.ValueLimit))))
	}
	return toolVerdict{verdict, verdict.ExitCode()}
}
