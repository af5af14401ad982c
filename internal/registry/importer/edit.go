package importer

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// The causes of an edit's problems to which a front end may add its own advice.
const (
	FixedAttestation record.Cause = "an attestation cannot be edited"
	PartOfRevocation record.Cause = "belongs to a revocation"
)

const notEditable record.Cause = "cannot be edited"

// An Edit changes some members of a stored record, and keeps the rest.
type Edit struct {
	Values []NewValue
	// DateOrder says how to read a date such as 01/02/2026.
	DateOrder DateOrder
}

// A NewValue is read like a cell under a table's header. An empty cell removes the member.
type NewValue struct{ Header, Cell string }

// Apply stores the edited record as [Run] would. If it refuses the edit, the error is [record.Problems].
// All that is kept gets a new signature, so the caller must have checked the stored record.
func (e Edit) Apply(ctx context.Context, target Target, stored record.Item) (Single, error) {
	index := stored.Record.Index()
	if index.Kind == record.KindAttestation {
		return Single{}, refusef(FixedAttestation, "%s, because it reports one test", FixedAttestation)
	}
	edited, problems := e.read(index.Kind)
	if problems != nil {
		return Single{}, problems
	}

	var object objectBuilder
	object.add("kind", quote(string(index.Kind)))
	for _, member := range (record.Item{Record: stored.Record}).Members() {
		if !hasMember(edited, member.Name) {
			object.add(member.Name, member.JSON)
		}
	}
	for _, member := range edited {
		if member.JSON != nil {
			object.add(member.Name, member.JSON)
		}
	}
	given := decodeRow(0, object.text())

	setsState := hasMember(edited, "status") || hasMember(edited, "verdict")
	if setsState && stored.State() == npcwire.Revoked {
		if item, problems := given.parse("", target.Now()); problems == nil && record.Vouches(item.Record) {
			return Single{}, refusef(staysRevoked,
				"the %s %s is revoked, and a revocation is final; issue a new id instead", index.Kind, index.ID)
		}
	}
	single, err := putSingle(ctx, target, given, fromEdit)
	if err == nil && stored.State() != npcwire.Revoked && given.object.Get("status").Text() == npcwire.Revoked {
		single.Warnings = append(single.Warnings, problemf(staysRevoked,
			"the status revoked is final, like a revocation: no edit or import can make the %s %s valid again",
			index.Kind, index.ID))
	}
	return single, err
}

func hasMember(members []record.Member, name string) bool {
	return slices.ContainsFunc(members, func(member record.Member) bool { return member.Name == name })
}

// read returns the members that the edit gives. One that it removes has no JSON.
func (e Edit) read(kind record.Kind) (members []record.Member, problems record.Problems) {
	for _, value := range e.Values {
		name := table.Key(value.Header)
		if refusal := checkEditable(kind, name); refusal != nil {
			problems = append(problems, refusal...)
			continue
		}
		if hasMember(members, name) {
			problems = append(problems, problemf(repeatedColumn, "%s is given more than once; keep one value", name))
			continue
		}
		json, fault := e.readCell(kind, name, table.Trim(value.Cell))
		if fault != nil {
			problems = append(problems, fault.in(name, value.Cell))
		}
		members = append(members, record.Member{Name: name, JSON: json})
	}
	return members, problems
}

func (e Edit) readCell(kind record.Kind, member, cell string) ([]byte, *valueFault) {
	required, _ := kind.Members()
	switch {
	case !utf8.ValidString(cell):
		return nil, &valueFault{record.Invalid, "is not UTF-8 text"}
	case cell != "":
		return convertCell(member, cell, e.DateOrder)
	case slices.Contains(required, member):
		return nil, &valueFault{record.Missing, "is empty, but every " + string(kind) + " needs one"}
	}
	return nil, nil
}

// checkEditable says why a member cannot be edited. It returns nil if it can.
func checkEditable(kind record.Kind, member string) record.Problems {
	required, optional := kind.Members()
	idMember := required[0]
	editable := slices.DeleteFunc(slices.Concat(required[1:], optional), isPartOfRevocation)
	switch {
	case slices.Contains(editable, member):
		return nil
	case member == "kind" || member == "id" || member == idMember:
		return refusef(notEditable, "%s %s, because it names the record; issue a new record, and revoke this one",
			member, notEditable)
	case isPartOfRevocation(member):
		return refusef(PartOfRevocation, "%s %s, because it %s, which is final", member, notEditable, PartOfRevocation)
	case record.IsComputed(member):
		return refusef(notEditable, "%s %s, because the registry computes it", member, notEditable)
	case member == "verdict" && kind == record.KindProduct:
		return refusef(notEditable, "a product's verdict %s, because it follows from status; set that", notEditable)
	}
	return refusef(notEditable, `"%s" is not a member of the kind %s; use one of %s`,
		printable.Value(member), kind, strings.Join(editable, ", "))
}

func isPartOfRevocation(member string) bool {
	return member == "revoked_at" || member == "revocation_reason"
}
