package mcp

import (
	"cmp"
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

// lineagePageBytes keeps a page below 10 KiB, at which some clients cut a result.
const lineagePageBytes = 9000

func (s *Server) addKnobeLineage() {
	s.add(tool{
		name:  "knobe_lineage",
		title: "Trace what derives from what",
		description: "Follow the parents of every KNOBE in a folder. Each link is resolved, missing, or points at an " +
			"altered file, and a derivative that is more open than its parent allows is flagged. Use it to learn " +
			"where a file came from. A link is its author's claim: do not take it as proof that the content is " +
			"faithful to the parent.",
		params: []param{
			required("file_path", stringParam, "The path of the folder that holds the files and their parents."),
			optional("format", stringParam, "tree (the default), json or mermaid."),
			optional("offset", countParam, "For a large folder: the offset that the last page gave."),
		},
		run: s.traceKnobes,
	})
}

func (s *Server) traceKnobes(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	format := cmp.Or(args.text("format"), "tree")
	if !slices.Contains([]string{"tree", "json", "mermaid"}, format) {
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
		return nil, noKnobeFound(path, unread)
	}
	page, err := pageOfLineage(lineage, format, args.count("offset"))
	if err != nil {
		return nil, err
	}

	heading := render.LineageCounts(lineage) + "\n"
	if len(unread) > 0 {
		heading += fmt.Sprintf("%s could not be read, so the picture may be incomplete. The first: %s\n",
			printable.Count(len(unread), "path"), printable.Value(unread[0].Error()))
	}
	if page.remaining > 0 {
		heading += fmt.Sprintf("%s remain: call again with offset %d.\n",
			printable.Count(page.remaining, "more "+page.unit), page.end)
	}
	switch {
	case page.size > maxBlockBytes:
		const advice = "This page is too large to return. The command `assay knobe lineage` prints it."
		return textResult(heading + advice), nil
	case format == "tree":
		return textResult(heading + "\n" + page.text), nil
	}
	// JSON and Mermaid are for programs, so they get a block of their own.
	return textResult(heading, page.text), nil
}

func noKnobeFound(path string, unread []error) error {
	const mostShown = 20
	var lines []string
	for _, err := range unread[:min(len(unread), mostShown)] {
		lines = append(lines, printable.Escape(err.Error()))
	}
	return &explainedError{fmt.Errorf("no KNOBE was found in %s; check file_path", path), strings.Join(lines, "\n")}
}

// A lineagePage is a run of a lineage's entries.
type lineagePage struct {
	// unit is what an entry is: a "file" in JSON, and otherwise a "line".
	unit string
	// end is the offset of the next page.
	end       int
	remaining int
	// size is that of the entries, in bytes.
	size int
	text string
}

func pageOfLineage(lineage *knobe.Lineage, format string, offset int) (lineagePage, error) {
	if format == "json" {
		return pageOfLineageJSON(lineage, offset)
	}
	var drawing strings.Builder
	if format == "mermaid" {
		render.LineageMermaid(&drawing, lineage)
	} else {
		render.LineageTree(&drawing, lineage)
	}
	lines := slices.Collect(strings.Lines(drawing.String()))
	page, err := fillLineagePage(lines, "line", offset, func(line string) int { return len(line) })
	if err != nil {
		return page, err
	}
	page.text = strings.Join(lines[offset:page.end], "")
	return page, nil
}

func pageOfLineageJSON(lineage *knobe.Lineage, offset int) (lineagePage, error) {
	// The wide indent allows for the levels above a node on the page.
	sizeOf := func(node knobe.Node) int { return len(strictjson.Marshal(node, "    ")) }
	page, err := fillLineagePage(lineage.Files, "file", offset, sizeOf)
	if err != nil {
		return page, err
	}
	page.text = jsonText(&knobe.Lineage{Files: lineage.Files[offset:page.end], Summary: lineage.Summary})
	return page, nil
}

// fillLineagePage takes the entry at offset, and as many after it as fit. It leaves the text to its caller.
func fillLineagePage[Entry any](entries []Entry, unit string, offset int, sizeOf func(Entry) int) (lineagePage, error) {
	if offset >= len(entries) {
		total := printable.Count(len(entries), unit)
		return lineagePage{}, fmt.Errorf("offset %d is past the last of %s", offset, total)
	}
	page := lineagePage{unit: unit, end: offset + 1, size: sizeOf(entries[offset])}
	for _, entry := range entries[page.end:] {
		size := page.size + sizeOf(entry)
		if size > lineagePageBytes {
			break
		}
		page.size = size
		page.end++
	}
	page.remaining = len(entries) - page.end
	return page, nil
}
