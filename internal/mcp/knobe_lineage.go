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
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

func (s *Server) addKnobeLineage() {
	s.add(tool{
		name:  "knobe_lineage",
		title: "Trace what derives from what",
		description: "Follow the parents of every KNOBE in a folder. Each link is resolved, missing, or points at an altered file, and a " +
			"derivative that is more open than its parent allows is flagged. Use it to learn where a file came from. A link is its " +
			"author's claim: do not take it as proof that the content is faithful to the parent.",
		params: []param{
			required("file_path", stringParam, "The path of the folder that holds the files and their parents."),
			optional("format", stringParam, "tree (the default), json or mermaid."),
			optional("offset", countParam, "For a large folder: the offset that the last page gave."),
		},
		run: s.traceKnobes,
	})
}

func (s *Server) traceKnobes(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	format := args.text("format")
	if !slices.Contains([]string{"", "tree", "json", "mermaid"}, format) {
		return nil, errors.New("format must be tree, json or mermaid")
	}
	if args.text("file_path") == "" {
		return nil, errors.New("file_path must name a folder")
	}
	path := s.resolve(args.text("file_path"))
	lineage, unread, err := scan.Lineage(ctx, s.Files, scan.Walk(ctx, s.Files, []string{path}, nil))
	if err != nil {
		return nil, err
	}
	if len(lineage.Files) == 0 {
		return nil, errors.Join(append(unread, fmt.Errorf("no KNOBE was found in %s; check file_path", path))...)
	}

	entries, unit := lineageEntries(lineage, format)
	start := args.count("offset")
	if start >= len(entries) {
		return nil, fmt.Errorf("offset %d is past the last of %s", start, printable.Count(len(entries), unit))
	}
	end := start
	for size := 0; end < len(entries) && (end == start || size+len(entries[end]) <= pageBytes); end++ {
		size += len(entries[end])
	}
	head := render.LineageCounts(lineage) + "\n"
	if len(unread) > 0 {
		head += fmt.Sprintf("%s could not be read, so the picture may be incomplete. The first: %s\n", printable.Count(len(unread), "path"), printable.Value(unread[0].Error()))
	}
	if end < len(entries) {
		head += fmt.Sprintf("%s remain: call again with offset %d.\n", printable.Count(len(entries)-end, "more "+unit), end)
	}
	switch page := strings.Join(entries[start:end], ""); {
	case len(page) > maxBlockBytes:
		return textResult(head + "This page is too large to return. The command `assay knobe lineage` prints it."), nil
	case format == "json":
		return textResult(head, jsonText(&knobe.Lineage{Files: lineage.Files[start:end], Summary: lineage.Summary})), nil
	case format == "mermaid":
		return textResult(head, page), nil
	default:
		return textResult(head + "\n" + page), nil
	}
}

// lineageEntries returns the pieces between which a page may end, and their name.
func lineageEntries(lineage *knobe.Lineage, format string) (entries []string, unit string) {
	var text strings.Builder
	switch format {
	case "json":
		for _, node := range lineage.Files {
			entries = append(entries, string(strictjson.Marshal(node, "    "))) // as large as it will be on the page
		}
		return entries, "file"
	case "mermaid":
		render.LineageMermaid(&text, lineage)
	default:
		render.LineageTree(&text, lineage)
	}
	return slices.Collect(strings.Lines(text.String())), "line"
}
