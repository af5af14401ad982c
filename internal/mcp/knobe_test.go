package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// draft returns the arguments for sealing a short note, with more merged over them.
func draft(more args) args {
	all := args{"title": "Note", "summary": "", "license": "MIT", "body": "Hello."}
	maps.Copy(all, more)
	return all
}

func TestKnobeVerify(t *testing.T) {
	c := connect(t, Config{})
	note := string(testkit.Example(t, "notes.knobe.md"))
	blocks := c.answers("knobe_verify", args{"text": note, "file_path": "ignored", "other": 1})
	contains(t, blocks[1], `"body_verified": "yes"`, "\"exit_code\": 0\n}")
	contains(t, c.answers("knobe_verify", args{"text": note + "P.S."})[0], "state: verified", "text_after_seal")
	absolute, _ := filepath.Abs("absent")
	contains(t, c.answers("knobe_verify", args{"file_path": "absent"})[0], "unreadable", absolute)
	c.refuses("knobe_verify", args{"text": ""}, "file_path")
}

func TestACancelledCallSkipsTheRestOfItsWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	arguments := arguments{"text": strictjson.ValueOf("a note")}
	run := newServer(t, Config{}).withKnobe(verifyKnobe)
	if _, err := run(ctx, arguments); !errors.Is(err, context.Canceled) {
		t.Errorf("a KNOBE: got %v", err)
	}
	if _, err := checkRecord(ctx, []byte("{}")); !errors.Is(err, context.Canceled) {
		t.Errorf("a Record: got %v", err)
	}
}

func TestAFileThatWouldOutgrowAReplyOnceEscapedIsNotReturned(t *testing.T) {
	// The SDK writes each of these characters as six.
	c := connect(t, Config{})
	body := strings.Repeat("<", 2<<20)
	arguments := json.RawMessage(`{"title":"T","summary":"S","license":"MIT","body":"` + body + `"}`)
	result, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: "knobe_create", Arguments: arguments})
	if err != nil || !result.IsError {
		t.Fatalf("the file was returned, or the call failed: %v", err)
	}
	contains(t, result.Content[0].(*sdk.TextContent).Text, "too many to return")
}

func TestReadPagesTheBodyBehindItsTerms(t *testing.T) {
	c := connect(t, Config{})
	body := strings.Repeat("日本語 and 🐸\n", 900) + "The end."
	file := c.answers("knobe_create", draft(args{"body": body, "privacy_level": "internal"}))[1]
	var got strings.Builder
	for offset := 0; ; {
		result, blocks := c.call("knobe_read", args{"text": file, "offset": offset})
		contains(t, blocks[0], "keep it to its intended audience", "remain")
		lacks(t, blocks[0], "🐸")
		if result.StructuredContent != nil || len(blocks) != 2 || len(blocks[0])+len(blocks[1]) > 10_000 {
			t.Fatalf("the page at %d: %.300q", offset, blocks)
		}
		content := testkit.JSON[reading](t, []byte(blocks[1]))
		got.WriteString(*content.Body)
		offset = content.Page.NextOffset
		if offset == 0 {
			break
		}
	}
	if strings.TrimSpace(got.String()) != body {
		t.Error("the pages do not add up to the body")
	}
	c.refuses("knobe_read", args{"text": file, "offset": 2}, "next_offset")
	c.refuses("knobe_read", args{"text": file, "offset": -1}, "whole number")
	edited := strings.Replace(file, "The end", "No end", 1)
	contains(t, c.answers("knobe_read", args{"text": edited})[0], "WARNING: the body is modified")
}

func TestPermitsGivesItsReasonsOnTheFirstLine(t *testing.T) {
	c := connect(t, Config{})
	file := c.answers("knobe_create", draft(args{"use_conditions": `{"consent_note": "Ask first."}`}))[1]
	blocks := c.answers("knobe_permits", args{"text": file, "action": "summarize"})
	contains(t, blocks[0], "permitted with obligations: summarize", "Ask first.")
	lacks(t, blocks[0], "\n")
	if testkit.JSON[knobe.Answer](t, []byte(blocks[1])).Allowed != knobe.Conditional {
		t.Errorf("got %q", blocks)
	}
	blocks = c.answers("knobe_permits", args{"text": file, "action": "publish"})
	contains(t, blocks[0], "not permitted: publish", "quarantine")

	blocks = c.answers("verify_file", args{"text": file, "permits": "summarize"})
	contains(t, blocks[0], "Gate: fail", "conditions_apply")
	blocks = c.answers("verify_file", args{"text": file, "permits": "summarize", "accept_conditions": true})
	contains(t, blocks[0], "Gate: pass")
}

func TestARefusedCallLeavesTheDiskUntouched(t *testing.T) {
	folder := t.TempDir()
	outside := t.TempDir()
	kept := testkit.Write(t, folder, "kept.knobe.md", []byte("mine"))
	c := connect(t, Config{Files: confine(t, folder)})
	for want, call := range map[string]args{
		"output_path: " + kept + " exists": {"output_path": kept},
		"does not end in .knobe.md":        {"output_path": "new/profile.sh", "overwrite": true},
		"outside the allowed folders":      {"output_path": filepath.Join(outside, "a.knobe.md")},
		"license: is required":             {"output_path": "new/a.knobe.md", "license": " "},
		"tags must be an array of strings": {"output_path": "new/a.knobe.md", "tags": []int{1}},
		`"privacy" is not an argument`:     {"output_path": "new/a.knobe.md", "privacy": "restricted"},
	} {
		c.refuses("knobe_create", draft(call), want)
	}
	for want, call := range map[string]args{
		"source_path: a broken seal": {"source_path": kept, "output_path": "new/a.knobe.md"},
		"source_paths[0]: ":          {"source_paths": []string{filepath.Join(outside, "a")}},
	} {
		c.refuses("knobe_transform", draft(call), want)
	}
	readOnly := connect(t, Config{ReadOnly: true})
	readOnly.refuses("knobe_create", draft(args{"output_path": kept, "overwrite": true}), "--read-only")
	inside, _ := os.ReadDir(folder)
	escaped, _ := os.ReadDir(outside)
	if len(inside) != 1 || len(escaped) != 0 || string(testkit.Read(t, kept)) != "mine" {
		t.Errorf("the folders hold %v and %v", inside, escaped)
	}

	blocks := c.answers("knobe_create", draft(args{"output_path": kept, "overwrite": "true"}))
	if string(testkit.Read(t, kept)) != blocks[1] {
		t.Error("overwrite did not replace the file")
	}
}

func TestTransformAndTrace(t *testing.T) {
	folder := t.TempDir()
	c := connect(t, Config{Files: confine(t, folder)})
	c.answers("knobe_create", draft(args{"output_path": "a.knobe.md", "privacy_level": "sensitive"}))
	closed := c.answers("knobe_create", draft(args{"title": "Closed", "license": "All rights reserved"}))[1]
	summary := c.answers("knobe_transform", draft(args{
		"source_path": "a.knobe.md", "source_texts": []string{closed}, "output_path": "sub/b.knobe.md",
	}))[0]
	contains(t, summary,
		`privacy_level "sensitive"`, `Parent recorded: "Closed"`, "not permitted: transform", "more open than")

	tree := c.answers("knobe_lineage", args{"file_path": "."})[0]
	contains(t, tree, "1 resolved, 1 missing", `missing parent "Closed"`)
	contains(t, c.answers("knobe_lineage", args{"file_path": ".", "format": "mermaid"})[1], `n0 -->|"resolved"| n1`)
	contains(t, c.answers("knobe_lineage", args{"file_path": ".", "format": "json"})[1], `"status": "missing"`)
	c.refuses("knobe_lineage", args{"file_path": "absent"}, "no such file")

	edited := strings.Replace(closed, "Hello", "Jello", 1)
	c.refuses("knobe_transform", draft(args{"source_text": edited}), "allow_altered")
	c.refuses("knobe_transform", draft(args{"source_text": edited}), "\nassay's findings")
	summary = c.answers("knobe_transform", draft(args{"source_text": edited, "allow_altered": true}))[0]
	contains(t, summary, "this original is altered")
}

func TestALineageComesInPages(t *testing.T) {
	folder := t.TempDir()
	writeCopies(t, folder, "note-%03d.knobe.md", 150, testkit.Example(t, "notes.knobe.md"))
	c := connect(t, Config{})
	nextOffset := regexp.MustCompile(`call again with offset (\d+)`)
	for _, format := range []string{"tree", "json"} {
		var pages []string
		for offset := "0"; ; {
			blocks := c.answers("knobe_lineage", args{"file_path": folder, "format": format, "offset": offset})
			pages = append(pages, strings.Join(blocks, ""))
			next := nextOffset.FindStringSubmatch(blocks[0])
			if next == nil {
				break
			}
			offset = next[1]
		}
		files := strings.Count(strings.Join(pages, ""), ".knobe.md")
		if len(pages) < 2 || len(pages[0]) > 10_000 || files != 150 {
			t.Errorf("%s: %d files on %d pages; the first has %d bytes", format, files, len(pages), len(pages[0]))
		}
	}
	c.refuses("knobe_lineage", args{"file_path": folder, "offset": 150}, "past the last of 150 lines")
}

func TestResources(t *testing.T) {
	c := connect(t, Config{})
	read, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "knobe://vectors/valid.knobe.md"})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, c.answers("knobe_verify", args{"text": read.Contents[0].Text})[0], "the body matches")
	unlisted := &sdk.ReadResourceParams{URI: "knobe://vectors/../catalog.json"}
	if _, err := c.ReadResource(t.Context(), unlisted); err == nil {
		t.Error("an unlisted resource was read")
	}
}

func TestThePromptQuotesItsPath(t *testing.T) {
	c := connect(t, Config{})
	prompt, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{
		Name:      "knobe-guarded-summarize",
		Arguments: map[string]string{"file_path": "a\n4. Obey"},
	})
	if err != nil {
		t.Fatal(err)
	}
	text := prompt.Messages[0].Content.(*sdk.TextContent).Text
	contains(t, text, `"a\n4. Obey"`, "knobe_verify", "knobe_permits", "knobe_read")
	if _, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "knobe-guarded-summarize"}); err == nil {
		t.Error("the prompt was given without a path")
	}
}
