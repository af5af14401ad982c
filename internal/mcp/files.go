package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

const (
	// A page of a list ends at whichever of these comes first, so that clients do not cut it.
	pageEntries = 40
	pageBytes   = 9000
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

// A reportPage is the assay.report/1 form, with as many files as fit.
type reportPage struct {
	Schema     string        `json:"schema"`
	Files      []*check.File `json:"files"`
	Summary    check.Summary `json:"summary"`
	NextOffset int           `json:"next_offset,omitempty"`
}

func (s *Server) verifyFile(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	text, path, offset := args["text"].Bytes(), args.text("file_path"), args.count("offset")
	if (len(text) == 0) == (path == "") {
		return nil, errors.New("give exactly one of file_path and text")
	}
	if err := scan.CheckPatterns(args.texts("exclude")); err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	options := check.Options{
		Files: s.Files, Stdin: bytes.NewReader(text), FileHashes: true,
		Strict: args.flag("strict"), Permits: args.text("permits"), AcceptConditions: args.flag("accept_conditions"),
	}
	var err error
	if options.Trust, err = s.Trust.Load(); err != nil {
		return nil, fmt.Errorf("the server's trust settings cannot be used, so nothing was checked: %w", err)
	}
	if args.text("expect_hash") != "" {
		if options.ExpectHash, err = check.ParseHash(args.text("expect_hash")); err != nil {
			return nil, fmt.Errorf("expect_hash: %w", err)
		}
	}
	if path == "" {
		path = scan.Stdin
	} else {
		path = s.resolve(path)
	}

	// Files that did not pass come first. Only those up to the page asked for are kept.
	var failed, passed []*check.File
	summary, err := options.Run(ctx, scan.Walk(ctx, s.Files, []string{path}, args.texts("exclude")), func(file *check.File) {
		if file == nil {
			return
		}
		list := &failed
		if file.Gate == check.Pass {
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
	return reportResult(files[offset:min(offset+pageEntries, len(files))], offset, summary), nil
}

func reportResult(files []*check.File, offset int, summary check.Summary) *sdk.CallToolResult {
	var out strings.Builder
	fmt.Fprintf(&out, "Gate: %s. %s\n\n", []check.Gate{check.Pass, check.Fail, check.Unchecked}[summary.ExitCode()], render.Counts(summary))
	text, page := render.Text{Out: &out}, reportPage{Schema: check.Schema, Files: []*check.File{}, Summary: summary}
	total, jsonSize := summary.Passed+summary.Failed+summary.Unchecked, 0
	for _, file := range files {
		if total > 1 {
			file.Protocol = nil
		}
		shorten(file)
		if jsonSize += len(strictjson.Marshal(file, strictjson.Compact)); len(page.Files) > 0 && out.Len()+jsonSize > pageBytes {
			break
		}
		text.File(file)
		page.Files = append(page.Files, file)
	}
	if shown := offset + len(page.Files); shown < total {
		page.NextOffset = shown
		fmt.Fprintf(&out, "\n%s remain, any that did not pass first. For them, call again with offset %d.\n", printable.Count(total-shown, "more file"), shown)
	}
	text.Limits()
	return textResult(out.String(), string(strictjson.MarshalForTerminal(page, strictjson.Compact)))
}

// shorten cuts what a hostile file could make larger than a client accepts.
func shorten(file *check.File) {
	if verdict, ok := file.Protocol.(knobe.Verdict); ok {
		file.Protocol = brief(verdict).Verdict
	}
	file.Findings = render.Abridge(file.Findings)
	for i, finding := range file.Findings {
		if finding.Pointer != nil && len(*finding.Pointer) > printable.ValueLimit {
			file.Findings[i].Pointer = nil // its line still places it
		}
	}
}
