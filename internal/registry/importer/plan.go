package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// A plan says what becomes of each column of a table.
type plan struct {
	header  table.Row
	keys    []string
	options Options

	fields []field
	// kind is that of every record. It is empty if a column gives the kind, or nothing does.
	kind record.Kind
	// ignored are the columns that the operator named, and unmapped those that Options.IgnoreUnmapped leaves out.
	ignored, unmapped []int
	// unnamed columns are a problem only in a row that has something in them.
	unnamed []int
	// problems say why the header does not fit. If there are any, no row is converted.
	problems record.Problems
}

// A field is a member, with the columns whose cells are joined to give it.
type field struct {
	member  string
	columns []int
}

func newPlan(reader *table.Reader, options Options) *plan {
	p := &plan{header: reader.Header, keys: reader.Keys(), options: options}
	for _, column := range options.Mapping.columns {
		p.addMapped(column, reader)
	}
	mapped := slices.Clone(p.fields)
	p.kind = p.findKind()

	var unknown []int
	for column, key := range p.keys {
		mappedTo := membersFrom(column, mapped)
		switch {
		case mappedTo != nil:
			if p.keepsOwnMeaning(key, mappedTo) {
				p.addNamed(column)
			}
		case record.IsComputed(key) || options.ignores(key):
			p.ignored = append(p.ignored, column)
		case key == "" && p.header.MergedIn(column) != "":
			p.refuse(tallHeader, "%.60q is merged into the header from a row above; give the table a header of one row",
				p.header.MergedIn(column))
		case key == "" && membersFrom(p.header.MergedFrom(column), p.fields) != nil:
			// Under Name, merged over two columns, the second holds half of each name.
			p.unnamed = append(p.unnamed, column)
		case options.IgnoreUnmapped && mayGoUnmapped(p.kind, key):
			p.unmapped = append(p.unmapped, column)
		case key == "":
			p.unnamed = append(p.unnamed, column)
		case !isMember(key):
			unknown = append(unknown, column)
		default:
			p.addNamed(column)
		}
	}
	if unknown != nil {
		p.refuse(UnknownColumn, "no kind of record has a member named %s", p.listNames(unknown, " or "))
	}
	// Under plain headers, each row says what it lacks.
	isPlain := options.Mapping.isEmpty() && !options.IgnoreUnmapped && namesMembers(p.keys)
	if !isPlain && p.problems == nil {
		p.refuseIfIncomplete()
	}
	return p
}

// mayGoUnmapped reports whether [Options.IgnoreUnmapped] covers a column. It covers a member of
// another kind, such as notes in a table of credentials, but not one that could end a record.
func mayGoUnmapped(kind record.Kind, key string) bool {
	return !kindAllows(kind, key) && !holdsEnd(key) && !holdsState(key)
}

func (o Options) ignores(key string) bool {
	return slices.ContainsFunc(o.Ignore, func(name string) bool { return table.Key(name) == key })
}

func (p *plan) refuse(cause record.Cause, format string, args ...any) {
	problem := problemf(cause, format, args...)
	if len(p.problems) < record.MaxProblems && !slices.Contains(p.problems, problem) {
		p.problems = append(p.problems, problem)
	}
}

func (p *plan) addMapped(mapped assignment, reader *table.Reader) {
	names := splitHeaders(mapped.text, p.keys)
	if names == nil {
		p.refuse(absentColumn, "%s is mapped to %.80q, but %s", mapped.member, mapped.text, p.whyAbsent(mapped.text))
		return
	}
	if holdsID(mapped.member) && len(names) > 1 {
		p.refuse(joinedID, "%s cannot be a join, since an id has no spaces; "+
			"add a column that holds the whole id, just as it is printed", mapped.member)
		return
	}
	added := field{member: mapped.member}
	for _, name := range names {
		column, err := reader.Column(name)
		if err != nil {
			p.refuse(repeatedColumn, "several columns are named %.60q; rename all but one", name)
			return
		}
		added.columns = append(added.columns, column)
	}
	p.fields = append(p.fields, added)
}

// whyAbsent names the first part of a join that the header lacks.
func (p *plan) whyAbsent(join string) string {
	for name := range strings.SplitSeq(join, "+") {
		if key := table.Key(name); key != "" && !slices.Contains(p.keys, key) {
			return fmt.Sprintf("no column is named %.60q (the header has: %s)",
				strings.TrimSpace(name), printable.Value(strings.Join(p.header.Cells, ", ")))
		}
	}
	return "each + needs a header on both sides"
}

// addNamed adds a column that has a member's name.
func (p *plan) addNamed(column int) {
	member := p.keys[column]
	switch {
	case slices.Contains(p.options.Mapping.members(), member):
		// Neither may win silently: the column could hold the real status or expiry.
		p.refuse(OverriddenColumn, "%s is given in another way, but the table also has the column %.60q",
			member, p.header.Cell(column))
	case p.columnsOf(member) != nil:
		p.refuse(repeatedColumn, "several columns are named %s; remove all but one", member)
	default:
		p.fields = append(p.fields, field{member: member, columns: []int{column}})
	}
}

func (p *plan) findKind() record.Kind {
	mapping := p.options.Mapping
	named := slices.Index(p.keys, "kind")
	hasNamedColumn := named >= 0 && !p.options.ignores("kind") && membersFrom(named, p.fields) == nil
	if mapping.kind == "" && (hasNamedColumn || slices.Contains(mapping.members(), "kind")) {
		return ""
	}
	return cmp.Or(mapping.kind, p.options.Kind)
}

// keepsOwnMeaning reports whether a mapped column also gives the member whose name it has.
// With notes=valid_until an agent must keep its end, but with holder_name=Name a credential gets no name.
func (p *plan) keepsOwnMeaning(key string, mappedTo []string) bool {
	if p.options.ignores(key) || slices.Contains(p.options.Mapping.members(), key) {
		return false
	}
	return slices.ContainsFunc(kindOrAll(p.kind), func(kind record.Kind) bool {
		return slices.Contains(membersOf(kind), key) && kindAllows(kind, mappedTo[0])
	})
}

func (p *plan) refuseIfIncomplete() {
	given := p.members()
	if p.kind == "" && !slices.Contains(given, "kind") {
		p.refuse(record.NoKind, "no column gives the kind")
		return
	}
	var fewest []string
	for _, kind := range kindOrAll(p.kind) {
		lacked := lackedBy(given, kind)
		if len(lacked) == 0 {
			return
		}
		if fewest == nil || len(lacked) < len(fewest) {
			fewest = lacked
		}
	}
	p.refuse(record.Missing, "no column gives %s", strings.Join(fewest, " or "))
}

// members returns the members that the columns and the constants give.
func (p *plan) members() []string {
	members := p.options.Mapping.members()
	for _, f := range p.fields {
		members = append(members, f.member)
	}
	return members
}

func (p *plan) columnsOf(member string) []int { return columnsOf(member, p.fields) }

func columnsOf(member string, fields []field) []int {
	for _, f := range fields {
		if f.member == member {
			return f.columns
		}
	}
	return nil
}

// membersFrom returns the members among fields that take from a column.
func membersFrom(column int, fields []field) []string {
	var members []string
	for _, f := range fields {
		if slices.Contains(f.columns, column) {
			members = append(members, f.member)
		}
	}
	return members
}

// maxListedColumns keeps a message short, however wide the table is.
const maxListedColumns = 60

func (p *plan) listNames(columns []int, separator string) string {
	var names []string
	for _, column := range columns[:min(len(columns), maxListedColumns)] {
		names = append(names, p.nameOf(column))
	}
	if more := len(columns) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, separator)
}

func (p *plan) nameOf(column int) string {
	if p.keys[column] == "" {
		return fmt.Sprintf("column %d", column+1)
	}
	return `"` + printable.Value(p.header.Cell(column)) + `"`
}
