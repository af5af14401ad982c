package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// A guess is one reading of a header, as that of some kinds of record.
type guess struct {
	sheet *sheet
	// kinds has several only if a column says so.
	kinds  []record.Kind
	fields []field
	// squeezed are the headers that may be guessed at, by column. The others are "".
	squeezed []string
	// settled is the member whose column a constant replaces, if there is one.
	settled string
	// asksForState means that the operator must add a column for the status, since another seems to say no.
	asksForState bool
}

// bestGuess tries each kind that the table may have.
func (s *sheet) bestGuess() *guess {
	if column, kinds := s.findKindColumn(); kinds != nil {
		return s.guessAs(kinds, field{"kind", []int{column}})
	}
	var best *guess
	for _, kind := range kindOrAll(cmp.Or(s.options.Mapping.kind, s.options.Kind)) {
		if g := s.guessAs([]record.Kind{kind}); best == nil || g.score() > best.score() {
			best = g
		}
	}
	return best
}

// findKindColumn returns the column that gives the kinds, with those that it names.
func (s *sheet) findKindColumn() (column int, kinds []record.Kind) {
	columns := s.columnsOf("kind")
	if columns == nil {
		return 0, nil
	}
	for _, sample := range s.survey.columns[columns[0]].samples {
		if kind, err := record.ParseKind(table.Key(sample)); err == nil && kind != "" && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return columns[0], kinds
}

func (s *sheet) guessAs(kinds []record.Kind, known ...field) *guess {
	g := &guess{sheet: s, kinds: kinds, fields: known}
	for column, key := range s.keys[:min(len(s.keys), maxGuessedColumns)] {
		g.squeezed = append(g.squeezed, squeeze(s.header.Cell(column)))
		if _, err := s.reader.Column(s.header.Cell(column)); err != nil || s.options.ignores(key) {
			g.squeezed[column] = ""
		}
	}
	for _, mapped := range s.options.Mapping.columns {
		if columns := s.columnsOf(mapped.member); columns != nil {
			g.take(mapped.member, columns...)
		} else {
			g.takeMisspelt(mapped)
		}
	}
	for column, key := range s.keys {
		if isMember(key) && key != "kind" && g.allows(key) && !s.options.ignores(key) && !g.misleads(column) {
			g.take(key, column)
		}
	}
	g.takeNameParts()
	for _, kind := range kinds {
		g.takeSynonyms(kind)
	}
	return g
}

// score prefers the kind that explains the most columns, and then the one that lacks the least.
func (g *guess) score() int {
	const perColumn = 2 // more than a lacking member costs
	score := 0
	for _, f := range g.fields {
		score += perColumn * len(f.columns)
	}
	for _, member := range g.sheet.options.Mapping.members() {
		if !g.allows(member) {
			score -= perColumn * len(g.sheet.keys)
		}
	}
	return score - len(lackedBy(g.members(), g.kinds[0]))
}

func (g *guess) allows(member string) bool {
	return slices.ContainsFunc(g.kinds, func(kind record.Kind) bool { return kindAllows(kind, member) })
}

func (g *guess) columnsOf(member string) []int { return columnsOf(member, g.fields) }

// members returns those that have a column or a constant.
func (g *guess) members() []string {
	var members []string
	for _, constant := range g.sheet.options.Mapping.constants {
		members = append(members, constant.member)
	}
	for _, f := range g.fields {
		members = append(members, f.member)
	}
	return members
}

// take gives columns to a member that has none yet.
func (g *guess) take(member string, columns ...int) {
	if !slices.Contains(g.members(), member) {
		g.fields = append(g.fields, field{member, columns})
	}
}

// find returns the first free column whose header passes a test and whose values suit a member, or -1.
func (g *guess) find(member string, matches func(squeezed string) bool) int {
	for column, squeezed := range g.squeezed {
		if squeezed != "" && matches(squeezed) && membersFrom(column, g.fields) == nil && g.suits(member, column) {
			return column
		}
	}
	return -1
}

var honorific = sync.OnceValue(func() *regexp.Regexp { return wholly(`(?i)(mr|mrs|ms|miss|mx|dr|prof|herr|frau)\.?`) })

// suits reports whether a column's values could be those of a member.
func (g *guess) suits(member string, column int) bool {
	values := g.sheet.survey.columns[column]
	switch {
	case values.samples == nil:
		return true
	case holdsDate(member):
		return slices.ContainsFunc(values.samples, resemblesDate)
	case member == "title":
		return !slices.ContainsFunc(values.samples, isHonorific)
	case member == "holder_public":
		return values.all(isAnyFlag)
	case holdsState(member) && g.squeezed[column] == "state":
		// It is more often part of an address.
		return values.denial != "" || slices.ContainsFunc(values.samples, affirms)
	}
	return true
}

// isHonorific passes over MS, which is a degree.
func isHonorific(value string) bool { return value != "MS" && honorific().MatchString(value) }

func resemblesDate(value string) bool {
	_, fault := readDate(value, "")
	return fault == nil || fault.cause != notADate
}

// misleads reports whether a column has a member's name, but another meaning.
// Title may hold Mr and Ms, and an ID beside a Diploma No is the student's.
func (g *guess) misleads(column int) bool {
	switch key := g.sheet.keys[column]; {
	case membersFrom(column, g.fields) != nil:
		return true
	case key == "title":
		return !g.suits(key, column)
	case key == "id" && g.kinds[0] == record.KindCredential:
		return g.find(key, wholly(anAward+anID).MatchString) >= 0
	}
	return false
}

// takeMisspelt corrects a mapping whose headers are nearly those of the table.
func (g *guess) takeMisspelt(mapped assignment) {
	var columns []int
	for name := range strings.SplitSeq(mapped.text, "+") {
		column := slices.Index(g.squeezed, squeeze(name))
		if column < 0 {
			column = g.find(mapped.member, func(squeezed string) bool { return isNearly(squeezed, squeeze(name)) })
		}
		if column < 0 || squeeze(name) == "" {
			return
		}
		columns = append(columns, column)
	}
	g.take(mapped.member, columns...)
}

func (g *guess) takeNameParts() {
	const member = "holder_name"
	var columns []int
	for _, part := range nameParts() {
		columns = append(columns, g.find(member, part.MatchString))
	}
	first, middle, last := columns[0], columns[1], columns[2]
	// Beside one part of a name, Name is the other part.
	plain := g.find(member, wholly("name").MatchString)
	if first < 0 {
		first = plain
	} else if last < 0 {
		last = plain
	}
	switch {
	case !g.allows(member) || first < 0 || last < 0:
	case middle < 0:
		g.take(member, first, last)
	default:
		g.take(member, first, middle, last)
	}
}

func (g *guess) takeSynonyms(kind record.Kind) {
	for _, member := range membersOf(kind) {
		column := g.find(member, func(squeezed string) bool { return isNearly(squeezed, squeeze(member)) })
		if column >= 0 && !isMember(g.sheet.keys[column]) {
			g.take(member, column)
		}
	}
	for _, s := range synonyms()[kind] {
		for _, pattern := range s.patterns {
			if column := g.find(s.member, pattern.MatchString); column >= 0 {
				g.take(s.member, column)
			}
		}
	}
}
