package check

import "fmt"

// maxListedAlike is how many like faults are listed before they collapse into one.
const maxListedAlike = 10

// standFor makes a finding the first of count like faults.
func (f *Finding) standFor(count int) {
	f.Count = count
	f.Message += fmt.Sprintf(" (and %d more like it)", count-1)
}

// A collapser adds findings that may come by the thousand. If a code has too many,
// its first stands for them all.
type collapser struct {
	file   *File
	counts map[string]int
	start  int // the index of its first finding in the file
}

func (f *File) collapsing() *collapser { return &collapser{f, map[string]int{}, len(f.Findings)} }

func (c *collapser) find(code *Code, line int, message, fix string) {
	if c.counts[code.Name]++; c.counts[code.Name] <= maxListedAlike {
		c.file.find(code, line, message, fix)
	}
}

func (c *collapser) finish() {
	added := c.file.Findings[c.start:]
	c.file.Findings = c.file.Findings[:c.start]
	for _, finding := range added {
		count, listed := c.counts[finding.Code]
		if count > maxListedAlike {
			finding.standFor(count)
			delete(c.counts, finding.Code)
		}
		if listed {
			c.file.Findings = append(c.file.Findings, finding)
		}
	}
}
