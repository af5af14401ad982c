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
	for _, sample := range All() {
		verdict := knobe.Verify(sample.Content()).Verdict
		sameState := string(verdict.State) == sample.State && string(verdict.Conformance) == sample.Conformance
		if !sameState || !slices.Equal(verdict.IssueCodes, sample.Issues) {
			t.Errorf("%s: got %v with %v", sample.Name, verdict, verdict.IssueCodes)
		}
		var findings []string
		for _, finding := range verify.Bytes(t.Context(), sample.Name, sample.Content(), verify.Policy{}).Findings {
			findings = append(findings, string(finding.Code))
		}
		if !slices.Equal(findings, sample.Findings) {
			t.Errorf("%s: got the findings %v, want %v", sample.Name, findings, sample.Findings)
		}
	}
}

func TestEveryFileIsListed(t *testing.T) {
	guide := Guide()
	err := fs.WalkDir(files, "files", func(path string, _ fs.DirEntry, err error) error {
		uri := "knobe://" + strings.TrimPrefix(path, "files/")
		if strings.HasSuffix(path, ".knobe.md") && !strings.Contains(guide, uri) {
			t.Errorf("%s is not in the guide", path)
		}
		return err
	})
	if err != nil || len(All()) < 31 {
		t.Errorf("%d samples, %v", len(All()), err)
	}
}

func TestTheExamplesFormASoundChain(t *testing.T) {
	var nodes []knobe.Node
	for _, sample := range All() {
		if strings.HasPrefix(sample.Name, "examples/") {
			nodes = append(nodes, knobe.Verify(sample.Content()).Node(sample.Name))
		}
	}
	if lineage := knobe.Trace(nodes); !lineage.Sound() || lineage.Summary.Resolved != 4 {
		t.Errorf("got %+verdict", lineage.Summary)
	}
}
