package record

import (
	"slices"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// exportSchema is on every exported line, so that lines can be filtered and joined freely.
const exportSchema = "assay.export/1"

// Members returns the name of every member that an operator can give, over all kinds.
func Members() []string {
	return []string{
		"kind", "schema", "revoked_at", "revocation_reason",
		"id", "status", "title", "issuer", "holder_name", "holder_public", "issued_at", "expires_at", "assessed_skills", "verification_url",
		"tag_id", "name", "creator", "description", "provenance", "attestation_id",
		"agent_id", "verdict", "scope", "valid_from", "valid_until", "notes",
		"subject_type", "subject_id", "claim_text", "claim_hash", "tested_at", "findings_summary", "created_at",
	}
}

// IsComputed reports whether a registry makes a member itself. An import drops it,
// so another registry's answers can be loaded as they are.
func IsComputed(member string) bool {
	return slices.Contains([]string{"signature", "key_id", "onchain_anchor", npcwire.WholeSignatureMember}, member)
}

// An Item is one line of an import or an export.
type Item struct {
	Record Record
	// Revocation is nil unless the record has been revoked.
	Revocation *Revocation
}

// ParseItem reads one imported record. An unknown member is a problem, since a
// misspelt expires_at would make a record last for ever. The error is [Problems].
func ParseItem(object strictjson.Value, defaultKind Kind, now time.Time) (Item, error) {
	if object.Kind() != strictjson.Object {
		return Item{}, Problems{"a record must be an object, not " + object.Kind().String()}
	}
	f := &fields{object: object}
	if schema := f.get("schema"); schema.IsSet() && !schema.Is(exportSchema) {
		f.problem("schema", "is %s, but this assay reads %s; if a newer assay wrote the file, upgrade", show(schema), exportSchema)
		return Item{}, f.err()
	}
	kind := defaultKind
	if f.get("kind").IsSet() || kind == "" {
		kind = Kind(f.oneOf("kind", string(KindCredential), string(KindProduct), string(KindAgent), string(KindAttestation)))
	}
	var item Item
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
		return Item{}, append(f.problems, "add it, or give --kind for the whole file")
	}

	switch revokedAt, reason := f.optionalTime("revoked_at"), f.optionalText("revocation_reason", maxProse); {
	case revokedAt != "":
		item.Revocation, _ = NewRevocation(item.Record.Index(), revokedAt, reason) // the reason was checked above
	case reason != "":
		f.problem("revoked_at", "is missing, although revocation_reason is given")
	}
	for name := range object.Members() {
		if member := name.Text(); !slices.Contains(f.asked, member) && !IsComputed(member) && len(f.problems) < 20 {
			f.problem(`"`+printable.Value(member)+`"`, "is not a member of the kind %s (correct its name, or pass it to --ignore)", kind)
		}
	}
	return item, f.err()
}

// Export returns the line from which [ParseItem] makes the same item.
func (item Item) Export() []byte {
	line := []byte(`{"schema":"` + exportSchema + `","kind":"` + item.Record.Index().Kind + `"`)
	add := func(name string, value []byte) {
		line = append(append(line, `,"`+name+`":`...), value...)
	}
	for name, value := range strictjson.ValueOf(item.Record.given()).Members() {
		if value.IsSet() && !IsComputed(name.Text()) {
			add(name.Text(), value.Raw())
		}
	}
	if r := item.Revocation; r != nil {
		add("revoked_at", strictjson.AppendQuote(nil, []byte(r.RevokedAt)))
		add("revocation_reason", strictjson.AppendQuote(nil, []byte(r.Reason)))
	}
	return strictjson.ForTerminal(append(line, "}\n"...))
}
