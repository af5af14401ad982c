package samples

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

func TestEachHasItsListedVerdict(t *testing.T) {
	for _, f := range All() {
		v := knobe.Verify(f.Content()).Verdict
		if string(v.State) != f.State || string(v.Conformance) != f.Conformance || !slices.Equal(v.IssueCodes, f.Issues) {
			t.Errorf("%s: got %v with %v", f.Name, v, v.IssueCodes)
		}
		var findings []string
		for _, finding := range verify.Bytes(t.Context(), f.Name, f.Content(), verify.Policy{OmitSHA256: true}).Findings {
			findings = append(findings, string(finding.Code))
		}
		if !slices.Equal(findings, f.Findings) {
			t.Errorf("%s: got the findings %v, want %v", f.Name, findings, f.Findings)
		}
	}
}

func TestEveryFileIsListed(t *testing.T) {
	guide := Guide()
	err := fs.WalkDir(files, "files", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".knobe.md") && !strings.Contains(guide, "knobe://"+strings.TrimPrefix(path, "files/")) {
			t.Errorf("%s is not in the guide", path)
		}
		return err
	})
	if err != nil || len(All()) < 31 {
		t.Errorf("%d fixtures, %v", len(All()), err)
	}
}

func TestTheExamplesFormASoundChain(t *testing.T) {
	var nodes []knobe.Node
	for _, f := range All() {
		if strings.HasPrefix(f.Name, "examples/") {
			nodes = append(nodes, knobe.Verify(f.Content()).Node(f.Name))
		}
	}
	if lineage := knobe.Trace(nodes); !lineage.Sound() || lineage.Summary.Resolved != 4 {
		t.Errorf("got %+v", lineage.Summary)
	}
}
