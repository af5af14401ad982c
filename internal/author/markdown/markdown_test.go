package markdown

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// An example is a note, with a part of the payload that it must give, and of its only warning if it has one.
type example struct{ text, sealed, warning string }

func withYAML(front string) string { return "---\n" + front + "\n---\nText." }
func withTOML(front string) string { return "+++\n" + front + "\n+++\nText." }

// payloadOf seals a note as it stands.
func payloadOf(t *testing.T, note *Note) string {
	t.Helper()
	sources := []json.RawMessage{}
	for _, source := range note.Sources {
		sources = append(sources, source.JSON("author"))
	}
	draft := note.Draft
	draft.Sources = strictjson.Marshal(sources, strictjson.Compact)
	draft.ExtraFields = strictjson.Marshal(note.Extra, strictjson.Compact)
	if draft.License == "" {
		draft.License = "MIT"
	}
	file, err := knobe.Create(draft)
	if err != nil {
		t.Fatal(err)
	}
	return string(file.Metadata())
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		note, err := Read([]byte(e.text), Options{})
		if err != nil {
			t.Errorf("%q: %v", e.text, err)
			continue
		}
		if payload := payloadOf(t, note); !strings.Contains(payload, e.sealed) {
			t.Errorf("%q: %s is not in %s", e.text, e.sealed, payload)
		}
		warnings := strings.Join(note.Warnings, "\n")
		if len(note.Warnings) > 1 || (warnings == "") != (e.warning == "") || !strings.Contains(warnings, e.warning) {
			t.Errorf("%q: got the warnings %q, want %q", e.text, warnings, e.warning)
		}
	}
}

const (
	isInternal = `"privacy_level":"internal","quarantine_status"`
	isPublic   = `"privacy_level":"public","quarantine_status"`
	byAnn      = `"attribution":{"sources":[{"author":"Ann Example","contribution":"author"}]}`
	byNobody   = `"attribution":{"sources":[{"author":"Anonymous","contribution":"author"}]}`
)

func TestKeysInAnySpelling(t *testing.T) {
	check(t, []example{
		{withYAML("privacyLevel: internal"), isInternal, ""},
		{withYAML("useConditions: {license: Ask}"), `"use_conditions":{"license":"Ask"}`, ""},
		{withYAML("Ext-No-Training:"), `"ext-No-Training":null`, ""},
		{withYAML("description: D"), `"summary":"D"`, ""},
		{withYAML("room: 010"), `"room":"010"`, ""},
		{withYAML("language:\n- en"), `"language":"en"`, ""},
		{withYAML("license: [cc-by-4.0]"), `"license":"cc-by-4.0"`, ""},
		{withYAML("privacy: [internal]\nsummary: []"), isInternal, ""},
	})
}

func TestPagesOfSiteGenerators(t *testing.T) {
	const hugo = "title = 'Pond survey'\nauthor = 'Ann Example'\nprivacy_level = 'internal'"
	check(t, []example{
		{withTOML(hugo), isInternal, ""},
		{withTOML(hugo), byAnn, ""},
		{"{\n  \"title\": \"T\",\n  \"privacy_level\": \"internal\"\n}\n\nText.", isInternal, ""},
		{`{"title": "Only frontmatter"}`, `"title":"Only frontmatter"`, ""},
		{`{"rows": [1]}`, `"body_hash"`, ""},
		{withTOML("[params]\nprivacy_level = 'internal'"), isInternal, ""},
		{withTOML("[params.author]\nname = 'Ann Example'"), byAnn, ""},
		{withYAML("license:\nparams:\n  license: ISC"), `"license":"ISC","params":{"license":"ISC"}`, ""},
		{withTOML("[extra]\next-no-training = true"), `"ext-no-training":true,"extra"`, ""},
		{withTOML("[taxonomies]\ntags = ['a']"), `"tags":["a"],"taxonomies"`, ""},
		{withTOML("[params]\ntitle = 'A banner'"), `"title":""`, ""},
		{withTOML("[cover]\nlicense = 'CC0'"), `"license":"MIT"`, ""},
		{withTOML("license = 'MIT'\n[params]\nlicense = 'ISC'"), `"license":"MIT"`, "line 4: license inside params differs"},
		{withTOML("[cover]\nalt = 'x'\nprivacy_level = 'internal'"), isPublic, "line 4: privacy_level is inside cover"},
	})
}

func TestMetadataThatIsNotRead(t *testing.T) {
	check(t, []example{
		{"% Pond survey\n% Ann Example\n\nText.", byNobody, "line 1:"},
		{"\nTitle: Pond survey\nAuthor: Ann Example\n\nText.", byNobody, "line 2:"},
		{"<!-- c -->\n---\nprivacy_level: internal\n---\n", isPublic, "line 3:"},
		{"\n" + withYAML("title: T") + "\n\n---\nprivacy_level: internal\n...\n", isPublic, "line 8:"},
		{"# How to\n\n```yaml\nprivacy_level: internal\n```\nAuthor: Ann", isPublic, ""},
	})
}

func TestAPageMarkedAsPrivateByAnotherKeyWarns(t *testing.T) {
	check(t, []example{
		{withYAML("private: true"), `"privacy_level":"public","private":true`, "line 2: private marks the page as not public"},
		{withYAML("public: false"), `"privacy_level":"public"`, "line 2: public marks"},
		{withYAML("Visibility: Internal"), isPublic, "line 2: Visibility marks"},
		{withTOML("[params]\nconfidential = true"), isPublic, "line 3: confidential marks"},
		{withYAML("private: false\nvisibility: public"), `"privacy_level":"public"`, ""},
		{withYAML("private: true\nprivacy_level: internal"), `"privacy_level":"internal"`, ""},
	})
}

func TestATermUnderAKeyThatDoesNotSetItWarns(t *testing.T) {
	const isMIT = `"license":"MIT"` // the default of these tests
	check(t, []example{
		{withYAML("tags: [frogs, private]"), isMIT, "line 2: tags marks the page as not public"},
		{withYAML("tags: [private-law, internal]"), isMIT, ""},

		{withYAML("rights: For members only"), isMIT, "line 2: rights states the page's rights"},
		{withYAML("copyright: 2024 Ann. All rights reserved."), isMIT, "line 2: copyright states"},
		{withTOML("[params]\nlicenseLink = 'https://example.org/terms'"), isMIT, "line 3: licenseLink states"},
		{"# Pond\n\nLicence: CC BY-NC 4.0\n", isMIT, `line 3: "Licence: CC BY-NC 4.0" looks like metadata`},
		{withYAML("copyright: 2024 Ann\nrights:"), isMIT, ""},
		{withYAML("license: CC0\nrights: None reserved") + "\nLicense: CC0", `"license":"CC0"`, ""},

		{withYAML("robots: noindex, noai"), isMIT, "line 2: robots seems to forbid training"},
		{withYAML("allowAITraining: false"), isMIT, "line 2: allowAITraining seems"},
		{withYAML("tdm-reservation: 1"), isMIT, "line 2: tdm-reservation seems"},
		{withYAML("robots: noindex\nallow_ai: true"), isMIT, ""},
		{withYAML("robots: noai\nnoai: true # as above"), `"noai":true`, ""},

		{withYAML("cascade:\n  params:\n    noai: true"), isMIT, "line 4: noai is inside cascade"},
		{withYAML("cascade:\n  license: CC BY-NC"), isMIT, "line 3: license is inside cascade"},
		{withYAML("cascade:\n  - privacy_level: internal"), isMIT, "line 3: privacy_level is inside cascade"},
		{withTOML("[[menu.main]]\nweight = 1\nnoai = true"), isMIT, "noai is inside menu"},
		{withTOML("[[menu.main]]\nweight = 1"), isMIT, ""},
	})
}

func TestAuthors(t *testing.T) {
	const ann = `"author":"Ann Example","contribution":"author"`
	check(t, []example{
		{withYAML("author: [Ann Example]"), byAnn, ""},
		{withYAML("author: [[Ann Example]]"), byAnn, ""},
		{withYAML("authors:\n  - Ann Example\n  -"), byAnn, ""},
		{withYAML("author: {name: Ann Example}"), byAnn, ""},
		{withYAML("author:\n  - name: Ann Example\n    affiliation: Uni"), `[{"affiliation":"Uni",` + ann + `}]`, ""},
		{withYAML("author:\n  - name: {given: Ann, family: Example}"), ann, ""},
		{withYAML("author:\n  - name: {literal: Ann Example}"), ann, ""},
		{withYAML("authors:\n  - family-names: Example\n    given-names: Ann"), ann, ""},
		{withYAML("author:\n  - Ann Example: {institute: uni}"), ann, ""},
		{withYAML("author: [{name: A, contribution: editor}, B]"), `"editor"},{"author":"B","contribution":"author"}`, ""},
		{withYAML("author: {author: AI, rights_bearing: false}"), `[{"author":"AI","rights_bearing":false}]`, ""},
		{withYAML("author: {twitter: ann}"), `[{"twitter":"ann"}]`, "has no name"},
		{withYAML("author: false"), byNobody, "not a name"},
		{withYAML("author: []"), byNobody, ""},
	})
}

func TestACitedWorkIsNotAnAuthor(t *testing.T) {
	for _, cited := range []string{
		"https://example.org/guide", "www.example.org", "example.org/guide", "doi:10.1000/1", "10.1000/1",
		"arXiv:2401.00001", "ISBN 978-3-16", "[[Frog guide]]", "[Guide](guide)", "Frog guide.pdf", "@smith2020",
		"Smith, Frogs, https://example.org",
	} {
		text := withYAML(fmt.Sprintf("author: Ann Example\nsources: [%q]", cited))
		check(t, []example{{text, byAnn, ""}, {text, fmt.Sprintf(`"sources":[%q],"spec_version"`, cited), ""}})
	}
	check(t, []example{
		{withYAML("sources: https://example.org"), byNobody, ""},
		{withYAML("sources: [Ann Example]"), byAnn, "is sealed as an author"},
		{withYAML("sources: [J.R. Example]"), `"author":"J.R. Example"`, "is sealed as an author"},
		{withYAML("author: A\nsources: [{title: B}]"), `[{"author":"A","contribution":"author"},{"title":"B"}]`, ""},
	})
}

func TestDates(t *testing.T) {
	const fifth = `"created_date":"2024-01-05"`
	for _, front := range []string{
		"date: 2024-01-05", "date: 2024-01-05 10:00:00 +0100", "date: 2024-01-05 23:30 -0800", "date: 2024-1-5",
		"date: 2024-01-05T00:10:00+09:00", "date: January 5, 2024", "date: 5 Jan 2024", "date: 2024/01/05",
		"Date: [2024-01-05]", "created: 2024-01-05T10:00", "publishDate: 2024-01-05",
		"created_date: 2024-01-05 10:00", "date: 2020-02-02\ncreated_date: 2024-01-05",
	} {
		check(t, []example{{withYAML(front), fifth, ""}})
	}
	check(t, []example{
		{withTOML("date = 2024-01-05T10:00:00Z"), fifth, ""},
		{withYAML("date: 01/05/2024"), `"date":"01/05/2024"`, "so the seal is dated today"},
		{withYAML("date: 2024-02-30"), `"date":"2024-02-30"`, "so the seal is dated today"},
		{withYAML("date: today"), `"date":"today"`, ""},
	})
}

func TestAJekyllPostIsDatedByItsName(t *testing.T) {
	for _, test := range []struct{ path, text, want string }{
		{"_posts/2024-01-05-pond.md", withYAML("title: T"), `"2024-01-05"`},
		{"_posts/2024-01-05-pond.md", withYAML("date: 2023-03-03"), `"2023-03-03"`},
		{"2024-01-05-pond.md", "No frontmatter, so no post.", ""},
		{"2024-13-05-pond.md", withYAML("title: T"), ""},
	} {
		note, err := Read([]byte(test.text), Options{Path: test.path})
		if err != nil || string(note.Extra["created_date"]) != test.want {
			t.Errorf("%s with %q: got %+v, %v", test.path, test.text, note, err)
		}
	}
}

func TestTagsAndComments(t *testing.T) {
	const noTags = `"summary":"","title"`
	check(t, []example{
		{withYAML("tags: a, b"), `"tags":["a","b"]`, ""},
		{withYAML("tags: {a: b}"), `"tags":{"a":"b"}`, ""},
		{withYAML(`tags: ["#a", 2024] # the year too`), `"tags":["#a","2024"]`, ""},
		{withYAML("tags:\n  - a\n  #- old\n#draft: true"), `"tags":["a"]`, ""},
		{withYAML("tags: a b"), `"tags":["a b"]`, "sealed as one tag"},
		{withYAML("tags: #a #b"), noTags, `line 2: the tags "#a #b" are not sealed`},
		{withYAML("tags: a #b"), `"tags":["a"]`, `"#b" are not sealed`},
		{"\n\n" + withYAML("tags:\n- #a\n- b\n- #c/d\nx: y"), `"tags":["b"]`, `line 4: the tags "#a #c/d"`},
		{withYAML("tags:\n  #a"), noTags, `"#a" are not sealed`},
		{withYAML("tags:\n#a\n#b #c\nx: y"), noTags, `"#a #b #c" are not sealed`},
		{withYAML("tags: [a]\n# For the theme\nx: y"), `"tags":["a"]`, ""},
		{withYAML("title: Issue #3 notes"), `"title":"Issue"`, `title is sealed as "Issue"`},
		{withYAML("title: #1 hit"), `"title":""`, "title has no value"},
		{withYAML("title: # to come"), `"title":""`, ""},
	})
}

func TestRefusalsNameTheLine(t *testing.T) {
	aliases := "x: &x " + strings.Repeat("a", 40_000)
	for i := range 2000 {
		aliases += fmt.Sprintf("\nk%d: *x", i)
	}
	for text, want := range map[string]string{
		withYAML("author: A\nauthors: [B]"):             "line 3: authors must be given only once",
		withYAML("privacy: [a, b]"):                     "line 2: privacy must be one value",
		withTOML("[extra]\nlicense = ['a', 'b']"):       "line 3: license must be one value",
		withYAML("created_date: 01/05/2024"):            "line 2: created_date must be a date",
		withYAML("attribution: Photo by A"):             "write author: instead",
		withYAML("use_conditions: {<<: {license: }}"):   "line 2: an alias or a merge",
		withYAML("tags: [#a, #b]"):                      "a colon or a #",
		withYAML(aliases):                               "aliases repeat",
		withYAML("a: b") + "\n" + envelope.Begin + "\n": "line 5 is a BEGIN marker",
		"---\ntitle: T\n":                               "line 1: the frontmatter has no closing --- line",
		"Café\n\xFF":                                    "line 2: the text mixes UTF-8",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81":       "binary data",
	} {
		if _, err := Read([]byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFaultInAnOverriddenFieldDoesNotMatter(t *testing.T) {
	options := Options{Overridden: func(field string) bool { return field == "language" || field == "tags" }}
	note, err := Read([]byte(withYAML("lang: [en, de]\ntags: #a")), options)
	if err != nil || len(note.Warnings) > 0 {
		t.Errorf("got %+v, %v", note, err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, test := range []struct{ data, encoding, body, guess string }{
		{"\uFEFF\r\n--- \r\ntitle: T\r\n---\r\n\r\n  Café\r\n", "", "  Café\n", ""},
		{"+++\rtitle = 'T'\r+++\rCafé", "", "Café", ""},
		{"---\n# Chapter one\n---\nCafé", "", "---\n# Chapter one\n---\nCafé", ""},
		{"\xFF\xFEC\x00a\x00f\x00\xE9\x00", "", "Café", ""},
		{"C\x00a\x00f\x00\xE9\x00", "", "Café", "utf-16le"},
		{"Caf\xE9", "", "Café", "windows-1252"},
		{"Caf\x8E", "macintosh", "Café", ""},
	} {
		var guessed string
		decoding := charset.Options{OnGuess: func(guess charset.Guess) { guessed = guess.Encoding }}
		decoding.Encoding, _ = charset.Named(test.encoding) // no name gives the zero Encoding
		note, err := Read([]byte(test.data), Options{Decoding: decoding})
		if err != nil || note.Draft.Body != test.body || guessed != test.guess {
			t.Errorf("%q: got %+v and the guess %q, %v", test.data, note, guessed, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(withYAML("tags:\n- #a\nauthor: [{name: {given: A}}]\nparams: {tags: b}\ndate: 2024-01-05"))
	f.Add(withTOML("sources = ['a.org']\n[extra]\nlicense = 'MIT'"))
	f.Fuzz(func(t *testing.T, text string) {
		note, err := Read([]byte(text), Options{})
		if err != nil {
			return
		}
		for name, value := range note.Extra {
			if !json.Valid(value) {
				t.Fatalf("%s is not JSON: %s", name, value)
			}
		}
		for _, source := range note.Sources {
			if !json.Valid(source.JSON("author")) {
				t.Fatalf("a source is not JSON: %+v", source)
			}
		}
	})
}
