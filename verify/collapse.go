package verify

import "fmt"

// maxListedAlike is how many like faults are listed one by one. If there are more, the first stands for them all.
const maxListedAlike = 10

// standFor makes a finding the first of count like faults.
func (f *Finding) standFor(count int) {
	f.Count = count
	f.Message += fmt.Sprintf(" (and %d more like it)", count-1)
}

// A findingPile gathers findings that may come by the thousand, and keeps only a few of each code.
type findingPile struct {
	kept   []Finding
	counts map[Code]int
}

func (p *findingPile) add(line int, code Code, message, fix string) {
	if p.counts == nil {
		p.counts = map[Code]int{}
	}
	p.counts[code]++
	if p.counts[code] <= maxListedAlike {
		p.kept = append(p.kept, Finding{Code: code, Message: message, Fix: fix, Line: line})
	}
}

// addPile adds the findings of a pile. A code that has too many is reported once, with its count.
func (e *examination) addPile(pile *findingPile) {
	collapsed := map[Code]bool{}
	for _, kept := range pile.kept {
		if collapsed[kept.Code] {
			continue
		}
		finding := e.addFindingAt(kept.Line, kept.Code, kept.Message, kept.Fix)
		if count := pile.counts[kept.Code]; count > maxListedAlike {
			finding.standFor(count)
			collapsed[kept.Code] = true
		}
	}
}
