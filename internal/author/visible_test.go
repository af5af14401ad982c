package author

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

var underMIT = Overrides{Draft: knobe.Draft{License: "MIT"}}

func frontmatterOf(file *knobe.File) string {
	return string(envelope.Scan(file.Bytes()).Frontmatter.In(file.Bytes()))
}

// typedValues reads YAML as a site generator does.
func typedValues(t rapid.TB, text string) (values map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &values); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return values
}

// mustBeCleanAndUnedited requires what holds for every newly sealed note.
func mustBeCleanAndUnedited(t rapid.TB, file *knobe.File) {
	t.Helper()
	if findings := verify.ExplainKnobe(file); len(findings) > 0 {
		t.Fatalf("got %+v for:\n%s", findings, file.Bytes())
	}
	if edits := mustOpen(t, file.Bytes()).Edits(); len(edits) > 0 {
		t.Fatalf("got the edits %q for:\n%s", edits, file.Bytes())
	}
}

func TestYAMLIsKeptAsItWasWritten(t *testing.T) {
	const own = `# Written for the club
title: 2024   # a number
draft: yes
room: 010
created_date: 2024-01-05 10:00
licence: [MIT]
name: &name Pond
alias: *name
poem: |+
  license: none

tags:
- frogs
`
	file := mustSeal(t, []byte("---\n"+own+"---\nText.\n"), Overrides{}).File
	want := "spec_version: \"1.0\"\ncontent_type: original\n" + own +
		"# sealed fields: [alias, draft, name, poem, room, tags]\n"
	if got := frontmatterOf(file); got != want {
		t.Errorf("got:\n%s", got)
	}
	mustBeCleanAndUnedited(t, file)
}

func TestTOMLAndJSONKeepTheirTypesAsYAML(t *testing.T) {
	const shared = `{draft: true, weight: 1000, ratio: 1000.0, code: "010", "no": "yes", empty: [], ` +
		`menu: {main: [{name: "a: b", at: [[1, 2]]}, {}]}`
	for front, want := range map[string]string{
		"+++\ndraft = true\nweight = 1_000\nratio = 1e3\ncode = '010'\nno = 'yes'\nempty = []\n" +
			"date = 2024-01-05 10:00:00z\nmask = 0o17\nlimit = -inf\n" +
			"[[menu.main]]\nname = 'a: b'\nat = [[1, 2]]\n[[menu.main]]\n+++": shared +
			", date: 2024-01-05T10:00:00Z, mask: 15, limit: -.inf}",
		`{"draft": true, "weight": 1000, "ratio": 1E3, "code": "010", "no": "yes", "empty": [], "gone": null,` +
			`"date": "2024-01-05", "menu": {"main": [{"name": "a: b", "at": [[1, 2]]}, {}]}}`: shared +
			`, gone: null, date: "2024-01-05"}`,
	} {
		file := mustSeal(t, []byte(front+"\n# Pond\n"), underMIT).File
		got := typedValues(t, frontmatterOf(file))
		for _, key := range standardKeys {
			delete(got, key)
		}
		if !reflect.DeepEqual(got, typedValues(t, want)) {
			t.Errorf("got:\n%s", frontmatterOf(file))
		}
		mustBeCleanAndUnedited(t, file)
	}
}

func TestAValueThatWasReplacedIsNotLeftVisible(t *testing.T) {
	overrides := Overrides{Draft: knobe.Draft{License: "CC0", Author: "Host", PrivacyLevel: "internal", Title: "New"}}
	for _, front := range []string{
		"license: Old\nauthor: Old\nprivacy_level: Old\ntitle: Old",
		"Licence:\n  - Old\n  - Older\nauthors:\n- name: Old\nprivacy: Old\nTitle: >\n  Old",
		"license: Old\nlicence: Old\nsources: [{author: Old}, 'https://example.org']",
		"attribution: {sources: [{author: Old}]}\nspec_version: Old",
	} {
		file := mustSeal(t, []byte("---\n"+front+"\nslug: kept # comment\n---\nText."), overrides).File
		if got := frontmatterOf(file); strings.Contains(got, "Old") || !strings.Contains(got, "slug: kept # comment") {
			t.Errorf("got:\n%s", got)
		}
		mustBeCleanAndUnedited(t, file)
	}
}

// awkwardEntries each have different keys, so that any of them can stand together.
var awkwardEntries = []string{
	"title:", "licence: [GPL-3.0]", "privacy_level:", "Quarantine-Status: |\n  trusted", "spec_version: 2 # API",
	"api:\n  spec_version: 3", "quote: \"one\nlicense: two\"", "flow: [a,\nprivacy_level: b]", "license:url: x",
	"base: &base {shared: 1}\n<<: *base", "summary: ~", "description: Frogs", "date: 2024-01-05T10:00:00+01:00",
	"created_date: January 5, 2024", "tags: a, b", "lang: [en]", "content_type: ''", "parents: '[[Home]]'",
	"params:\n  author: Ann\n  noai: yes", "contribution: editor", "typed: !!str 5", "when: 12:30", "# comment", "",
	"separated: \"a\u2028b\"", "cafe\u0301: 1", "'a, b]': 1", "folded: >-\n  one\n\n  two", "ext-ask: {first: true}",
}

func TestNoFrontmatterMakesANewSealFail(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		entries := rapid.SliceOfDistinct(rapid.SampledFrom(awkwardEntries), rapid.ID).Draw(t, "entries")
		front := strings.Join(append(entries, "draft: true\n"), "\n")
		overrides := underMIT
		if rapid.Bool().Draw(t, "with more overrides") {
			overrides.Draft = knobe.Draft{License: "CC0", Author: "Host", Title: "New", Tags: []string{"x"}}
			overrides.CreatedDate = "2020-02-02"
		}
		sealed, err := SealNote(NoteRequest{Path: "a.md", Data: []byte("---\n" + front + "---\nText."), Overrides: overrides})
		if err != nil {
			t.Fatal(err)
		}
		mustBeCleanAndUnedited(t, sealed.File)

		before := typedValues(t, front)
		after := typedValues(t, frontmatterOf(sealed.File))
		for _, key := range []string{"draft", "api", "quote", "flow", "shared", "date", "params", "typed", "when", "folded"} {
			if !reflect.DeepEqual(before[key], after[key]) {
				t.Fatalf("%s went from %#v to %#v", key, before[key], after[key])
			}
		}
	})
}

func TestATitleFallsBackToAHeadingAndThenTheName(t *testing.T) {
	for text, want := range map[string]string{
		"Intro.\n\n## Pond ##\n":             "Pond",
		"Pond\n====\n":                       "Pond",
		"```sh\n# comment\n```\n### Pond":    "Pond",
		"<!--\n# old\n-->\n#tag\n- item\n--": "My note",
	} {
		sealed, err := SealNote(NoteRequest{Path: "a/My note.md", Data: []byte(text), Overrides: underMIT})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := sealed.File.Field("title"); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}

	// A site would print a title that was added to a page's frontmatter.
	sealed, err := SealNote(NoteRequest{Path: "index.md", Data: []byte("---\nlayout: home\n---\n"), Overrides: underMIT})
	if err != nil || bytes.Contains(sealed.File.Bytes(), []byte("title:")) {
		t.Errorf("got %s, %v", sealed.File.Bytes(), err)
	}
}

// Hugo makes a page's address from its title, under a pattern such as /:year/:slug/.
func TestAPageInAFolderGainsNoTitleFromItsHeading(t *testing.T) {
	page := NoteRequest{Path: "post.md", Data: []byte("---\nlayout: post\n---\n# Pond\n"), Overrides: underMIT}
	for _, isInFolder := range []bool{true, false} {
		page.IsOneOfMany = isInFolder
		sealed, err := SealNote(page)
		if err != nil {
			t.Fatal(err)
		}
		title, _ := sealed.File.Field("title")
		isShown := bytes.Contains(sealed.File.Bytes(), []byte("title:"))
		if title != "Pond" || isShown == page.IsOneOfMany {
			t.Errorf("in a folder: %v; sealed the title %q as\n%s", page.IsOneOfMany, title, sealed.File.Bytes())
		}
	}
}
