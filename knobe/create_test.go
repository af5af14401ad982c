package knobe_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestFilesEqualTheReferences(t *testing.T) {
	d := knobe.Draft{
		Title: "Note", Body: "Hello.", Summary: "A note.", License: "CC0 1.0", Author: "Example Author",
		ExtraFields: []byte(`{"created_date":"2026-01-02"}`),
	}
	note := mustCreate(t, d)
	d.Title = "Short note"
	d.Body = "Hi."
	short := mustDerive(t, d, note)
	for want, file := range map[string]*knobe.File{
		"b704b383a4f21d8a41df2d5e3b41c0cd2477a019fd507aeca12939158da73fd6": note,
		"db79990b8393cfd8f727b61fd3242caa7454efc9333382e664937bd6d7a56577": short,
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(file.Bytes())); got != want {
			t.Errorf("got %s, want %s:\n%s", got, want, file.Bytes())
		}
	}
}

func TestWhatIsSealed(t *testing.T) {
	d := knobe.Draft{
		Title:        "Two\r\n\nlines",
		License:      " MIT\r\n",
		Contribution: new("ignored without an author"),
		Tags:         []string{"cafe\u0301"},
		ExtraFields: []byte(`{"n": [1.0, 0.5, 1e16, 12345678901234567890], "summary": "over",
			"spec_version": "9", "body_hash": "x", "payload_hash": "y"}`),
	}
	metadata := string(mustCreate(t, d).Metadata())
	for _, want := range []string{
		`"license":"MIT"`, `"title":"Two lines"`, `"tags":["café"]`, `"summary":"over"`, `"spec_version":"1.0"`,
		`"n":["1","0.5","1e+16","12345678901234567890"]`, `"sources":[{"author":"Anonymous","contribution":"author"}]`,
	} {
		if !strings.Contains(metadata, want) {
			t.Errorf("%s is not in %s", want, metadata)
		}
	}
}

func TestARefusalNamesTheField(t *testing.T) {
	for _, test := range []struct {
		field, problem string
		draft          knobe.Draft
	}{
		{"license", "required", knobe.Draft{License: " \n"}},
		{"title", "U+0378", knobe.Draft{License: "MIT", Title: "\u0378"}},
		{"author", "U+FFFF", knobe.Draft{License: "MIT", Author: "\uFFFF"}},
		{"summary", "UTF-8", knobe.Draft{License: "MIT", Summary: "\xFF"}},
		{"body", "line 2", knobe.Draft{License: "MIT", Body: "a\n\xFF"}},
		{"body", "line 3 is a BEGIN marker", knobe.Draft{License: "MIT", Body: "a\n\n" + envelope.Begin + " "}},
		{"sources", "item 1 is a string", knobe.Draft{License: "MIT", Sources: []byte(`["me"]`)}},
		{"use_conditions", "must be an object", knobe.Draft{License: "MIT", UseConditions: []byte(`[]`)}},
		{"extra_fields", "appears twice", knobe.Draft{License: "MIT", ExtraFields: []byte(`{"a":1,"a":2}`)}},
		{"é", "NFC", knobe.Draft{License: "MIT", ExtraFields: []byte(`{"é":1,"e\u0301":2}`)}},
		{"a", "NFC", knobe.Draft{License: "MIT", ExtraFields: []byte(`{"a":[{"é":1,"e\u0301":2}]}`)}},
		{"created_date", "calendar", knobe.Draft{License: "MIT", ExtraFields: []byte(`{"created_date":"2026-02-30"}`)}},
	} {
		_, err := knobe.Create(test.draft)
		refused, ok := errors.AsType[*knobe.FieldError](err)
		if !ok || refused.Field != test.field || !strings.Contains(refused.Problem, test.problem) {
			t.Errorf("got %v, want %s: %s", err, test.field, test.problem)
		}
	}
}

// awkwardText mixes any Unicode with whatever means something to YAML or to the protocol.
func awkwardText(t *rapid.T, label string) string {
	meaningful := rapid.SampledFrom([]string{
		"\n", "\r", "---", "\n---\n", envelope.Begin, envelope.End, ": ", " #", `"`, `\`,
		"\uFEFF", "\u0085", "\u2028", "\x1c", " ", "spec_version: 2", "\u0301",
	})
	parts := rapid.SliceOf(rapid.OneOf(rapid.StringN(0, 4, -1), meaningful))
	return strings.Join(parts.Draw(t, label), "")
}

func TestWhateverIsCreatedVerifies(t *testing.T) {
	var accepted, refused int
	testkit.Property(t, func(t *rapid.T) {
		d := knobe.Draft{
			Title:       awkwardText(t, "title"),
			License:     awkwardText(t, "license") + "L",
			ContentType: awkwardText(t, "type"),
			Body:        awkwardText(t, "body"),
		}
		file, err := knobe.Create(d)
		if err != nil {
			if !strings.Contains(err.Error(), "BEGIN marker") && !strings.Contains(err.Error(), "does not assign") {
				t.Fatal(err)
			}
			refused++
			return
		}
		accepted++
		reread := knobe.Verify(bytes.Clone(file.Bytes()))
		checkBodyIsSealed(t, reread, d.Body)
		checkFrontmatterShowsTheSeal(t, reread)
	})
	if accepted <= refused {
		t.Errorf("%d drafts were accepted, and %d refused", accepted, refused)
	}
}

func checkBodyIsSealed(t *rapid.T, file *knobe.File, want string) {
	v := file.Verdict
	if v.ExitCode() != 0 || v.BlockCount != 1 || (v.BodyVerified == knobe.BodyMatches) != (want != "") {
		t.Fatalf("got %v", v)
	}
	body, _ := file.Body()
	if strings.TrimFunc(body, envelope.IsSpace) != strings.TrimFunc(want, envelope.IsSpace) {
		t.Fatalf("got the body %q", body)
	}
}

func checkFrontmatterShowsTheSeal(t *rapid.T, file *knobe.File) {
	front := envelope.Scan(file.Bytes()).Frontmatter.In(file.Bytes())
	var shown map[string]any
	if err := yaml.Unmarshal(front, &shown); err != nil || len(shown) != 5 {
		t.Fatalf("the frontmatter reads as %q, %v", shown, err)
	}
	for name, value := range shown {
		if sealed, _ := file.Field(name); value != sealed {
			t.Fatalf("%s shows %q and seals %q", name, value, sealed)
		}
	}
}

// changeOneByte inserts or replaces a visible character somewhere in a span of text.
func changeOneByte(t *rapid.T, text []byte, within envelope.Span) []byte {
	at := rapid.IntRange(within.Start, within.End-1).Draw(t, "at")
	with := rapid.ByteRange('!', '~').Filter(func(c byte) bool { return c != text[at] }).Draw(t, "with")
	removed := rapid.IntRange(0, 1).Draw(t, "removed")
	return slices.Concat(text[:at], []byte{with}, text[at+removed:])
}

func TestAnyChangeToSealedContentIsCaught(t *testing.T) {
	data := testkit.Example(t, "summary.knobe.md")
	metadata := knobe.Verify(data).Metadata()
	layout := envelope.Scan(data)
	body, _ := layout.Body(data)
	testkit.Property(t, func(t *rapid.T) {
		if v := knobe.Verify(changeOneByte(t, data, body)).Verdict; v.State == knobe.Verified {
			t.Fatalf("a changed body gave %v", v)
		}
		payload := changeOneByte(t, metadata, envelope.Span{End: len(metadata)})
		encoded := base64.StdEncoding.AppendEncode(nil, payload)
		changed := slices.Concat(data[:layout.Content.Start], encoded, data[layout.Content.End:])
		if knobe.Verify(changed).Verdict.PayloadMatches() {
			t.Fatalf("the changed payload %s matched", payload)
		}
	})
}

func TestADerivativeTakesItsDefaultsFromItsOriginals(t *testing.T) {
	for _, test := range []struct {
		levels                    []string
		contentType, privacyLevel string
		parents                   int
	}{
		{[]string{"public", "public"}, "adaptation", "public", 1},
		{[]string{"internal", "sensitive", "public"}, "synthesis", "sensitive", 3},
		{[]string{"sensitive", "lab:secret"}, "synthesis", "lab:secret", 2},
		{[]string{"lab:secret", "restricted"}, "synthesis", "restricted", 2},
		{[]string{""}, "adaptation", "restricted", 1},
	} {
		var originals []*knobe.File
		for _, level := range test.levels {
			originals = append(originals, createWith(t, map[string]any{"privacy_level": level}))
		}
		file := mustDerive(t, trustedDraft("MIT"), originals...)
		contentType, _ := file.Field("content_type")
		level, _ := file.Field("privacy_level")
		parents := strings.Count(string(file.Metadata()), `"title":"Note"`) - 1 // one is its own title
		if contentType != test.contentType || level != test.privacyLevel || parents != test.parents {
			t.Errorf("from %q: got %s, %s and %d parents", test.levels, contentType, level, parents)
		}
	}
}

func TestAnAlteredOriginalNeedsConsentAndABrokenOneIsRefused(t *testing.T) {
	sound := mustCreate(t, trustedDraft("MIT"))
	edited := knobe.Verify(testkit.Replace(t, sound.Bytes(), "Hello", "Jello"))
	broken := knobe.Verify(wrap(testkit.Replace(t, sound.Metadata(), "MIT", "ISC")))
	transform := func(second *knobe.File, allowAltered bool) error {
		from := knobe.Derivation{Originals: []*knobe.File{sound, second}, AllowAltered: allowAltered}
		_, err := knobe.Transform(trustedDraft("MIT"), from)
		return err
	}
	if err := transform(edited, true); err != nil {
		t.Error(err)
	}
	for _, err := range []error{transform(edited, false), transform(broken, true)} {
		if refused, ok := errors.AsType[*knobe.OriginalError](err); !ok || refused.Index != 1 {
			t.Errorf("got %v, want the second original refused", err)
		}
	}
}
