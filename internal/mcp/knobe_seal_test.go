package mcp

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestSealingWarnsOfALicenceThatGrantsNothing(t *testing.T) {
	c := connect(t, Config{})
	for license, want := range map[string]bool{"Pond Club terms": true, "Mozilla Public License 2.0": false} {
		summary := c.answers("knobe_create", draft(args{"license": license}))[0]
		if strings.Contains(summary, "is not recognised") != want {
			t.Errorf("%s: got %s", license, summary)
		}
	}
}

func TestSealingWarnsOfFrontmatterInTheBody(t *testing.T) {
	c := connect(t, Config{})
	const page = "---\r\nprivacy_level: internal\r\n---\r\nText."
	summary := c.answers("knobe_create", draft(args{"body": page}))[0]
	for _, want := range []string{"pass its fields as arguments", `"internal", is replaced by "public"`} {
		if !strings.Contains(summary, want) {
			t.Errorf("%q is not in %s", want, summary)
		}
	}
	summary = c.answers("knobe_create", draft(args{"body": "Text.\n\n---\n\nMore text."}))[0]
	if strings.Contains(summary, "frontmatter") {
		t.Errorf("got %s", summary)
	}
}

// takeAllMemory uses up the budget for large files, as other calls would.
func takeAllMemory(t *testing.T) (release func()) {
	path := testkit.Write(t, t.TempDir(), "sparse", nil)
	if err := os.Truncate(path, knobe.MaxSize); err != nil {
		t.Fatal(err)
	}
	release, err := scan.Reserve(t.Context(), safefile.FS{}, []string{path})
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func TestTransformWaitsForMemoryToReadALargeOriginal(t *testing.T) {
	large, err := knobe.Create(knobe.Draft{License: "MIT", Body: strings.Repeat("Some text.\n", 30_000)})
	if err != nil {
		t.Fatal(err)
	}
	path := testkit.Write(t, t.TempDir(), "large.knobe.md", large.Bytes())
	arguments := draft(args{"source_paths": []string{path, path}})
	c := connect(t, Config{})

	release := takeAllMemory(t)
	impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err = c.CallTool(impatient, &sdk.CallToolParams{Name: "knobe_transform", Arguments: arguments})
	release()
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the call did not wait: %v", err)
	}

	c.answers("knobe_transform", arguments)
	takeAllMemory(t)() // would wait for ever if either call had kept its share
}
