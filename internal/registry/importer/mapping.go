package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// Placeholder stands in a [Suggestion] for what only the operator knows. [ParseMapping] refuses it.
const Placeholder = "<FILL IN>"

// A Mapping says where a table's members come from, if not from the columns that have their names.
// The zero Mapping maps nothing.
type Mapping struct {
	// columns give a header, or several with + between them. Constants give the text of a cell.
	columns, constants []assignment
	// constantJSON holds the constants as members of an object.
	constantJSON objectBuilder
	// kind is empty unless it is one of the constants.
	kind record.Kind
}

// An assignment is one MEMBER=TEXT.
type assignment struct{ member, text string }

func (a assignment) String() string { return a.member + "=" + a.text }

// A MappingError is a fault in one of the texts that [ParseMapping] was given.
type MappingError struct {
	Text string
	// IsConstant tells which of the two lists has the text.
	IsConstant bool
	Err        error
}

func (e *MappingError) Error() string { return fmt.Sprintf("%.80q: %v", e.Text, e.Err) }

// ParseMapping reads columns of the form MEMBER=HEADER or MEMBER=HEADER+HEADER, and constants of the
// form MEMBER=VALUE. It uses the kind and the date order of the options. The error is a [*MappingError].
func ParseMapping(columns, constants []string, options Options) (Mapping, error) {
	var m Mapping
	// The kind decides which members there are, wherever it stands among the constants.
	for _, text := range constants {
		if name, value, _ := strings.Cut(text, "="); table.Key(name) == "kind" {
			m.kind, _ = record.ParseKind(table.Key(value)) // addConstant reports a bad one
		}
	}
	kind := cmp.Or(m.kind, options.Kind)
	for _, text := range columns {
		column, err := m.parseAssignment(text, kind)
		if err != nil {
			return Mapping{}, &MappingError{Text: text, Err: err}
		}
		m.columns = append(m.columns, column)
	}
	for _, text := range constants {
		constant, err := m.parseAssignment(text, kind)
		if err == nil {
			err = m.addConstant(constant, options)
		}
		if err != nil {
			return Mapping{}, &MappingError{Text: text, IsConstant: true, Err: err}
		}
	}
	return m, nil
}

func (m *Mapping) parseAssignment(text string, kind record.Kind) (assignment, error) {
	// No member has = in its name, so any later one belongs to the header or the value.
	name, value, hasSign := strings.Cut(text, "=")
	parsed := assignment{member: table.Key(name), text: strings.TrimSpace(value)}
	switch {
	case strings.Contains(text, Placeholder):
		return parsed, errors.New(Placeholder + " is still to be replaced")
	case !hasSign || parsed.member == "":
		return parsed, errors.New("it must start with a field's name and =")
	case !kindAllows(kind, parsed.member):
		return parsed, unknownField(parsed, name, kind)
	case parsed.text == "":
		// An unset variable of a shell looks like this, and must not take an expiry away.
		return parsed, errors.New("nothing follows the =")
	case slices.Contains(m.members(), parsed.member):
		return parsed, fmt.Errorf("%s is given twice; give it one column, one join of columns or one value",
			parsed.member)
	}
	return parsed, nil
}

func unknownField(parsed assignment, name string, kind record.Kind) error {
	problem := fmt.Sprintf("no kind of record has the field %.60q", name)
	if kind != "" {
		problem = fmt.Sprintf("the kind %s has no field %.60q", kind, name)
	}
	if kindAllows(kind, table.Key(parsed.text)) {
		return fmt.Errorf("%s; the field comes first, as in %s=%.60s", problem, table.Key(parsed.text), name)
	}
	if meant := membersLike(name, kind); meant != nil {
		return fmt.Errorf("%s; did you mean %s?", problem, strings.Join(meant, " or "))
	}
	return fmt.Errorf("%s; the fields are %s", problem, strings.Join(membersOf(kind), ", "))
}

// addConstant checks a value once, so that a bad one is not reported for every row.
func (m *Mapping) addConstant(constant assignment, options Options) error {
	if constant.member == "kind" && m.kind != "" && options.Kind != "" && m.kind != options.Kind {
		return fmt.Errorf("the kind is also given as %s", options.Kind)
	}
	json, fault := convertCell(constant.member, constant.text, options.DateOrder)
	if fault != nil {
		return record.Problems{fault.in(constant.member, constant.text)}
	}
	if problems := checkAlone(constant.member, json, cmp.Or(m.kind, options.Kind)); problems != nil {
		return problems
	}
	m.constants = append(m.constants, constant)
	m.constantJSON.add(constant.member, json)
	return nil
}

// checkAlone applies the rules for one member. With no kind, the value must suit some kind that has the member.
func checkAlone(member string, json []byte, kind record.Kind) record.Problems {
	var object objectBuilder
	object.add(member, json)
	alone := decodeRow(0, object.text())
	if alone.problems != nil {
		return alone.problems
	}
	var problems record.Problems
	for _, candidate := range kindOrAll(kind) {
		isOwn := member == "kind" || slices.Contains(membersOf(candidate), member)
		if kind == "" && !isOwn {
			continue
		}
		_, found := alone.parse(candidate, time.Now())
		found = slices.DeleteFunc(found, func(problem record.Problem) bool { return problem.Member != member })
		if len(found) == 0 {
			return nil
		}
		if problems == nil {
			problems = found
		}
	}
	return problems
}

func (m *Mapping) isEmpty() bool { return m.columns == nil && m.constants == nil }

// constantYes returns the constant that makes every record say yes, if there is one.
func (m *Mapping) constantYes() (assignment, bool) {
	for _, constant := range m.constants {
		if holdsState(constant.member) && record.IsYes(table.Key(constant.text)) {
			return constant, true
		}
	}
	return assignment{}, false
}

// members returns the members that the mapping gives.
func (m *Mapping) members() []string {
	var members []string
	for _, given := range slices.Concat(m.columns, m.constants) {
		members = append(members, given.member)
	}
	return members
}

// splitHeaders returns the headers that a text such as First+Last joins, or nil if keys lack one of them.
// A header may hold + itself, so longer names are tried first.
func splitHeaders(text string, keys []string) []string {
	pieces := strings.Split(text, "+")
	// splits[i] holds the headers that the pieces from i on make up.
	splits := make([][]string, len(pieces)+1)
	splits[len(pieces)] = []string{}
	for start := len(pieces) - 1; start >= 0; start-- {
		for end := len(pieces); end > start && splits[start] == nil; end-- {
			if splits[end] == nil {
				continue
			}
			name := strings.TrimSpace(strings.Join(pieces[start:end], "+"))
			if key := table.Key(name); key != "" && slices.Contains(keys, key) {
				splits[start] = slices.Concat([]string{name}, splits[end])
			}
		}
	}
	return splits[0]
}
