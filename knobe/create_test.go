package knobe_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestFilesEqualTheReferences(t *testing.T) {
	d := knobe.Draft{Title: "Note", Body: "Hello.", Summary: "A note.", License: "CC0 1.0", Author: "Example Author", ExtraFields: []byte(`{"created_date":"2026-01-02"}`)}
	note := mustCreate(t, d)
	d.Title, d.Body = "Short note", "Hi."
	short, err := knobe.Transform(d, knobe.Derivation{Originals: []*knobe.File{note}})
	if err != nil {
		t.Fatal(err)
	}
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
	d := open(" MIT\r\n")
	d.Title, d.Contribution, d.Tags = "Two\r\n\nlines", new("ignored without an author"), []string{"cafe\u0301"}
	d.ExtraFields = []byte(`{"n":[1.0,0.5,1e16,12345678901234567890],"summary":"over","spec_version":"9","body_hash":"x","payload_hash":"y"}`)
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
		if refused, ok := errors.AsType[*knobe.FieldError](err); !ok || refused.Field != test.field || !strings.Contains(refused.Problem, test.problem) {
			t.Errorf("got %v, want %s: %s", err, test.field, test.problem)
		}
	}
}

// awkward mixes any Unicode with whatever means something to YAML or to the protocol.
var awkward = rapid.Map(rapid.SliceOf(rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
	"\n", "\r", "---", "\n---\n", envelope.Begin, envelope.End, ": ", " #", `"`, `\`, "\uFEFF", "\u0085", "\u2028", "\x1c", " ", "spec_version: 2", "\u0301",
}))), func(parts []string) string { return strings.Join(parts, "") })

func TestWhateverIsCreatedVerifies(t *testing.T) {
	accepted, refused := 0, 0
	testkit.Property(t, func(t *rapid.T) {
		d := knobe.Draft{Title: awkward.Draw(t, "title"), License: awkward.Draw(t, "license") + "L", ContentType: awkward.Draw(t, "type"), Body: awkward.Draw(t, "body")}
		file, err := knobe.Create(d)
		if err != nil {
			if !strings.Contains(err.Error(), "BEGIN marker") && !strings.Contains(err.Error(), "does not assign") {
				t.Fatal(err)
			}
			refused++
			return
		}
		accepted++
		again := knobe.Verify(bytes.Clone(file.Bytes()))
		body, _ := again.Body()
		if v := again.Verdict; v.ExitCode() != 0 || v.BlockCount != 1 || (v.BodyVerified == knobe.BodyMatches) != (d.Body != "") ||
			strings.TrimFunc(body, envelope.IsSpace) != strings.TrimFunc(d.Body, envelope.IsSpace) {
			t.Fatalf("got %v with the body %q", v, body)
		}
		var shown map[string]any
		if err := yaml.Unmarshal(envelope.Scan(file.Bytes()).Frontmatter.In(file.Bytes()), &shown); err != nil || len(shown) != 5 {
			t.Fatalf("the frontmatter reads as %q, %v", shown, err)
		}
		for name, value := range shown {
			if sealed, _ := again.Field(name); value != sealed {
				t.Fatalf("%s shows %q and seals %q", name, value, sealed)
			}
		}
	})
	if accepted <= refused {
		t.Errorf("%d drafts were accepted, and %d refused", accepted, refused)
	}
}

func TestAnyChangeToSealedContentIsCaught(t *testing.T) {
	original := knobe.Verify(testkit.Example(t, "summary.knobe.md"))
	data, layout := original.Bytes(), envelope.Scan(original.Bytes())
	body, _ := layout.Body(data)
	testkit.Property(t, func(t *rapid.T) {
		change := func(text []byte, from, to int) []byte {
			at := rapid.IntRange(from, to-1).Draw(t, "at")
			with := rapid.ByteRange('!', '~').Filter(func(c byte) bool { return c != text[at] }).Draw(t, "with")
			return bytes.Join([][]byte{text[:at], {with}, text[at+rapid.IntRange(0, 1).Draw(t, "replaces"):]}, nil)
		}
		if v := knobe.Verify(change(data, body.Start, body.End)).Verdict; v.State == knobe.Verified {
			t.Fatalf("a changed body gave %v", v)
		}
		payload := change(original.Metadata(), 0, len(original.Metadata()))
		resealed := bytes.Join([][]byte{data[:layout.Content.Start], base64.StdEncoding.AppendEncode(nil, payload), data[layout.Content.End:]}, nil)
		if knobe.Verify(resealed).Verdict.PayloadMatches() {
			t.Fatalf("the changed payload %s matched", payload)
		}
	})
}

func TestTransform(t *testing.T) {
	at := func(level string) *knobe.File {
		d := open("MIT")
		d.ExtraFields, _ = json.Marshal(map[string]string{"privacy_level": level})
		return mustCreate(t, d)
	}
	for want, originals := range map[string][]*knobe.File{
		"adaptation public 1":     {at("public"), at("public")},
		"synthesis sensitive 3":   {at("internal"), at("sensitive"), at("public")},
		"synthesis lab:secret 2":  {at("sensitive"), at("lab:secret")},
		"synthesis restricted 2":  {at("lab:secret"), at("restricted")},
		"adaptation restricted 1": {at("")},
	} {
		file, err := knobe.Transform(open("MIT"), knobe.Derivation{Originals: originals})
		if err != nil {
			t.Fatal(err)
		}
		kind, _ := file.Field("content_type")
		level, _ := file.Field("privacy_level")
		if got := fmt.Sprint(kind, " ", level, " ", len(file.Node("").Parents)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	edited := knobe.Verify(testkit.Replace(t, at("public").Bytes(), "Hello", "Jello"))
	broken := knobe.Verify(wrap(testkit.Replace(t, at("public").Metadata(), "MIT", "ISC")))
	for _, test := range []struct {
		original        *knobe.File
		allow, accepted bool
	}{{edited, false, false}, {edited, true, true}, {broken, true, false}} {
		_, err := knobe.Transform(open("MIT"), knobe.Derivation{Originals: []*knobe.File{at("public"), test.original}, AllowAltered: test.allow})
		if refused, _ := errors.AsType[*knobe.OriginalError](err); test.accepted && err != nil || !test.accepted && (refused == nil || refused.Index != 1) {
			t.Errorf("%v, allowing altered %v: got %v", test.original.Verdict, test.allow, err)
		}
	}
}
