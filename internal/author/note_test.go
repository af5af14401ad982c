package author

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

const guestPost = `---
title: Guest post
author: Guest Example
license: CC BY-NC 4.0
privacy_level: internal
date: 2024-01-05
use_conditions: {consent_note: Ask}
ext-no-training: true
---
Text.
`

func mustSeal(t *testing.T, note []byte, overrides Overrides, originals ...*knobe.File) Sealed {
	t.Helper()
	sealed, err := SealNote(NoteRequest{Data: note, Overrides: overrides, From: knobe.Derivation{Originals: originals}})
	if err != nil {
		t.Fatal(err)
	}
	return sealed
}

func messagesOf(sealed Sealed, kind WarningKind) string {
	var messages []string
	for _, warning := range sealed.Warnings {
		if warning.Kind == kind {
			messages = append(messages, warning.Message)
		}
	}
	return strings.Join(messages, "\n")
}

// isAsWanted reports whether a text holds the wanted words. No words stand for no text.
func isAsWanted(text, want string) bool {
	return (text == "") == (want == "") && strings.Contains(text, want)
}

func TestANoteAndADraftOfTheSameFieldsGiveTheSamePayload(t *testing.T) {
	fromDraft, err := Seal(knobe.Draft{
		Title: "T", License: "MIT", Author: "Ann", Contribution: new("editor"), Body: "Text.\n",
		ExtraFields: []byte(`{"created_date":"2024-01-05"}`),
	}, knobe.Derivation{})
	if err != nil {
		t.Fatal(err)
	}
	for _, front := range []string{
		"---\ntitle: T\nlicense: MIT\nauthor: Ann\ncontribution: editor\ncreated_date: 2024-01-05\n---",
		"+++\ntitle='T'\nlicense='MIT'\nauthors=['Ann']\ncontribution='editor'\ncreated_date=2024-01-05\n+++",
		`{"title":"T","license":"MIT","author":{"name":"Ann"},"contribution":"editor","created_date":"2024-01-05"}`,
	} {
		got := mustSeal(t, []byte(front+"\nText.\n"), Overrides{}).File
		if !slices.Equal(got.Metadata(), fromDraft.File.Metadata()) {
			t.Errorf("%q gave %s", front, got.Metadata())
		}
	}
}

func TestReplacingATermOrAnAuthorIsNamed(t *testing.T) {
	extra := func(name, value string) Overrides {
		return Overrides{Extra: map[string]json.RawMessage{name: []byte(value)}}
	}
	for _, test := range []struct {
		overrides Overrides
		want      string
	}{
		{Overrides{}, ""},
		{Overrides{Draft: knobe.Draft{Title: "Other", License: "cc-by-nc-4.0", Author: "guest  example"}}, ""},
		{Overrides{Draft: knobe.Draft{UseConditions: []byte(`{"consent_note": "Ask"}`)}}, ""},
		{Overrides{Draft: knobe.Draft{License: "CC BY 4.0"}}, `licence, "CC BY-NC 4.0", is replaced by "CC BY 4.0"`},
		{Overrides{Draft: knobe.Draft{Author: "Host"}}, `author, "Guest Example", is replaced by "Host"`},
		{Overrides{Draft: knobe.Draft{Sources: []byte(`[{"author":"Host"}]`)}}, `"Guest Example", is replaced`},
		{Overrides{Draft: knobe.Draft{PrivacyLevel: "public"}}, `"internal", is replaced by "public"`},
		{Overrides{Draft: knobe.Draft{UseConditions: []byte(`{}`)}}, `{"consent_note":"Ask"}, is replaced by {}`},
		{extra("license", `"MIT"`), `"CC BY-NC 4.0", is replaced by "MIT"`},
		{extra("ext-no-training", "false"), "ext-no-training, true, is replaced by false"},
	} {
		if got := messagesOf(mustSeal(t, []byte(guestPost), test.overrides), Replaced); !isAsWanted(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}

	twoLicences := testkit.Replace(t, []byte(guestPost), "CC BY-NC 4.0", "[MIT, ISC]")
	sealed := mustSeal(t, twoLicences, Overrides{Draft: knobe.Draft{License: "CC0"}})
	if got := messagesOf(sealed, Replaced); !strings.Contains(got, "ISC") {
		t.Errorf("replacing a list: got %q", got)
	}
}

func TestALicenceThatIsNotRecognisedDrawsAWarning(t *testing.T) {
	for _, test := range []struct {
		draft knobe.Draft
		want  string
	}{
		{knobe.Draft{License: "GPLv3"}, ""},
		{knobe.Draft{License: "All rights reserved"}, ""},
		{knobe.Draft{License: "Pond Club terms"}, `"Pond Club terms" is not recognised, so it grants nothing`},
		{knobe.Draft{License: "MIT", UseConditions: []byte(`{"license":"Ask"}`)}, `"Ask" in use_conditions`},
	} {
		sealed, err := Seal(test.draft, knobe.Derivation{})
		if got := messagesOf(sealed, UnknownLicense); err != nil || !isAsWanted(got, test.want) {
			t.Errorf("%s: got %q, %v", test.draft.License, got, err)
		}
	}
}

func TestAnEditedCopyKeepsItsCreditAndConditions(t *testing.T) {
	original := mustSeal(t, []byte(guestPost), Overrides{}).File
	edited := testkit.Replace(t, original.Bytes(), "Text.", "More text.")
	withAuthors := testkit.Replace(t, edited, "author: Guest Example", "authors: [Guest Example, Host]")
	for _, sealed := range []Sealed{
		mustSeal(t, edited, Overrides{Draft: knobe.Draft{Author: "Host"}}, original),
		mustSeal(t, withAuthors, Overrides{}, original),
	} {
		for _, want := range []string{
			`[{"author":"Guest Example","contribution":"author"},{"author":"Host","contribution":"editor"}]`,
			`"ext-no-training":true`, `"use_conditions":{"consent_note":"Ask"}`, `"privacy_level":"internal"`,
		} {
			if got := string(sealed.File.Metadata()); !strings.Contains(got, want) || len(sealed.Warnings) > 0 {
				t.Errorf("got %s and %v, want %s", got, sealed.Warnings, want)
			}
		}
	}

	loosened := mustSeal(t, edited, Overrides{Draft: knobe.Draft{License: "CC BY 4.0"}}, original)
	if got := messagesOf(loosened, MoreOpen); !strings.Contains(got, "non-commercial") {
		t.Errorf("under a looser licence: got %q", got)
	}
}

func TestRefusalsHaveTypes(t *testing.T) {
	original := mustSeal(t, []byte(guestPost), Overrides{}).File
	other := knobe.Derivation{Originals: []*knobe.File{knobe.Verify(testkit.Example(t, "notes.knobe.md"))}}
	for want, request := range map[error]NoteRequest{
		ErrNoTitle:       {Data: []byte("---\nlicense: MIT\n---\nText.")},
		ErrNoLicense:     {Data: []byte("# Title")},
		ErrAlreadySealed: {Data: original.Bytes()},
		ErrOtherSeal:     {Data: original.Bytes(), From: other},
	} {
		if _, err := SealNote(request); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}

	altered := knobe.Verify(testkit.Replace(t, original.Bytes(), "Text.", "Test."))
	_, err := Seal(knobe.Draft{License: "MIT"}, knobe.Derivation{Originals: []*knobe.File{original, altered}})
	refused, ok := errors.AsType[*OriginalError](err)
	if !ok || refused.Index != 1 || !refused.Altered || len(refused.Findings) == 0 {
		t.Errorf("from an altered original: got %#v", err)
	}
}
