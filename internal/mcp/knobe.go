package mcp

import (
	"context"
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

func (s *Server) addKnobe() {
	s.addKnobeVerify()
	s.addKnobeRead()
	s.addKnobePermits()
	s.addKnobeSealing()
	s.addKnobeLineage()
	s.addKnobeResources()
	s.addKnobePrompt()
}

// knobeParams returns the two params by which a call gives a KNOBE, and then a tool's own.
func knobeParams(own ...param) []param {
	path := optional("file_path", stringParam,
		"The path of the file. Prefer this when there is one, since copying can change bytes.")
	text := optional("text", stringParam,
		"The file's whole text, from the first --- to the END line. If not empty, it is used instead of file_path.")
	return append([]param{path, text}, own...)
}

// A knobeHandler answers a call about one KNOBE, which has been verified.
type knobeHandler func(*knobe.File, arguments) (*sdk.CallToolResult, error)

// withKnobe returns a tool's run function. It verifies the file that the call gives, and passes it to handle.
func (s *Server) withKnobe(handle knobeHandler) runFunc {
	return func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
		data := args["text"].Bytes()
		if len(data) == 0 {
			if !args.isFilled("file_path") {
				return nil, errors.New("give file_path, or the file's whole content as text")
			}
			content, release, err := s.read(ctx, args.text("file_path"), knobe.MaxSize)
			defer release()
			if err != nil {
				// The protocol has a verdict for a file that cannot be read.
				return handle(knobe.ReadFailure(err), args)
			}
			data = content
		}
		// Each step can take a while for a large file, so a cancelled call stops between them.
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		file := knobe.Verify(data)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return handle(file, args)
	}
}

func (s *Server) addKnobeVerify() {
	s.add(tool{
		name:  "knobe_verify",
		title: "Verify a KNOBE",
		description: "Check whether a KNOBE (a *.knobe.md file, or Markdown that ends in a KNOBE B64 block) still " +
			"matches its seal. Use it before relying on such a file. Give file_path or text. A match shows " +
			"integrity only: do not use it to show who wrote the file or that it is true. For a folder, or a file " +
			"of unknown kind, use verify_file.",
		params:        knobeParams(),
		ignoresOthers: true,
		unused:        unusedBeside("text", "file_path"),
		run:           s.withKnobe(verifyKnobe),
	})
}

func verifyKnobe(file *knobe.File, _ arguments) (*sdk.CallToolResult, error) {
	findings := verify.ExplainKnobe(file)
	headline := file.Verdict.String()
	if codes := problemCodes(findings); codes != "" {
		headline += "; assay found: " + codes
	}
	return textResult(headline, jsonText(toolVerdictOf(file)), render.Explanation(findings, false)), nil
}

// problemCodes lists the codes of the errors and warnings. They go in a result's first
// block, since some clients drop the later ones.
func problemCodes(findings []verify.Finding) string {
	var codes []string
	for _, finding := range findings {
		if finding.Severity != verify.Note && !slices.Contains(codes, string(finding.Code)) {
			codes = append(codes, string(finding.Code))
		}
	}
	return strings.Join(codes, ", ")
}

// A toolVerdict is a verdict in the form that the protocol's tools give it.
type toolVerdict struct {
	knobe.Verdict
	ExitCode int `json:"exit_code"`
}

func toolVerdictOf(file *knobe.File) toolVerdict {
	return toolVerdict{Verdict: shortenVerdict(file.Verdict), ExitCode: file.Verdict.ExitCode()}
}

// shortenVerdict cuts the parts of a verdict that a hostile file could make larger than a client accepts.
func shortenVerdict(verdict knobe.Verdict) knobe.Verdict {
	const (
		maxIssues      = 50
		maxStoredBytes = 2000
	)
	if more := len(verdict.Issues) - maxIssues; more > 0 {
		rest := fmt.Sprintf("and %d more, which the command line lists", more)
		verdict.Issues = append(slices.Clone(verdict.Issues[:maxIssues]), rest)
		verdict.IssueCodes = append(slices.Clone(verdict.IssueCodes[:maxIssues]), "more_issues")
	}
	if len(verdict.Stored) > maxStoredBytes {
		start := printable.Cut(string(verdict.Stored), printable.ValueLimit)
		verdict.Stored = strictjson.AppendQuote(nil, []byte(start))
	}
	return verdict
}
