package check

import "fmt"

// maxListedAlike is how many like faults are listed before they collapse into one.
const maxListedAlike = 10

// standFor makes a finding the first of count like faults.
func (f *Finding) standFor(count int) {
	f.Count = count
	f.Message += fmt.Sprintf(" (and %d more like it)", count-1)
}

// A collapser adds findings that may come by the thousand. The last that it lists of
// a code stands for all that follow.
type collapser struct {
	file   *File
	counts map[*Code]int
	last   map[*Code]int // an index of the file's findings
}

func (c *collapser) find(code *Code, line int, message, fix string) {
	if c.counts == nil {
		c.counts, c.last = map[*Code]int{}, map[*Code]int{}
	}
	if c.counts[code]++; c.counts[code] <= maxListedAlike {
		c.last[code] = len(c.file.Findings)
		c.file.find(code, line, message, fix)
	}
}

func (c *collapser) finish() {
	for code, count := range c.counts {
		if count > maxListedAlike {
			c.file.Findings[c.last[code]].standFor(count - maxListedAlike + 1)
		}
	}
}
