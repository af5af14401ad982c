package author

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

const pondNote = `---
title: Pond
author: Ann
license: CC BY-NC 4.0
privacy_level: internal
quarantine_status: quarantine
noai: true
ext-ask: first
description: Frogs
draft: true
---
Text.
`

// sealPond also seals some fields that the frontmatter does not show.
func sealPond(t *testing.T) *knobe.File {
	unseen := Overrides{Draft: knobe.Draft{Language: "en"}, Extra: map[string]json.RawMessage{"room": []byte(`"7"`)}}
	return mustSeal(t, []byte(pondNote), unseen).File
}

func mustOpen(t rapid.TB, data []byte) *SealedNote {
	t.Helper()
	note, err := OpenSealed(context.Background(), NoteRequest{Path: "a.md", Data: data})
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return note
}

func mustRevise(t *testing.T, data []byte, overrides Overrides) Revision {
	t.Helper()
	revision, err := mustOpen(t, data).Revise(overrides)
	if err != nil || revision.File == nil {
		t.Fatalf("no revision (%v) of:\n%s", err, data)
	}
	mustBeCleanAndUnedited(t, revision.File)
	return revision
}

func TestARevisionKeepsEveryFieldAndNamesEachEarlierVersion(t *testing.T) {
	first := sealPond(t)
	second := mustRevise(t, testkit.Replace(t, first.Bytes(), "Text.", "More."), Overrides{}).File
	third := mustRevise(t, slices.Concat(second.Bytes(), []byte("\nP.S.\n")), Overrides{}).File

	if changes := changesBetween(fieldsOf(first), fieldsOf(third)); len(changes) != 1 || changes[0].Field != "parents" {
		t.Errorf("got %v", changes)
	}
	if body, _ := third.Body(); body != "\nMore.\n\nP.S.\n" || frontmatterOf(third) != frontmatterOf(first) {
		t.Errorf("got:\n%s", third.Bytes())
	}
	var parents []string
	for _, link := range third.Node("").Parents {
		parents = append(parents, link.Relationship+" "+link.Hash)
	}
	want := []string{"supersedes " + string(first.Verdict.Computed), "supersedes " + string(second.Verdict.Computed)}
	if !slices.Equal(parents, want) {
		t.Errorf("got %q", parents)
	}
}

func TestAnUnchangedNoteIsNotRevised(t *testing.T) {
	sealed := sealPond(t).Bytes()
	for _, data := range [][]byte{
		sealed,
		bytes.ReplaceAll(sealed, []byte("\n"), []byte("\r\n")),
		testkit.Replace(t, sealed, "title: Pond", `title: "Pond" # mine`),
		testkit.Example(t, "notes.knobe.md"),
	} {
		if revision, err := mustOpen(t, data).Revise(Overrides{}); err != nil || revision.File != nil {
			t.Errorf("got %q and %v for:\n%s", revision.Changes, err, data)
		}
	}
	same := Overrides{Draft: knobe.Draft{License: "CC BY-NC 4.0", Author: "ann"}, NoTraining: new(true)}
	if revision, err := mustOpen(t, sealed).Revise(same); err != nil || revision.File != nil {
		t.Errorf("with overrides that change nothing: got %q and %v", revision.Changes, err)
	}
}

func TestAnEditToALicenceInsideATableCounts(t *testing.T) {
	const page = "+++\ntitle = 'Pond'\n[params]\nlicense = 'CC BY-NC 4.0'\n+++\nText."
	sealed := mustSeal(t, []byte(page), Overrides{}).File.Bytes()
	stricter := mustRevise(t, testkit.Replace(t, sealed, "BY-NC", "BY-NC-ND"), Overrides{})
	if got := fieldsOf(stricter.File).get("license").Text(); got != "CC BY-NC-ND 4.0" {
		t.Errorf("the licence is %q", got)
	}
	_, err := mustOpen(t, testkit.Replace(t, sealed, "BY-NC", "BY")).Revise(Overrides{})
	if !errors.As(err, new(*LoosenedError)) {
		t.Errorf("a looser licence gave %v", err)
	}
}

func TestAnotherShareAlikeLicenceIsALoosening(t *testing.T) {
	if !loosensLicense("GPL-3.0", "LGPL-3.0") || !loosensLicense("AGPL-3.0", "GPL-3.0") {
		t.Error("a weaker copyleft needs no flag")
	}
	if loosensLicense("GPLv3", "GPL-3.0") || loosensLicense("CC BY-SA 4.0", "CC BY-NC-SA 4.0") {
		t.Error("the same licence, or a stricter one, needs a flag")
	}
}

func TestAnEditToTheFrontmatterIsSealed(t *testing.T) {
	for _, test := range []struct{ old, edited, want string }{
		{"draft: true", "draft: false", "draft from true to false"},
		{"draft: true\n", "", "draft removed, which was true"},
		{"draft: true", "draft: true\ntags: [a]", `tags added as ["a"]`},
		{"Frogs", "Toads", `description from "Frogs" to "Toads"; summary from "Frogs" to "Toads"`},
		{"author: Ann", "author: Bo", `attribution from "Ann" to "Ann; Bo"`},
		{"internal", "restricted", `privacy_level from "internal" to "restricted"`},
		{"BY-NC", "BY-NC-ND", `license from "CC BY-NC 4.0" to "CC BY-NC-ND 4.0"`},
		{"noai: true", "ai-training: no", `ai-training added as "no"; noai removed, which was true`},
		{"spec_version: \"1.0\"\n", "", "the frontmatter"},
	} {
		revision := mustRevise(t, testkit.Replace(t, sealPond(t).Bytes(), test.old, test.edited), Overrides{})
		if got := strings.Join(revision.Changes, "; "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestOnlyAnOverrideLoosensATerm(t *testing.T) {
	for _, test := range []struct {
		old, edited string
		override    Overrides
	}{
		{"CC BY-NC 4.0", "CC BY 4.0", Overrides{Draft: knobe.Draft{License: "CC BY 4.0"}}},
		{"CC BY-NC 4.0", "Do as you like", Overrides{Draft: knobe.Draft{License: "Do as you like"}}},
		{"internal", "public", Overrides{Draft: knobe.Draft{PrivacyLevel: "public"}}},
		{"privacy_level: internal\n", "", Overrides{Draft: knobe.Draft{PrivacyLevel: "public"}}},
		{"status: quarantine", "status: trusted", Overrides{Draft: knobe.Draft{QuarantineStatus: "trusted"}}},
		{"noai: true", "noai: false", Overrides{NoTraining: new(false)}},
		{"noai: true\n", "", Overrides{NoTraining: new(false)}},
		{"ext-ask: first", "ext-ask: never", Overrides{Extra: map[string]json.RawMessage{"ext-ask": []byte("null")}}},
	} {
		sealed := sealPond(t).Bytes()
		edited := testkit.Replace(t, sealed, test.old, test.edited)
		revision, err := mustOpen(t, edited).Revise(Overrides{})
		if _, isRefused := errors.AsType[*LoosenedError](err); !isRefused || revision.File != nil {
			t.Errorf("%q: got %v", test.edited, err)
		}
		for _, data := range [][]byte{sealed, edited} {
			if messagesOf(mustRevise(t, data, test.override).Sealed, Loosened) == "" {
				t.Errorf("%q: the override drew no warning", test.edited)
			}
		}
	}
}

func TestAnAuthorIsAddedUnlessTheSourcesAreReplaced(t *testing.T) {
	sealed := sealPond(t).Bytes()
	added := mustRevise(t, sealed, Overrides{Draft: knobe.Draft{Author: "Bo"}})
	const both = `[{"author":"Ann","contribution":"author"},{"author":"Bo","contribution":"editor"}]`
	if got := string(added.File.Metadata()); !strings.Contains(got, both) || len(added.Warnings) > 0 {
		t.Errorf("got %s and %v", got, added.Warnings)
	}
	replaced := mustRevise(t, sealed, Overrides{Draft: knobe.Draft{Sources: []byte(`[{"author":"Bo"}]`)}})
	if strings.Contains(frontmatterOf(replaced.File), "Ann") || messagesOf(replaced.Sealed, Loosened) == "" {
		t.Errorf("got %s and %v", replaced.File.Bytes(), replaced.Warnings)
	}
}

func TestABrokenSealIsNeverTakenForNone(t *testing.T) {
	sealed := sealPond(t).Bytes()
	changedPayload := testkit.Replace(t, sealed, "eyJhdHRyaWJ1dGlvbiI", "eyJhdHRyaWJ1dGlvbSI")
	for _, data := range [][]byte{
		changedPayload,
		bytes.ReplaceAll(changedPayload, []byte("\n"), []byte("\r\n")),
		testkit.Replace(t, sealed, "eyJhdHRy", "?"),
		testkit.Replace(t, sealed, "-----BEGIN KNOBE B64-----\n", ""),
		slices.Concat(sealed, sealed),
	} {
		_, err := OpenSealed(t.Context(), NoteRequest{Path: "a.md", Data: data})
		if _, isBroken := errors.AsType[*BrokenSealError](err); !isBroken {
			t.Errorf("got %v for:\n%s", err, data)
		}
	}

	quoted := slices.Concat([]byte("---\ntitle: How seals look\n---\n```\n"), sealed, []byte("```\n"))
	if _, err := OpenSealed(t.Context(), NoteRequest{Path: "a.md", Data: quoted}); err == nil {
		t.Error("a seal that is only quoted was taken for the page's own")
	}
}

func TestSealingANoteThatLostItsSealDrawsAWarning(t *testing.T) {
	stripped, _, _ := bytes.Cut(sealPond(t).Bytes(), []byte("-----BEGIN"))
	if got := messagesOf(mustSeal(t, stripped, Overrides{}), Misread); !strings.Contains(got, "no seal") {
		t.Errorf("got %q", got)
	}
	if got := messagesOf(mustSeal(t, []byte(pondNote), Overrides{}), Misread); got != "" {
		t.Errorf("for a note that never had one: got %q", got)
	}
}

func TestAnOverrideOfATypedValueDrawsAWarning(t *testing.T) {
	sealed := sealPond(t).Bytes()
	privacy := func(level string) Overrides { return Overrides{Draft: knobe.Draft{PrivacyLevel: level}} }
	for _, test := range []struct {
		old, typed string
		overrides  Overrides
		want       string
	}{
		{"internal", "restricted", privacy("internal"), `privacy_level from "restricted" to "internal"`},
		{"internal", "restricted", privacy("sensitive"), `privacy_level from "restricted" to "sensitive"`},
		{"internal", "restricted", privacy("restricted"), ""},
		{"Text.", "More.", privacy("sensitive"), ""},
		{"noai: true", "noai: true\nno-training: yes", Overrides{NoTraining: new(false)}, "no-training removed"},
		{"draft: true", "use_conditions: {ask: Ann}",
			Overrides{Draft: knobe.Draft{UseConditions: []byte(`{"ask":"Bo"}`)}}, `use_conditions from {"ask":"Ann"}`},
		{"author: Ann", "author: [Ann, Bo]", Overrides{Draft: knobe.Draft{Author: "Cy"}}, ""},
		{"author: Ann", "author: [Ann, Bo]",
			Overrides{Draft: knobe.Draft{Sources: []byte(`[{"author":"Ann","contribution":"author"}]`)}}, `"Ann; Bo"`},
	} {
		var got string
		for _, warning := range mustRevise(t, testkit.Replace(t, sealed, test.old, test.typed), test.overrides).Warnings {
			if warning.Kind == Replaced {
				got += warning.Message
			}
		}
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%q: got the warning %q, want %q", test.typed, got, test.want)
		}
	}
}
