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

func derive(t testing.TB, d knobe.Draft, parents ...*knobe.File) *knobe.File {
	t.Helper()
	file, err := knobe.Transform(d, knobe.Derivation{Originals: parents})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestLinkStatus(t *testing.T) {
	parent := mustCreate(t, open("MIT"))
	child := derive(t, knobe.Draft{Title: "Child", License: "MIT"}, parent)
	resealed := open("MIT")
	resealed.Title, resealed.Body = "note!", "Jello."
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
		want, others := test.want, test.others
		nodes := []knobe.Node{child.Node("child")}
		for i, other := range others {
			nodes = append(nodes, other.Node(fmt.Sprint(i)))
		}
		lineage := knobe.Trace(nodes)
		link := lineage.Files[0].Parents[0]
		if got := fmt.Sprint(link.Status, " ", link.Path, " ", link.SameTitle); got != want || lineage.Sound() != (want == "resolved 0 []") {
			t.Errorf("got %q and %+v, want %q", got, lineage.Summary, want)
		}
	}
}

func TestMoreOpenThanTheParentAllows(t *testing.T) {
	for _, test := range []struct {
		parent, child knobe.Draft
		want          string
	}{
		{open("CC BY 4.0"), open("CC BY-NC-SA 4.0"), ""},
		{open("MIT"), open("CC BY 4.0"), ""},
		{open("All rights reserved"), open("All rights reserved"), ""},
		{open("CC BY-NC-SA 4.0"), open("CC BY-SA 4.0"), "non-commercial"},
		{open("CC BY 4.0"), open("CC0"), "attribution"},
		{open("CC BY-ND 4.0"), open("CC BY-ND 4.0"), "no derivatives"},
		{knobe.Draft{License: "CC0", UseConditions: []byte(`{"license":"GPL"}`)}, knobe.Draft{License: "MIT"}, "same licence"},
		{knobe.Draft{License: "CC0", PrivacyLevel: "restricted"}, knobe.Draft{License: "CC0", PrivacyLevel: "internal"}, "privacy level"},
		{knobe.Draft{License: "CC0", QuarantineStatus: "rejected"}, knobe.Draft{License: "CC0"}, "rejected"},
		{knobe.Draft{License: "CC0", ExtraFields: []byte(`{"ext-no-training":true}`)}, knobe.Draft{License: "CC0"}, "ext-no-training"},
		{knobe.Draft{License: "CC0"}, open("CC0"), "trusted"},
	} {
		parent := mustCreate(t, test.parent)
		ways := knobe.Trace([]knobe.Node{derive(t, test.child, parent).Node("child"), parent.Node("parent")}).Files[0].Parents[0].MoreOpen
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
