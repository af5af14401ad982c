package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// A Suggestion is the options under which a table would probably be imported. It is a guess, for
// the operator to check. It includes those of the given options that fit.
type Suggestion struct {
	// Kind is empty if a column or a constant gives it.
	Kind record.Kind
	// Columns and Constants are as [ParseMapping] takes them. They may hold a [Placeholder].
	Columns, Constants []string
	Ignore             []string
	IgnoreUnmapped     bool
	// DateOrder is a [Placeholder] if the operator must choose one.
	DateOrder DateOrder
	// Notes say what to fill in and what to check.
	Notes []string

	// kinds are those that the records seem to have.
	kinds []record.Kind
}

// mayNotFit reports whether the header could be why rows are refused.
func (p *plan) mayNotFit() bool {
	given := p.members()
	isComplete := func(kind record.Kind) bool { return len(lackedBy(given, kind)) == 0 }
	isForeign := func(member string) bool { return !kindAllows(p.kind, member) }
	hasKind := p.kind != "" || slices.Contains(given, "kind")
	return p.problems != nil || !hasKind ||
		slices.ContainsFunc(given, isForeign) || !slices.ContainsFunc(kindOrAll(p.kind), isComplete)
}

// suggestBlindly is for a table in which no header is familiar. It can only list what the kind needs.
func suggestBlindly(likely table.Row, options Options) *Suggestion {
	kind := cmp.Or(options.Mapping.kind, options.Kind)
	if kind == "" || len(likely.Cells) < 2 {
		return nil
	}
	suggestion := &Suggestion{
		Kind:           options.Kind,
		Ignore:         options.Ignore,
		IgnoreUnmapped: true,
		DateOrder:      options.DateOrder,
		kinds:          []record.Kind{kind},
	}
	var given []string
	for _, constant := range options.Mapping.constants {
		suggestion.Constants = append(suggestion.Constants, constant.String())
		given = append(given, constant.member)
	}
	for _, member := range lackedBy(given, kind) {
		suggestion.Columns = append(suggestion.Columns, assignment{member, Placeholder}.String())
	}
	suggestion.Notes = []string{"replace each " + Placeholder + " with a header, and map any expiry or revocation too"}
	return suggestion
}

// suggest returns nil if the table itself must change first.
func (s *sheet) suggest() *Suggestion {
	if s.problems.Has(repeatedColumn) || s.problems.Has(joinedID) || s.problems.Has(tallHeader) {
		return nil
	}
	g := s.bestGuess()
	suggestion := &Suggestion{Ignore: slices.Clone(s.options.Ignore), DateOrder: s.options.DateOrder}
	suggestion.kinds = g.kinds
	suggestion.Kind = s.options.Kind
	if g.columnsOf("kind") == nil && s.options.Mapping.kind == "" {
		suggestion.Kind = g.kinds[0]
	}
	for _, constant := range s.options.Mapping.constants {
		suggestion.Constants = append(suggestion.Constants, constant.String())
	}
	g.settleState(suggestion)
	// A command is easier to check with its fields in the usual order.
	order := membersOf(g.kinds[0])
	slices.SortStableFunc(g.fields, func(a, b field) int {
		return cmp.Compare(slices.Index(order, a.member), slices.Index(order, b.member))
	})
	g.addColumns(suggestion)
	g.addLacking(suggestion)
	g.askAboutEnds(suggestion)
	g.leaveOutRest(suggestion)
	g.checkDateOrder(suggestion)
	return suggestion
}

// settleState deals with a status in the table's own words, and with a table that has none.
func (g *guess) settleState(suggestion *Suggestion) {
	yes := stateOf(g.kinds[0])
	columns := g.columnsOf(yes.member)
	if len(g.kinds) > 1 || columns == nil {
		return
	}
	name := g.sheet.nameOf(columns[0])
	values := g.sheet.survey.columns[columns[0]]
	isAllowed := func(value string) bool { return checkAlone(yes.member, quote(table.Key(value)), g.kinds[0]) == nil }
	if values.all(isAllowed) {
		return
	}
	isChosen := slices.Contains(g.sheet.options.Mapping.members(), yes.member)
	if isChosen || !g.sheet.alwaysAffirms(columns[0]) {
		suggestion.notef("first change the words in the column %s, which holds %s: %s must be one of %s",
			name, values.examples(), yes.member, strings.Join(statesOf(g.kinds[0]), ", "))
		return
	}
	g.fields = slices.DeleteFunc(g.fields, func(f field) bool { return f.member == yes.member })
	g.settled = yes.member
	suggestion.Constants = append(suggestion.Constants, yes.String())
	suggestion.Ignore = append(suggestion.Ignore, g.headerOf(columns[0]))
	suggestion.notef("the column %s holds only %s, so the command makes every record %s",
		name, values.examples(), yes.text)
}

func (s *Suggestion) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// headerOf returns a header on one line.
func (g *guess) headerOf(column int) string {
	return strings.Join(strings.Fields(g.sheet.header.Cell(column)), " ")
}

func (g *guess) addColumns(suggestion *Suggestion) {
	for _, f := range g.fields {
		isChosen := slices.Contains(g.sheet.options.Mapping.members(), f.member)
		if !isChosen && len(f.columns) == 1 && g.sheet.keys[f.columns[0]] == f.member {
			continue
		}
		var headers []string
		for _, column := range f.columns {
			headers = append(headers, g.headerOf(column))
		}
		suggestion.Columns = append(suggestion.Columns, assignment{f.member, strings.Join(headers, "+")}.String())
		if f.member == "id" && !isChosen && wholly(aPerson+anID).MatchString(squeeze(headers[0])) {
			suggestion.notef("%s seems to identify a person, whose next credential would then replace this one",
				g.sheet.nameOf(f.columns[0]))
		}
	}
}

// addLacking adds what a record needs, or the operator asked for, and no column seems to give.
func (g *guess) addLacking(suggestion *Suggestion) {
	given := append(g.members(), g.settled)
	for _, mapped := range g.sheet.options.Mapping.columns {
		if !slices.Contains(given, mapped.member) {
			suggestion.askForColumn(mapped.member)
			given = append(given, mapped.member)
		}
	}
	for _, kind := range g.kinds {
		for _, member := range lackedBy(given, kind) {
			given = append(given, member)
			switch {
			case holdsState(member):
				g.addLackingState(suggestion, stateOf(kind))
			case holdsID(member) || member == "claim_text":
				suggestion.askForColumn(member)
			default:
				suggestion.Constants = append(suggestion.Constants, assignment{member, Placeholder}.String())
				suggestion.notef("no column seems to give %s: fill in its value, or map a column to it", member)
			}
		}
	}
}

func (s *Suggestion) askForColumn(member string) {
	s.Columns = append(s.Columns, assignment{member, Placeholder}.String())
	s.notef("fill in the header of the column that gives %s", member)
}

// addLackingState suggests a yes for every record only if no column could speak against it.
func (g *guess) addLackingState(suggestion *Suggestion, yes assignment) {
	s := g.sheet
	open := assignment{yes.member, Placeholder}
	free := g.freeColumns()
	if index := slices.IndexFunc(free, s.mayDeny); index >= 0 {
		g.asksForState = true
		suggestion.Columns = append(suggestion.Columns, open.String())
		suggestion.notef("the column %s %s, so add a column that gives each row's %s (%s), and fill in its header",
			s.nameOf(free[index]), s.whatItHolds(free[index]), yes.member, strings.Join(statesOf(g.kinds[0]), ", "))
		return
	}
	isNoStatus := func(column int) bool { return s.isHarmless(column) || s.mayExpire(column) }
	if unclear := slices.DeleteFunc(free, isNoStatus); len(unclear) > 0 {
		suggestion.Constants = append(suggestion.Constants, open.String())
		suggestion.notef("no column seems to give the %s: fill in %s if that is true of every row, "+
			"but first check that nothing in %s ends a record", yes.member, yes.text, s.listNames(unclear, " or "))
		return
	}
	suggestion.Constants = append(suggestion.Constants, yes.String())
	suggestion.notef("no column seems to give the %s, so the command makes every record %s", yes.member, yes.text)
}

// askAboutEnds keeps the command from running until the operator has decided on each column that may end a record.
func (g *guess) askAboutEnds(suggestion *Suggestion) {
	s := g.sheet
	free := g.freeColumns()
	for _, column := range free[:min(len(free), maxListedColumns)] {
		if !s.mayExpire(column) && (g.asksForState || !s.mayDeny(column)) {
			continue
		}
		g.fields = append(g.fields, field{Placeholder, []int{column}})
		suggestion.Columns = append(suggestion.Columns, assignment{Placeholder, g.headerOf(column)}.String())
		suggestion.notef("fill in the field that the column %s gives, since %s; ignore it only if it ends no record",
			s.nameOf(column), s.concernAbout(column))
	}
}

// freeColumns returns those that give no member, and that the operator has not ignored.
func (g *guess) freeColumns() []int {
	var free []int
	for column, key := range g.sheet.keys {
		isEmpty := key == "" && g.sheet.survey.columns[column].samples == nil
		if membersFrom(column, g.fields) == nil && !isEmpty && !record.IsComputed(key) && !g.sheet.options.ignores(key) {
			free = append(free, column)
		}
	}
	return free
}

func (g *guess) leaveOutRest(suggestion *Suggestion) {
	s := g.sheet
	suggestion.IgnoreUnmapped = s.options.IgnoreUnmapped
	settled := Options{Ignore: suggestion.Ignore}
	free := slices.DeleteFunc(g.freeColumns(), func(column int) bool { return settled.ignores(s.keys[column]) })
	if len(free) == 0 {
		return
	}
	suggestion.notef("the command leaves out %s", s.listNames(free, ", "))
	kind := g.kinds[0]
	if g.columnsOf("kind") != nil {
		kind = ""
	}
	for _, column := range free {
		if mayGoUnmapped(kind, s.keys[column]) {
			suggestion.IgnoreUnmapped = true
		} else if header := g.headerOf(column); !slices.Contains(suggestion.Ignore, header) {
			suggestion.Ignore = append(suggestion.Ignore, header)
		}
	}
	for _, column := range free[:min(len(free), maxGuessedColumns)] {
		if concern := s.concernAbout(column); concern != "" {
			suggestion.notef("check the column %s before you leave it out: %s", s.nameOf(column), concern)
		}
	}
}

// checkDateOrder asks for the order of day and month if some date needs it, unless the other dates show it.
func (g *guess) checkDateOrder(suggestion *Suggestion) {
	var ambiguous string
	orders := []DateOrder{DayFirst, MonthFirst}
	for _, f := range g.fields {
		if !holdsDate(f.member) {
			continue
		}
		for _, sample := range g.sheet.survey.columns[f.columns[0]].samples {
			if hasDateFault(sample, suggestion.DateOrder, AmbiguousDate) {
				ambiguous = sample
			}
			orders = slices.DeleteFunc(orders, func(o DateOrder) bool { return hasDateFault(sample, o, NotInDateOrder) })
		}
	}
	switch {
	case ambiguous == "":
	case len(orders) == 1:
		suggestion.DateOrder = orders[0]
		suggestion.notef("%q is read in the order %s, which is the only one that fits the other dates",
			ambiguous, orders[0])
	default:
		suggestion.DateOrder = Placeholder
		suggestion.notef("fill in the order of a date such as %q: %s if the day is first, or %s",
			ambiguous, DayFirst, MonthFirst)
	}
}

func hasDateFault(value string, order DateOrder, cause record.Cause) bool {
	_, fault := readDate(value, order)
	return fault != nil && fault.cause == cause
}
