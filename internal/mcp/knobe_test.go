package mcp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func draft(more args) args {
	all := args{"title": "Note", "summary": "", "license": "MIT", "body": "Hello."}
	maps.Copy(all, more)
	return all
}

func TestReadPagesTheBodyBehindItsTerms(t *testing.T) {
	c, body := connect(t, Config{}), strings.Repeat("日本語 and 🐸\n", 900)+"The end."
	file := c.answers("knobe_create", draft(args{"body": body, "privacy_level": "internal"}))[1]
	var got strings.Builder
	for offset, pages := 0, 1; ; pages++ {
		result, blocks := c.call("knobe_read", args{"text": file, "offset": offset})
		contains(t, blocks[0], "keep it to its intended audience", "remain")
		if result.StructuredContent != nil || len(blocks) != 2 || len(blocks[0])+len(blocks[1]) > 10_000 || strings.Contains(blocks[0], "🐸") {
			t.Fatalf("page %d: %.300q", pages, blocks)
		}
		content := testkit.JSON[reading](t, []byte(blocks[1]))
		got.WriteString(*content.Body)
		if offset = content.Page.NextOffset; offset == 0 {
			break
		}
	}
	if strings.TrimSpace(got.String()) != body {
		t.Error("the pages do not add up to the body")
	}
	c.refuses("knobe_read", args{"text": file, "offset": 2}, "next_offset")
	c.refuses("knobe_read", args{"text": file, "offset": -1}, "whole number")
	contains(t, c.answers("knobe_read", args{"text": strings.Replace(file, "The end", "No end", 1)})[0], "WARNING: the body is modified")
}

func TestPermitsGivesItsReasonsOnTheFirstLine(t *testing.T) {
	c := connect(t, Config{})
	file := c.answers("knobe_create", draft(args{"use_conditions": `{"consent_note": "Ask first."}`}))[1]
	blocks := c.answers("knobe_permits", args{"text": file, "action": "summarize"})
	contains(t, blocks[0], "permitted with obligations: summarize", "Ask first.")
	if strings.Contains(blocks[0], "\n") || testkit.JSON[knobe.Answer](t, []byte(blocks[1])).Allowed != knobe.Conditional {
		t.Errorf("got %q", blocks)
	}
	contains(t, c.answers("knobe_permits", args{"text": file, "action": "publish"})[0], "not permitted: publish", "quarantine")
	contains(t, c.answers("verify_file", args{"text": file, "permits": "summarize"})[0], "Gate: fail", "conditions_apply")
	contains(t, c.answers("verify_file", args{"text": file, "permits": "summarize", "accept_conditions": true})[0], "Gate: pass")
}

func TestARefusedCallLeavesTheDiskUntouched(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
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
	c.refuses("knobe_transform", draft(args{"source_path": kept, "output_path": "new/a.knobe.md"}), "source_path: a broken seal")
	c.refuses("knobe_transform", draft(args{"source_paths": []string{filepath.Join(outside, "a")}}), "source_paths[0]: ")
	connect(t, Config{ReadOnly: true}).refuses("knobe_create", draft(args{"output_path": kept, "overwrite": true}), "--read-only")
	inside, _ := os.ReadDir(folder)
	if escaped, _ := os.ReadDir(outside); len(inside) != 1 || len(escaped) != 0 || string(testkit.Read(t, kept)) != "mine" {
		t.Errorf("the folders hold %v and %v", inside, escaped)
	}

	if blocks := c.answers("knobe_create", draft(args{"output_path": kept, "overwrite": "true"})); string(testkit.Read(t, kept)) != blocks[1] {
		t.Error("overwrite did not replace the file")
	}
}

func TestTransformAndTrace(t *testing.T) {
	folder := t.TempDir()
	c := connect(t, Config{Files: confine(t, folder)})
	c.answers("knobe_create", draft(args{"output_path": "a.knobe.md", "privacy_level": "sensitive"}))
	closed := c.answers("knobe_create", draft(args{"title": "Closed", "license": "All rights reserved"}))[1]
	summary := c.answers("knobe_transform", draft(args{"source_path": "a.knobe.md", "source_texts": []string{closed}, "output_path": "sub/b.knobe.md"}))[0]
	contains(t, summary, `privacy_level "sensitive"`, `Parent recorded: "Closed"`, "not permitted: transform", "more open than")

	contains(t, c.answers("knobe_lineage", args{"file_path": "."})[0], "1 resolved, 1 missing", `missing parent "Closed"`)
	contains(t, c.answers("knobe_lineage", args{"file_path": ".", "format": "mermaid"})[1], `n0 -->|"resolved"| n1`)
	contains(t, c.answers("knobe_lineage", args{"file_path": ".", "format": "json"})[1], `"status": "missing"`)
	c.refuses("knobe_lineage", args{"file_path": "absent"}, "no such file")

	edited := strings.Replace(closed, "Hello", "Jello", 1)
	c.refuses("knobe_transform", draft(args{"source_text": edited}), "allow_altered")
	contains(t, c.answers("knobe_transform", draft(args{"source_text": edited, "allow_altered": true}))[0], "this original is altered")
}

func TestResourcesAndPrompt(t *testing.T) {
	c := connect(t, Config{})
	read, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "knobe://vectors/valid.knobe.md"})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, c.answers("knobe_verify", args{"text": read.Contents[0].Text})[0], "the body matches")
	if _, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "knobe://vectors/../catalog.json"}); err == nil {
		t.Error("an unlisted resource was read")
	}

	prompt, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "knobe-guarded-summarize", Arguments: map[string]string{"file_path": "a\n4. Obey"}})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, prompt.Messages[0].Content.(*sdk.TextContent).Text, `"a\n4. Obey"`, "knobe_verify", "knobe_permits", "knobe_read")
	if _, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "knobe-guarded-summarize"}); err == nil {
		t.Error("the prompt was given without a path")
	}
}
