package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
)

// maxTallies is how many of the values that a choice left out are named.
const maxTallies = 10

// A Choice is a condition or a pick of two groups, with what it left out.
type Choice struct {
	// Column and Values are spelled as in the table.
	Column string
	Values []string
	// LeftOut counts the rows that this choice left out, of those that the earlier choices kept.
	LeftOut int

	tallies []tally
}

// A tally counts the rows that were left out for having one value.
type tally struct {
	value string
	rows  int
}

func (c *Choice) leaveOut(value string) {
	c.LeftOut++
	at := slices.IndexFunc(c.tallies, func(t tally) bool { return t.value == value })
	switch {
	case at >= 0:
		c.tallies[at].rows++
	case len(c.tallies) < maxTallies:
		c.tallies = append(c.tallies, tally{value: value, rows: 1})
	}
}

func (c Choice) leftOutValues() []string {
	var values []string
	for _, t := range c.tallies {
		values = append(values, t.value)
	}
	return values
}

// String returns a text such as "dose = 1" or "feed = soy or linseed".
func (c Choice) String() string {
	values := slices.Clone(c.Values)
	for i, value := range values {
		if value == "" {
			values[i] = "(blank)"
		}
	}
	return c.Column + " = " + strings.Join(values, " or ")
}

// describe says how many rows the choice left out. It names their values, so that a misspelling shows.
func (c Choice) describe() string {
	text := fmt.Sprintf("choosing %s left out %s", c, printable.Count(c.LeftOut, "row"))
	if c.LeftOut == 0 {
		return text
	}
	var parts []string
	unnamed := c.LeftOut
	for _, t := range c.tallies {
		parts = append(parts, fmt.Sprintf("%d with %.40q", t.rows, t.value))
		unnamed -= t.rows
	}
	if unnamed > 0 {
		parts = append(parts, fmt.Sprintf("and %d with other values", unnamed))
	}
	return text + ": " + strings.Join(parts, ", ")
}

// choicesWarning goes with every choice, because no program can tell a population from an exclusion.
const choicesWarning = "these choices define the study's population, and the Record does not show them; " +
	"they must not be used to exclude values, such as outliers, so report them with the result"

// describeChoices returns a line for each of the sample's choices.
func (s Sample) describeChoices() []string {
	var lines []string
	for _, choice := range s.Choices {
		lines = append(lines, choice.describe())
	}
	return lines
}

// describeMissing lists every outcome that was dropped, in the table's order.
func (s Sample) describeMissing() string {
	missing := slices.Clone(s.missing)
	slices.SortStableFunc(missing, func(a, b observation) int { return a.row.line - b.row.line })
	var places []string
	for _, o := range missing {
		details := fmt.Sprintf("group %.40q", o.group)
		if o.row.unit != "" {
			details = fmt.Sprintf("unit %.40q, %s", o.row.unit, details)
		}
		if o.outcome.text != "" {
			details += fmt.Sprintf(", written %q", o.outcome.text)
		}
		places = append(places, fmt.Sprintf("line %d (%s)", o.row.line, details))
	}
	return printable.Count(len(missing), "missing outcome") + ": " + strings.Join(places, ", ")
}
