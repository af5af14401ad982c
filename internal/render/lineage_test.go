package render

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/knobe"
)

func chain(length int) []knobe.Node {
	nodes := make([]knobe.Node, length)
	for i := range nodes {
		nodes[i] = knobe.Node{Path: fmt.Sprint(i), Hash: fmt.Sprint("h", i), BodySealed: true}
		if i > 0 {
			nodes[i].Parents = []knobe.Link{{Hash: nodes[i-1].Hash}}
		}
	}
	return nodes
}

func TestTheTreeOfALongChainIsLinear(t *testing.T) {
	var out strings.Builder
	LineageTree(&out, knobe.Trace(chain(10_000)))
	if out.Len() > 10_000*80 || !strings.HasSuffix(out.String(), "[depth 9999] 9999  \"\"\n") {
		t.Errorf("%d bytes, ending %q", out.Len(), out.String()[out.Len()-100:])
	}
}

func TestACycleOfBrokenSealsIsShownOnce(t *testing.T) {
	nodes := chain(2)
	nodes[0].Parents = []knobe.Link{{Hash: "h1"}}
	var out strings.Builder
	LineageTree(&out, knobe.Trace(nodes))
	if want := "0  \"\"\n└─ 1  \"\"\n   └─ 0 (see above)\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestMermaidLabelsStayText(t *testing.T) {
	const hostile = "\"]\nclick n0 call alert() <img src=x> `**a**` %%{init}%%"
	var out strings.Builder
	LineageMermaid(&out, knobe.Trace([]knobe.Node{{Path: hostile, Title: hostile, Parents: []knobe.Link{{Title: hostile, Hash: hostile}}}}))
	const label = `"[\w .,/#;…-]*<br>[\w .,/#;…-]*"`
	if !regexp.MustCompile(`^flowchart TD\n  n0\[` + label + `\]\n  m0\(\[` + label + `\]\)\n  m0 -\.->\|"missing"\| n0\n$`).MatchString(out.String()) {
		t.Errorf("got %s", out.String())
	}
}
