package verify

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/nomue"
)

// An awkwardPaper repeats a piece of text that could make a reader search or copy the same bytes again and again.
type awkwardPaper struct{ name, start, repeated string }

var awkwardPapers = []awkwardPaper{
	{"prose.md", "", "The seedlings in *compost* grew for 14 days at 21.5 °C (Smith et al., 2001).\n"},
	{"results.txt", "", "It grew, t(12.8) = 3.44, p = .005. "},
	{"one-sentence.txt", "", "sand 12.9 ± 1.5, compost 15.3 ± 1.1, one-sided t(12.8) = 3.44, p = .005, "},
	{"clauses.txt", "", "It gave 15.3 vs. 12.9, but that was 2.4 ± 0.6. It was t(12.8) = 3.44, and p = .005. "},
	{"brackets.txt", "", "(s(s(s(s(s(s(s(s(s(s(s(s1±1 t(9)=1. "},
	{"heading.txt", strings.Repeat("compost ", 200) + "| sand | t | p\n",
		"15.30 ± 1.15 | 12.93 ± 1.52 | 3.439 | .0045 |      \n"},
	{"one-test.txt", "t(12.8) = 3.44", ", p = .005, M = 15.3"},
	{"labels.txt", "", "t( p = 95% CI [ M "},
	{"digits.txt", "t = 1", ",111"},
	{"blanks.txt", "t", " \n"},
	{"table.txt", "t | df | p\n", "Height | 3.44 | 12.8 | .005\n"},
	{"unclosed.md", "", "[ <a ` & ~ {-- {>> "},
	{"spans.md", "", "[[a]{.b}"},
	{"nested.html", "", "<p><b></i>"},
	{"braces.tex", "", `{\emph{\iftrue\\[`},
	{"macros.tex", `\newcommand{\r}[1]{t(9) = #1}`, `\r{1.1} as before, `},
}

func (p awkwardPaper) content(size int) []byte {
	return []byte(p.start + strings.Repeat(p.repeated, size/len(p.repeated)))
}

// checkAgainst does all that a run does with a paper.
func checkAgainst(t testing.TB, name string, content []byte) {
	paper, err := ReadPaper(name, content)
	if err != nil {
		t.Fatal(err)
	}
	record := checkSeedlings(t, nil).Content.Record
	paper = paper.Among(slices.Values([]*nomue.Record{record}))
	paper.Summary()
	if result := checkSeedlings(t, paper); result.Gate == Unchecked {
		t.Fatalf("got %+v", result.Findings)
	}
}

func TestWorkOnAPaperGrowsWithItsSize(t *testing.T) {
	for _, paper := range awkwardPapers {
		allocated := func(size int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			checkAgainst(t, paper.name, paper.content(size))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(20_000), allocated(200_000); large > 15*small {
			t.Errorf("%s: ten times the text allocates %d bytes in place of %d", paper.name, large, small)
		}
	}
}

// BenchmarkPaper shows linear time as the same MB/s at both sizes.
func BenchmarkPaper(b *testing.B) {
	for _, paper := range awkwardPapers {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", paper.name, megabytes), func(b *testing.B) {
				content := paper.content(megabytes * 1_000_000)
				b.SetBytes(int64(len(content)))
				for b.Loop() {
					checkAgainst(b, paper.name, content)
				}
			})
		}
	}
}
