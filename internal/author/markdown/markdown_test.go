package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// sealed returns the notes, the body and the payload that a file gives, or the error.
func sealed(text string) string {
	m, err := Read([]byte(text), func(field string) bool { return field == "language" })
	if err != nil {
		return err.Error()
	}
	m.Draft.License, m.Draft.ExtraFields = "MIT", strictjson.Marshal(m.Extra, strictjson.Compact)
	file, err := knobe.Create(m.Draft)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %q %s", m.Notes, m.Draft.Body, file.Metadata())
}

func TestFrontmatterIsSealedRefusedOrRemarkedOn(t *testing.T) {
	aliases := "x: &x " + strings.Repeat("a", 40_000)
	for i := range 2000 {
		aliases += fmt.Sprintf("\nk%d: *x", i)
	}
	for front, want := range map[string]string{
		"privacyLevel: restricted":          `"privacy_level":"restricted"`,
		"useConditions: {license: Ask}":     `"use_conditions":{"license":"Ask"}`,
		"Ext-No-Training:":                  `"ext-No-Training":null`,
		"tags: a, b":                        `"tags":["a","b"]`,
		"tags: {a: b}":                      `"tags":{"a":"b"}`,
		"author: A\nsources: [{title: B}]":  `"sources":[{"author":"A","contribution":"author"},{"title":"B"}]`,
		"description: D\ndate: 2020-01-02":  `"created_date":"2020-01-02"`,
		"lang: [given by, a flag]":          `"title":""`,
		"title: Issue #3 notes":             `title is sealed as "Issue"`,
		"# Chapter one":                     `"---\n# Chapter one\n---\nText."`,
		"author: A\nauthors: [B]":           "line 3: authors must be given only once",
		"privacy: [a, b]":                   "line 2: privacy must be one value",
		"attribution: Photo by A":           "write author: instead",
		"use_conditions: {<<: {license: }}": "line 2: an alias or a merge",
		aliases:                             "aliases repeat",
	} {
		if got := sealed("---\n" + front + "\n---\nText."); !strings.Contains(got, want) {
			t.Errorf("%.50q: got %.400s, want %s", front, got, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF\r\n--- \r\nprivacy: internal\r\n---\r\nText.": `"privacy_level":"internal"`,
		"\xFF\xFEC\x00a\x00f\x00\xE9\x00":                     `[] "Café"`,
		"Caf\xE9":                                             `read as Windows-1252; check its accents] "Café"`,
		"Café\n\xFF":                                          "line 2: the byte 0xFF is not UTF-8",
		"---\ntitle: T\n":                                     "no closing --- line",
		"\x89PNG\x00":                                         "binary data",
	} {
		if got := sealed(text); !strings.Contains(got, want) {
			t.Errorf("%q: got %.400s, want %s", text, got, want)
		}
	}
}
