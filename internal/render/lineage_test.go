package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// chain returns files that each derive from the one before.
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
	node := knobe.Node{Path: hostile, Title: hostile, Parents: []knobe.Link{{Title: hostile, Hash: hostile}}}
	var out strings.Builder
	LineageMermaid(&out, knobe.Trace([]knobe.Node{node}))
	const label = `"[\w .,/#;…-]*<br>[\w .,/#;…-]*"`
	const chart = `^flowchart TD\n  n0\[` + label + `\]\n  m0\(\[` + label + `\]\)\n  m0 -\.->\|"missing"\| n0\n$`
	if !regexp.MustCompile(chart).MatchString(out.String()) {
		t.Errorf("got %s", out.String())
	}
}

func TestNoMermaidLabelReadsAsADirection(t *testing.T) {
	// Mermaid takes a whole line that matches this for a command, and draws nothing of it.
	command := regexp.MustCompile(`direction\s+(TB|BT|RL|LR|TD)`)
	node := knobe.Node{Path: "redirection TB", Title: "Wind direction LR", Parents: []knobe.Link{{Title: "direction  RL"}}}
	var out strings.Builder
	LineageMermaid(&out, knobe.Trace([]knobe.Node{node}))
	if command.MatchString(out.String()) || !strings.Contains(out.String(), "Wind direction#32;LR") {
		t.Errorf("got %s", out.String())
	}
}

// withManyParents returns a file whose 500 links resolve, except for the last 300, and which has 7 more.
func withManyParents() *knobe.Lineage {
	nodes := chain(2)
	nodes[1].Parents = slices.Repeat([]knobe.Link{{Hash: "h0"}}, 200)
	for i := range 300 {
		nodes[1].Parents = append(nodes[1].Parents, knobe.Link{Title: fmt.Sprint("Lost ", i)})
	}
	nodes[1].Unfollowed = 7
	return knobe.Trace(nodes)
}

func TestManyLinksAreShownInPartAndCounted(t *testing.T) {
	lineage := withManyParents()
	var tree, chart strings.Builder
	LineageTree(&tree, lineage)
	LineageMermaid(&chart, lineage)
	inPage := strings.Join(newGraphs(lineage)[0].Links, "\n")
	for text, wants := range map[string][]string{
		tree.String():          {`"Lost 99"`, "and 200 more links with a fault", "7 more parents not followed"},
		inPage:                 {`"Lost 39"`, "and 260 more links with a fault", "7 more parents not followed"},
		chart.String():         {"7 more parents not followed"},
		LineageCounts(lineage): {"300 missing", "Not followed: 7 links."},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in the text that ends %q", want, text[max(len(text)-200, 0):])
			}
		}
	}
	if strings.Contains(tree.String(), `"Lost 100"`) || strings.Contains(inPage, `"Lost 40"`) {
		t.Error("more faults are listed than the limit allows")
	}
}

func TestAPageKeepsFewOfManyTermsAndCountsAllTheRest(t *testing.T) {
	const count = 3 * knobe.MaxListedTerms
	extra := map[string]string{"privacy_level": "internal"}
	for i := range count {
		extra[fmt.Sprint("ext-", i)] = ""
	}
	file, err := knobe.Create(knobe.Draft{
		License: "CC0", Body: "Text.", QuarantineStatus: "trusted",
		ExtraFields: strictjson.Marshal(extra, strictjson.Compact),
	})
	if err != nil {
		t.Fatal(err)
	}
	answers := newTerms(&verify.Result{Path: "many", Content: verify.Content{Knobe: file}}).Answers
	read, publish := answers[0], answers[2]
	// The privacy level is one more obligation.
	rest := fmt.Sprintf("There are %d more", count+1-maxReasons)
	if len(read.Reasons) != maxReasons+1 || !strings.HasPrefix(read.Reasons[maxReasons], rest) {
		t.Errorf("got %d reasons, ending in %q", len(read.Reasons), read.Reasons[len(read.Reasons)-1])
	}
	if publish.Allowed != knobe.Denied || len(publish.Reasons) != 1 {
		t.Errorf("publishing: got %+v", publish)
	}
}
