package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/verify"
)

// maxExcludePatterns bounds the work of a walk, which tries each pattern on each file.
const maxExcludePatterns = 1000

func (s *Server) addFiles() {
	s.add(tool{
		name:  "verify_file",
		title: "Verify a file or folder",
		description: "Check a file, a folder or pasted text, work out whether each is a nomue Record, a KNOBE or a " +
			"saved registry answer, and explain what is wrong and how to fix it. Use it first when someone asks " +
			`"is this real?" of such a file, or whether it is intact: it also catches what the protocols miss, ` +
			"such as text added after a seal. Give exactly one of file_path and text. For a folder, the first " +
			"reply has the totals and the failures. A file of any other format, such as an image or a PDF, is " +
			"checked only as bytes: against expect_hash, or the signers or registry that this server was started " +
			"with. Do not use it to judge whether content is true.",
		params: []param{
			optional("file_path", stringParam, "The path of a file or a folder."),
			optional("text", stringParam, "One file's whole text."),
			optional("strict", boolParam, "Fail on warnings too, and leave no file in a folder unaccounted for."),
			optional("permits", stringParam,
				"An action, such as publish or train. Each KNOBE whose terms do not allow it fails."),
			optional("accept_conditions", boolParam, "With permits: a person has accepted the conditions that only "+
				"a person can judge. Only if the user says so."),
			optional("accept", stringsParam, "With permits: accept_conditions for some kinds only, from "+
				strings.Join(verify.ConditionKinds(), ", ")+". Only if the user says so."),
			optional("expect_hash", stringParam,
				"A payload hash or content digest that the file must have. For any other format, its SHA-256."),
			optional("printed", stringParam, "A t-test as a paper prints it, copied exactly, such as "+
				"t(12.8) = 3.44, p = .005. A Record fails unless its observations give those figures."),
			optional("paper_path", stringParam, "Or a whole manuscript: text, Markdown, LaTeX, HTML or docx. "+
				"Each Record fails unless it prints that Record's result rightly."),
			optional("exclude", stringsParam, "Glob patterns of files and folders to skip."),
			optional("offset", countParam, "For a large folder: the next_offset of the last page."),
		},
		usesNetwork: s.Trust.Registry,
		run:         s.verifyFile,
	})
}

func (s *Server) verifyFile(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	path, err := s.pathToVerify(args)
	if err != nil {
		return nil, err
	}
	exclude := args.texts("exclude")
	if err := checkExclude(exclude); err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	policy, err := s.policyOf(args)
	if err != nil {
		return nil, err
	}

	report := &fileReport{root: path, offset: args.count("offset"), notAsked: questionsNotAsked(args)}
	verifier := scan.Verifier{Files: s.Files, Stdin: bytes.NewReader(args["text"].Bytes()), Policy: policy}
	if err := s.addPaper(&verifier, args); err != nil {
		return nil, err
	}
	report.summary, err = verifier.Run(ctx, scan.Walk(ctx, s.Files, []string{path}, exclude), report.add)
	if err != nil {
		return nil, err
	}
	shortenPaper(report.summary.Paper)
	page, err := report.page()
	if err != nil {
		return nil, err
	}
	return textResult(page.text, page.json), nil
}

// pathToVerify returns [scan.Stdin] for a call that gives text.
func (s *Server) pathToVerify(args arguments) (string, error) {
	hasText := args.isFilled("text")
	hasPath := args.isFilled("file_path")
	switch {
	case hasText == hasPath:
		return "", errors.New("give exactly one of file_path and text")
	case hasText:
		return scan.Stdin, nil
	}
	return s.resolve(args.text("file_path")), nil
}

func checkExclude(patterns []string) error {
	if len(patterns) > maxExcludePatterns {
		return fmt.Errorf("has %d patterns, and the limit is %d; use wildcards", len(patterns), maxExcludePatterns)
	}
	return scan.CheckPatterns(patterns)
}

// policyOf combines what a call demands with the server's trust settings, which a call cannot change.
func (s *Server) policyOf(args arguments) (verify.Policy, error) {
	policy := verify.Policy{
		Strict:  args.flag("strict"),
		Permits: args.text("permits"),
		// Without an action this would be an invalid policy. questionsNotAsked reports it instead.
		AcceptConditions: args.flag("accept_conditions") && args.isFilled("permits"),
		ExpectHash:       args.text("expect_hash"),
	}
	if args.isFilled("permits") {
		policy.Accept = args.texts("accept")
	}
	if err := policy.Validate(); err != nil {
		if problem, ok := errors.AsType[*verify.PolicyError](err); ok {
			problem.Setting = map[string]string{"ExpectHash": "expect_hash", "Accept": "accept"}[problem.Setting]
		}
		return policy, err
	}
	if err := s.Trust.Apply(&policy, s.Files); err != nil {
		return policy, fmt.Errorf("the server's trust settings cannot be used, so nothing was checked: %w", err)
	}
	return policy, nil
}

// questionsNotAsked lists the checks that a caller may believe it asked for, but did not.
// Empty arguments are not errors, because some clients fill in every optional one.
func questionsNotAsked(args arguments) []string {
	questions := paperNotAsked(args)
	if args["expect_hash"].Exists() && !args.isFilled("expect_hash") {
		questions = append(questions,
			"whether a file has an expected hash: expect_hash is empty, so no hash was checked")
	}
	if args.isFilled("permits") {
		return questions
	}
	if args.flag("accept_conditions") {
		questions = append(questions,
			"what a file's terms allow: permits names no action, so accept_conditions had no effect")
	} else if args["accept"].Len() > 0 {
		questions = append(questions, "what a file's terms allow: permits names no action, so accept had no effect")
	} else if args["permits"].Exists() {
		questions = append(questions, "what a file's terms allow: permits is empty, so no action was checked")
	}
	return questions
}
