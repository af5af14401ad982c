package record

import (
	"encoding/json"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Product says whether the item that carries a tag is genuine.
type Product struct {
	TagID         string          `json:"tag_id"`
	Status        string          `json:"status"`
	Verdict       string          `json:"verdict"`
	Name          string          `json:"name"`
	Creator       string          `json:"creator"`
	Description   string          `json:"description"`
	Provenance    json.RawMessage `json:"provenance"`
	AttestationID *string         `json:"attestation_id"`
	RevokedAt     string          `json:"revoked_at,omitempty"`
	signedWhole
}

func readProduct(f *fields) *Product {
	p := &Product{
		TagID:         f.id("tag_id"),
		Status:        f.oneOf("status", npcwire.Authentic, npcwire.Counterfeit, npcwire.Unknown),
		Name:          f.text("name", maxName),
		Creator:       f.text("creator", maxName),
		Description:   f.optionalText("description", maxProse),
		Provenance:    f.nested("provenance", strictjson.Array),
		AttestationID: orNull(f.optionalID("attestation_id")),
	}
	for _, event := range f.get("provenance").Elements() {
		if event.Kind() != strictjson.Object {
			f.problem("provenance", WrongType, "must hold only objects, each with event, at and detail")
			break
		}
	}
	switch p.Status {
	case npcwire.Authentic:
		p.Verdict = npcwire.Verified
	case npcwire.Counterfeit:
		p.Verdict = npcwire.NotVerified
	default:
		p.Verdict = npcwire.Unknown
	}
	if verdict := f.get("verdict"); verdict.IsSet() && !verdict.Is(p.Verdict) {
		f.problem("verdict", Invalid, "contradicts status; leave it out, since it follows from status")
	}
	return p
}

// Index implements [Record].
func (p *Product) Index() Index {
	index := newIndex(KindProduct, p.TagID, nil)
	index.Link = orEmpty(p.AttestationID)
	return index
}

// State implements [Record].
func (p *Product) State() string { return p.Status }

// Label implements [Record].
func (p *Product) Label() string { return p.Name }

func (p *Product) signV1(npcwire.Signer) {}

// amend makes a revoked product unknown, and not counterfeit: the registry has only stopped vouching for it.
func (p *Product) amend(now Circumstances) {
	p.RevokedAt = now.RevokedAt
	if p.RevokedAt != "" && p.Status == npcwire.Authentic {
		p.Status = npcwire.Unknown
		p.Verdict = npcwire.Unknown
	}
}

// given leaves out the verdict, which follows from the status.
func (p *Product) given() strictjson.Value {
	return strictjson.ValueOf(struct {
		*Product
		Verdict string `json:"verdict,omitempty"`
	}{Product: p})
}
