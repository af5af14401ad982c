package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A problem is a kind of fault that many rows can share.
type problem struct{ what, fix string }

var (
	missingOutcome  = problem{"the outcome is missing", "fill it in; a Record declares that no value is missing, so assay drops no row"}
	notANumber      = problem{"the outcome is not a number", "write a plain number, without a unit; remove any row of totals or notes"}
	ambiguousNumber = problem{"the mark in the outcome could be for decimals or for thousands", "pass --decimal point or --decimal comma"}
	missingGroup    = problem{"the group is missing", "name the group in every row; remove any row of totals or notes"}
	summaryRow      = problem{"this looks like a summary, not an observation", "remove the row"}
	missingUnit     = problem{"the unit id is missing", "give every row its own id"}
	repeatedUnit    = problem{"a unit appears more than once", "correct the id; if a unit really was measured twice, the groups are not independent and this test does not apply"}
)

// problems gathers every fault of a table, so that one run names them all.
type problems struct {
	kinds    []problem
	cells    map[problem][]cell
	messages []string
}

func (p *problems) add(kind problem, c cell) {
	if p.cells == nil {
		p.cells = map[problem][]cell{}
	}
	if !slices.Contains(p.kinds, kind) {
		p.kinds = append(p.kinds, kind)
	}
	p.cells[kind] = append(p.cells[kind], c)
}

func (p *problems) general(message string) { p.messages = append(p.messages, message) }

func (p *problems) err() error {
	messages := p.messages
	for _, kind := range p.kinds {
		messages = append(messages, fmt.Sprintf("%s: %s; %s", places(p.cells[kind]), kind.what, kind.fix))
	}
	if messages == nil {
		return nil
	}
	return errors.New(strings.Join(messages, "\n  "))
}

// places lists the first few lines, each with its text if it has any.
func places(cells []cell) string {
	const most = 10
	var list []string
	for _, c := range cells[:min(len(cells), most)] {
		place := fmt.Sprint("line ", c.line)
		if c.text != "" {
			place += fmt.Sprintf(" (%.40q)", c.text)
		}
		list = append(list, place)
	}
	if len(cells) > most {
		list = append(list, fmt.Sprintf("and %d more", len(cells)-most))
	}
	return strings.Join(list, ", ")
}
