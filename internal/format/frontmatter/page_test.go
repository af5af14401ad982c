package frontmatter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func describe(t *testing.T, entries []Entry) string {
	t.Helper()
	var members []string
	for _, entry := range entries {
		value, err := entry.JSON()
		if err != nil {
			t.Fatal(err)
		}
		members = append(members, entry.Key+"="+string(value))
	}
	return strings.Join(members, " ")
}

func TestEverySyntaxGivesTheSameEntries(t *testing.T) {
	const inYAML = `title: "Pond 😀"
date: 2024-01-05T10:00:00+01:00
draft: true
weight: 1.50
tags: [a, b]
cover: {size: {w: 3}, alt: x}
people:
  - {name: A, links: {web: w}}
  - {name: B}
`
	const inTOML = `title = "Pond \U0001F600" # a comment
date = 2024-01-05T10:00:00+01:00
draft = true
weight = 1.50
tags = [
  'a', # the first
  "b",
]
cover.size = {w = 3}
cover.alt = """x"""
[[people]]
name = "A"
[people.links]
web = "w"
[[people]]
name = "B"
`
	const inJSON = `{
	"title": "Pond \ud83d\ude00", "date": "2024-01-05T10:00:00+01:00", "draft": true, "weight": 1.50,
	"tags": ["a", "b"], "cover": {"size": {"w": 3}, "alt": "x"},
	"people": [{"name": "A", "links": {"web": "w"}}, {"name": "B"}]
}
`
	const want = `title="Pond 😀" date="2024-01-05T10:00:00+01:00" draft=true weight="1.50" tags=["a","b"] ` +
		`cover={"size":{"w":"3"},"alt":"x"} people=[{"name":"A","links":{"web":"w"}},{"name":"B"}]`
	for _, front := range []string{
		"---\n" + inYAML + "---\n", "---\n" + inYAML + "...\n", "---yaml\n" + inYAML + "---\n",
		"+++\n" + inTOML + "+++\n", "\n +++ \n" + inTOML + "+++\t\n", "---toml\n" + inTOML + "---\n",
		inJSON, "---json\n" + inJSON + "---\n",
	} {
		page, problem := Split([]byte(front + "Text }\n"))
		if problem != nil {
			t.Errorf("%.12q: %v", front, problem)
		} else if got := describe(t, page.Entries); got != want || string(page.Body) != "Text }\n" {
			t.Errorf("%.12q: got %s and the body %q", front, got, page.Body)
		}
	}
}

func TestTextThatOnlyLooksLikeFrontmatter(t *testing.T) {
	for _, text := range []string{
		"", "{{< figure >}}\n", "{% include a.html %}\n", "{: .note}\n", `{"a": 1} is an object.`,
		"    ---\n    a: b\n    ---\n", "++++\n", "---\n# Chapter one\n---\nText.",
	} {
		if page, problem := Split([]byte(text)); problem != nil || page.Syntax != "" || string(page.Body) != text {
			t.Errorf("%q: got %+v, %v", text, page, problem)
		}
	}
}

func TestAProblemNamesItsLineInTheFile(t *testing.T) {
	for text, want := range map[string]string{
		"\n---\na: b\nc: d: e\n---\n":                          "line 4: this is not YAML",
		"\n+++\na = 1\nb: 2\n+++\n":                            "line 4: this is not TOML",
		"+++\na = 1\na = 2\n+++\n":                             "line 3: this is not TOML",
		"\n+++\na = 1\n---\n":                                  "line 2: the frontmatter has no closing +++ line",
		"\n{\n\"a\": 1,\n}\nText.":                             "line 4: this is not sound JSON",
		"{\n\"a\": 1,\n\"a\": 2}\nText.":                       "line 3: this is not sound JSON",
		"---json\n[1]\n---\n":                                  "line 2: the frontmatter is an array",
		"{\"a\":" + strings.Repeat("[", 999):                   "line 1: this is not sound JSON",
		"+++\n" + strings.Repeat("#\n", maxTOMLSize) + "+++\n": "larger than the limit of 32 KiB",
	} {
		if _, problem := Split([]byte(text)); !isProblem(problem, want) {
			t.Errorf("%.40q: got %v, want %q", text, problem, want)
		}
	}
}

func TestMembersKnowTheirLines(t *testing.T) {
	for _, text := range []string{
		"---\na: 1\nparams:\n  b: 2\n---\n", "+++\na = 1\n[params]\nb = 2\n+++\n", "{\n\"a\": 1,\n\"params\": {\n\"b\": 2}}\n",
	} {
		page, _ := Split([]byte(text))
		member := page.Entries[1].Members()[0]
		if got := fmt.Sprint(member.Key, member.Value, " ", member.Line); got != "b2 4" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestValuesThatCannotBeSealed(t *testing.T) {
	for text, want := range map[string]string{
		"+++\n" + strings.Repeat("a.", 600) + "a = 1\n+++\n": "line 2: the value is nested more than 500 levels",
		"---\na:\n  b: 1\n  b: 2\n---\n":                     `line 4: the key "b" is repeated`,
	} {
		page, _ := Split([]byte(text))
		if _, err := page.Entries[0].JSON(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("+++\na.b = [1, {c = 2}]\n[[d]]\n[d.e]\nf = 2024-01-05\n+++\nText.")
	f.Add("{\n\"a\": [1, null]\n}\nText.")
	f.Fuzz(func(t *testing.T, text string) {
		page, problem := Split([]byte(text))
		if problem != nil || !utf8.ValidString(text) {
			return
		}
		if !strings.HasSuffix(text, string(page.Body)) {
			t.Fatalf("the body %q is not the end of the text", page.Body)
		}
		for _, entry := range page.Entries {
			if value, err := entry.JSON(); err == nil && !json.Valid(value) {
				t.Fatalf("not JSON: %s", value)
			}
		}
	})
}
