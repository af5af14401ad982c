package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

const (
	pageEntries = 40
)

func (s *Server) addFiles() {
	s.add(tool{
		name:  "verify_file",
		title: "Verify a file or folder",
		description: "Check a file, a folder or pasted text, work out whether each is a nomue Record, a KNOBE or a saved registry " +
			"answer, and explain what is wrong and how to fix it. Use it first when asked whether such a file is intact: it also catches what the protocols miss, " +
			"such as text added after a seal. Give exactly one of file_path and text. Do not use it for images, PDFs or other " +
			"formats, or to judge whether content is true.",
		params: []param{
			optional("file_path", stringParam, "The path of a file or a folder."),
			optional("text", stringParam, "One file's whole text."),
			optional("strict", boolParam, "Fail on warnings too, and leave no file in a folder unaccounted for."),
			optional("permits", stringParam, "An action, such as publish or train. Each KNOBE whose terms do not allow it fails."),
			optional("accept_conditions", boolParam, "With permits: a person has accepted the conditions that only a person can judge. Only if the user says so."),
			optional("expect_hash", stringParam, "A payload hash or content digest that the file must have."),
			optional("exclude", stringsParam, "Glob patterns of files and folders to skip."),
			optional("offset", countParam, "For a large folder: the next_offset of the last page."),
		},
		usesNetwork: s.Trust.Registry,
		run:         s.verifyFile,
	})
}

// policyOf reads the arguments of verify_file. It also returns what they left out in a
// way that the caller may not have meant, since clients send empty optional arguments.
func policyOf(args arguments) (policy verify.Policy, notAsked []string, err error) {
	policy = verify.Policy{Strict: args.flag("strict"), Permits: args.text("permits"), ExpectHash: args.text("expect_hash")}
	if args["expect_hash"].Exists() && policy.ExpectHash == "" {
		notAsked = append(notAsked, "whether a file has an expected hash: expect_hash is empty, so no hash was checked")
	}
	switch {
	case policy.Permits != "":
		policy.AcceptConditions = args.flag("accept_conditions")
	case args.flag("accept_conditions"):
		notAsked = append(notAsked,
			"what a file's terms allow: permits names no action, so accept_conditions had no effect")
	case args["permits"].Exists():
		notAsked = append(notAsked, "what a file's terms allow: permits is empty, so no action was checked")
	}
	if problem, invalid := errors.AsType[*verify.PolicyError](policy.Validate()); invalid {
		argumentFor := map[string]string{"ExpectHash": "expect_hash"}
		problem.Setting = argumentFor[problem.Setting]
		return policy, nil, problem
	}
	return policy, notAsked, nil
}

func (s *Server) verifyFile(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	text, path, offset := args["text"].Bytes(), args.text("file_path"), args.count("offset")
	if (len(text) == 0) == (path == "") {
		return nil, errors.New("give exactly one of file_path and text")
	}
	if err := scan.CheckPatterns(args.texts("exclude")); err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	policy, notAsked, err := policyOf(args)
	if err != nil {
		return nil, err
	}
	if err := s.Trust.Apply(&policy, s.Files); err != nil {
		return nil, fmt.Errorf("the server's trust settings cannot be used, so nothing was checked: %w", err)
	}
	options := scan.Verifier{Files: s.Files, Stdin: bytes.NewReader(text), Policy: policy}
	if path == "" {
		path = scan.Stdin
	} else {
		path = s.resolve(path)
	}

	// Files that did not pass come first. Only those up to the page asked for are kept.
	var failed, passed []*verify.Result
	summary, err := options.Run(ctx, scan.Walk(ctx, s.Files, []string{path}, args.texts("exclude")), func(file *verify.Result) {
		if file == nil {
			return
		}
		list := &failed
		if file.Gate == verify.Pass {
			list = &passed
		}
		if len(*list) < offset+pageEntries {
			*list = append(*list, file)
		}
	})
	if err != nil {
		return nil, err
	}
	files := slices.Concat(failed, passed)
	if offset > 0 && offset >= len(files) {
		return nil, fmt.Errorf("offset %d is past the last of %d files", offset, len(files))
	}
	return reportResult(files[offset:min(offset+pageEntries, len(files))], offset, summary, notAsked), nil
}

func reportResult(files []*verify.Result, offset int, summary verify.Summary, notAsked []string) *sdk.CallToolResult {
	var out, jsonOut strings.Builder
	fmt.Fprintf(&out, "Gate: %s. %s\n\n", summary.Gate(), render.Counts(summary))
	text, report := render.Text{Out: &out}, render.NewJSON(&jsonOut)
	total, shown := summary.Reported(), offset
	for _, file := range files {
		if total > 1 {
			file.Protocol = verify.Protocol{}
		}
		shorten(file)
		if shown > offset && out.Len()+jsonOut.Len()+len(strictjson.Marshal(file, strictjson.Compact)) > pageBytes {
			break
		}
		text.File(file)
		report.File(file)
		shown++
	}
	if shown < total {
		report.Extra.NextOffset = shown
		fmt.Fprintf(&out, "\n%s remain, any that did not pass first. For them, call again with offset %d.\n", printable.Count(total-shown, "more file"), shown)
	}
	text.Limits(notAsked...)
	report.Extra.NotAsked = notAsked
	report.End(summary)
	return textResult(out.String(), jsonOut.String())
}

// shorten cuts what a hostile file could make larger than a client accepts.
func shorten(file *verify.Result) {
	if verdict := file.Protocol.Verdict; verdict != nil {
		*verdict = shortenVerdict(*verdict)
	}
	file.Findings = render.Abridge(file.Findings)
	for i, finding := range file.Findings {
		if finding.Pointer != nil && len(*finding.Pointer) > printable.ValueLimit {
			file.Findings[i].Pointer = nil // its line still places it
		}
	}
}
