package knobe_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestLinkStatus(t *testing.T) {
	parent := mustCreate(t, trustedDraft("MIT"))
	child := mustDerive(t, knobe.Draft{Title: "Child", License: "MIT"}, parent)
	resealed := trustedDraft("MIT")
	resealed.Title = "note!"
	resealed.Body = "Jello."
	edited := knobe.Verify(testkit.Replace(t, parent.Bytes(), "Hello", "Jello"))
	for _, test := range []struct {
		want   string
		others []*knobe.File
	}{
		{"resolved 0 []", []*knobe.File{parent}},
		{"resolved 1 []", []*knobe.File{edited, parent}},
		{"missing  []", nil},
		{"missing  [0]", []*knobe.File{mustCreate(t, resealed)}},
		{"altered 0 []", []*knobe.File{edited}},
		{"altered 0 []", []*knobe.File{knobe.Verify(wrap(testkit.Replace(t, parent.Metadata(), "MIT", "ISC")))}},
		{"altered 0 []", []*knobe.File{knobe.Verify(append(slices.Clone(parent.Bytes()), "P.S."...))}},
	} {
		nodes := []knobe.Node{child.Node("child")}
		for i, other := range test.others {
			nodes = append(nodes, other.Node(fmt.Sprint(i)))
		}
		lineage := knobe.Trace(nodes)
		link := lineage.Files[0].Parents[0]
		got := fmt.Sprint(link.Status, " ", link.Path, " ", link.SameTitle)
		wantSound := test.want == "resolved 0 []" // the only case without an altered or missing file
		if got != test.want || lineage.Sound() != wantSound {
			t.Errorf("got %q and %+v, want %q", got, lineage.Summary, test.want)
		}
	}
}

func TestMoreOpenThanTheParentAllows(t *testing.T) {
	for _, test := range []struct {
		parent, child knobe.Draft
		want          string
	}{
		{trustedDraft("CC BY 4.0"), trustedDraft("CC BY-NC-SA 4.0"), ""},
		{trustedDraft("MIT"), trustedDraft("CC BY 4.0"), ""},
		{trustedDraft("All rights reserved"), trustedDraft("All rights reserved"), ""},
		{trustedDraft("CC BY-NC-SA 4.0"), trustedDraft("CC BY-SA 4.0"), "non-commercial"},
		{trustedDraft("CC BY 4.0"), trustedDraft("CC0"), "attribution"},
		{trustedDraft("CC BY-ND 4.0"), trustedDraft("CC BY-ND 4.0"), "no derivatives"},
		{knobe.Draft{License: "CC0", UseConditions: []byte(`{"license":"GPL"}`)}, trustedDraft("MIT"), "same licence"},
		{
			knobe.Draft{License: "CC0", PrivacyLevel: "restricted"},
			knobe.Draft{License: "CC0", PrivacyLevel: "internal"}, "privacy level",
		},
		{knobe.Draft{License: "CC0", QuarantineStatus: "rejected"}, knobe.Draft{License: "CC0"}, "rejected"},
		{knobe.Draft{License: "CC0", ExtraFields: []byte(`{"ext-ask":true}`)}, knobe.Draft{License: "CC0"}, "ext-ask"},
		{knobe.Draft{License: "CC0"}, trustedDraft("CC0"), "trusted"},
	} {
		parent := mustCreate(t, test.parent)
		ways := trace(mustDerive(t, test.child, parent), parent).Files[0].Parents[0].MoreOpen
		if got := strings.Join(ways, "; "); (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%s from %s: got %q, want %q", test.child.License, test.parent.License, got, test.want)
		}
	}
}

func TestLineageOfThePublishedExamples(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Corpus(t, "knobe", "upstream", "examples"), "*"))
	var nodes []knobe.Node
	for _, path := range paths {
		nodes = append(nodes, knobe.Verify(testkit.Read(t, path)).Node(path))
	}
	if s := knobe.Trace(nodes).Summary; s.Files != 12 || s.NotIntact != 0 || s.Resolved != 7 || s.Missing != 7 {
		t.Errorf("got %+v", s)
	}
}

func trace(files ...*knobe.File) *knobe.Lineage {
	var nodes []knobe.Node
	for i, file := range files {
		nodes = append(nodes, file.Node(fmt.Sprint(i)))
	}
	return knobe.Trace(nodes)
}

// linksTo returns entries of parents that all name one file, each under another title.
func linksTo(parent *knobe.File, count int) (entries []map[string]string) {
	for i := range count {
		entries = append(entries, map[string]string{
			"title": fmt.Sprint(i), "payload_hash": string(parent.Verdict.Computed),
		})
	}
	return entries
}

func TestARepeatedEntryIsOneLinkAndHidesNoOther(t *testing.T) {
	parent := createWith(t, nil)
	entries := slices.Repeat([]string{string(parent.Verdict.Computed)}, 2*knobe.MaxLinks)
	lineage := trace(createWith(t, map[string]any{"parents": entries}), parent)
	if !lineage.Sound() || len(lineage.Files[0].Parents) != 1 {
		t.Errorf("got %+v", lineage.Summary)
	}
	lineage = trace(createWith(t, map[string]any{"parents": append(entries, "A lost note")}), parent)
	if lineage.Sound() || lineage.Summary.Missing != 1 {
		t.Errorf("with a missing parent last: got %+v", lineage.Summary)
	}
}

func TestParentsBeyondTheLimitAreCountedAndNeverSound(t *testing.T) {
	parent := createWith(t, nil)
	for _, beyond := range []int{0, 3} {
		child := createWith(t, map[string]any{"parents": linksTo(parent, knobe.MaxLinks+beyond)})
		lineage := trace(child, parent)
		node := lineage.Files[0]
		if len(node.Parents) != knobe.MaxLinks || node.Unfollowed != beyond || lineage.Sound() != (beyond == 0) {
			t.Errorf("%d beyond: got %d links, %d unfollowed and %+v",
				beyond, len(node.Parents), node.Unfollowed, lineage.Summary)
		}
	}
}

// Each comparison that finds a lost term allocates its message, so allocations count the comparisons.
func TestTermsAreComparedOnceForEachParent(t *testing.T) {
	const links = 1000
	parent := createWith(t, map[string]any{"ext-ask": true})
	child := createWith(t, map[string]any{"parents": linksTo(parent, links)})
	nodes := []knobe.Node{child.Node("child"), parent.Node("parent")}
	if allocations := testing.AllocsPerRun(1, func() { knobe.Trace(nodes) }); allocations >= links {
		t.Errorf("%d links to one parent took %.0f allocations", links, allocations)
	}
	if summary := knobe.Trace(nodes).Summary; summary.MoreOpen != links {
		t.Errorf("got %+v", summary)
	}
}

func TestParentsWithoutAHashAreBoundedAndHideNoOther(t *testing.T) {
	parent := createWith(t, nil)
	var entries []string
	for i := range 5000 {
		entries = append(entries, fmt.Sprint(i))
	}
	entries = append(entries, string(parent.Verdict.Computed))
	lineage := trace(createWith(t, map[string]any{"parents": entries}), parent)
	s := lineage.Summary
	if s.Missing != 100 || s.Resolved != 1 || lineage.Files[0].Unfollowed != 4900 || lineage.Sound() {
		t.Errorf("got %+v, with %d unfollowed", s, lineage.Files[0].Unfollowed)
	}
}

// revisionOf seals a later revision of some files, with more fields.
func revisionOf(t *testing.T, extra map[string]any, earlier ...*knobe.File) *knobe.File {
	var parents []map[string]string
	for _, file := range earlier {
		parents = append(parents, map[string]string{
			"payload_hash": string(file.Verdict.Computed), "relationship": knobe.RelationshipSupersedes,
		})
	}
	extra["parents"] = parents
	return createWith(t, extra)
}

func TestAReplacedRevisionIsNoMissingParent(t *testing.T) {
	first := createWith(t, nil)
	second := revisionOf(t, map[string]any{}, first)
	third := revisionOf(t, map[string]any{}, first, second)
	derivative := mustDerive(t, trustedDraft("CC0"), first)

	lineage := trace(derivative, second, third)
	link := lineage.Files[0].Parents[0]
	if !lineage.Sound() || link.Status != knobe.Replaced || link.Path != "2" || lineage.Files[1].ReplacedBy != "2" {
		t.Errorf("got %+v", lineage)
	}

	for name, later := range map[string]*knobe.File{
		"an edited revision":  knobe.Verify(testkit.Replace(t, second.Bytes(), "Hello", "Jello")),
		"a broken revision":   knobe.Verify(wrap(testkit.Replace(t, second.Metadata(), "CC0", "MIT"))),
		"a stricter revision": revisionOf(t, map[string]any{"noai": true}, first),
		"another derivative":  mustDerive(t, trustedDraft("MIT"), first),
	} {
		link := trace(derivative, later).Files[0].Parents[0]
		if link.IsSound() && len(link.MoreOpen) == 0 {
			t.Errorf("beside %s: got %+v", name, link)
		}
	}
}

func TestEveryLostTermIsReported(t *testing.T) {
	parent := createWith(t, map[string]any{"ext-a": 1, "ext-b": 1, "ext-kept": 1, "lab:c": 1, "noai": true})
	waysOf := func(extra map[string]any) string {
		extra["parents"] = linksTo(parent, 1)
		return strings.Join(trace(createWith(t, extra), parent).Files[0].Parents[0].MoreOpen, "\n")
	}
	got := waysOf(map[string]any{"ext-kept": 1, "noai": false})
	for _, name := range []string{"ext-a", "ext-b", "lab:c", "noai"} {
		if !strings.Contains(got, `"`+name+`"`) || strings.Contains(got, "ext-kept") {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if got := waysOf(map[string]any{"ai-training": "no"}); strings.Contains(got, "noai") {
		t.Errorf("with the opt-out in another spelling: got %s", got)
	}

	parent = createWith(t, extensionTerms(130, ""))
	if got := waysOf(map[string]any{}); !strings.HasSuffix(got, "30 more of the parent's terms") {
		t.Errorf("with many terms: got %s", got)
	}
}
