package record

import (
	"slices"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// exportSchema is on every exported line, so that lines can be filtered and joined freely.
const exportSchema = "assay.export/1"

// MaxProblems bounds the problems that are listed for one record, which may have thousands of unknown members.
const MaxProblems = 20

// An Item is one line of an import or an export.
type Item struct {
	Record Record
	// Revocation is nil unless the record has been revoked.
	Revocation *Revocation
}

// ParseItem reads one imported record. defaultKind applies if the record states no kind.
// The item is usable only if there are no problems.
func ParseItem(object strictjson.Value, defaultKind Kind, now time.Time) (Item, Problems) {
	if object.Kind() != strictjson.Object {
		text := "a record must be an object, not " + object.Kind().String()
		return Item{}, Problems{{Cause: NotAnObject, Text: text}}
	}
	f := &fields{object: object}
	if schema := f.get("schema"); schema.IsSet() && !schema.Is(exportSchema) {
		f.problem("schema", Invalid, "is %s, but this assay reads %s; if a newer assay wrote the file, upgrade",
			show(schema), exportSchema)
		return Item{}, f.problems
	}

	var item Item
	kind := f.kind(defaultKind)
	switch kind {
	case KindCredential:
		item.Record = readCredential(f)
	case KindProduct:
		item.Record = readProduct(f)
	case KindAgent:
		item.Record = readAgent(f)
	case KindAttestation:
		item.Record = readAttestation(f, now)
	default:
		return Item{}, f.problems
	}
	item.Revocation = readRevocation(f, item.Record)
	f.refuseUnknownMembers(kind)
	return item, f.problems
}

func (f *fields) kind(defaultKind Kind) Kind {
	if f.get("kind").IsSet() {
		return Kind(f.oneOf("kind",
			string(KindCredential), string(KindProduct), string(KindAgent), string(KindAttestation)))
	}
	if defaultKind == "" {
		f.problem("kind", NoKind, "is missing, but must be one of credential, product, agent, attestation")
	}
	return defaultKind
}

// refuseUnknownMembers notes each member that no rule has asked for. Passing over
// a misspelt expires_at would make a record last for ever.
func (f *fields) refuseUnknownMembers(kind Kind) {
	for name := range f.object.Members() {
		if len(f.problems) >= MaxProblems {
			return
		}
		member := name.Text()
		if !slices.Contains(f.asked, member) && !IsComputed(member) {
			f.problem(`"`+printable.Value(member)+`"`, UnknownMember, "is not a member of the kind %s", kind)
		}
	}
}

// Export returns the line from which [ParseItem] makes the same item.
func (item Item) Export() []byte {
	line := []byte(`{"schema":"` + exportSchema + `","kind":"` + item.Record.Index().Kind + `"`)
	for _, member := range item.Members() {
		line = append(line, `,"`+member.Name+`":`...)
		line = append(line, member.JSON...)
	}
	return strictjson.ForTerminal(append(line, "}\n"...))
}

// A Member is one member of an exported record.
type Member struct {
	Name string
	JSON []byte
}

// Members returns what an operator gave for an item, in the order of an export. It leaves out null members.
func (item Item) Members() []Member {
	var members []Member
	for name, value := range item.Record.given().Members() {
		if value.IsSet() && !IsComputed(name.Text()) {
			members = append(members, Member{name.Text(), value.Raw()})
		}
	}
	if revocation := item.Revocation; revocation != nil {
		members = append(members,
			Member{"revoked_at", strictjson.AppendQuote(nil, []byte(revocation.RevokedAt))},
			Member{"revocation_reason", strictjson.AppendQuote(nil, []byte(revocation.Reason))})
	}
	return members
}

// State returns the record's status or verdict as it was given, or "revoked" if it has a revocation.
func (item Item) State() string {
	if item.Revocation != nil {
		return item.Revocation.State()
	}
	return item.Record.State()
}
