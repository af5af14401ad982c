package record

import (
	"cmp"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Credential says that an issuer awarded something to a holder.
type Credential struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Title  string `json:"title"`
	Issuer string `json:"issuer"`
	// HolderName is nil unless the holder is public.
	HolderName *string  `json:"holder_name"`
	IssuedAt   string   `json:"issued_at"`
	ExpiresAt  *string  `json:"expires_at"`
	Skills     []string `json:"assessed_skills"`
	URL        string   `json:"verification_url"`
	RevokedAt  string   `json:"revoked_at,omitempty"`
	npcwire.Signature
	signedWhole

	// privateHolder is the name of a holder who is not public. It is stored, and never served.
	privateHolder string
}

func readCredential(f *fields) *Credential {
	c := &Credential{
		ID:        f.id("id"),
		Status:    f.oneOf("status", npcwire.Valid, npcwire.Revoked, npcwire.Expired),
		Title:     f.text("title", maxName),
		Issuer:    f.text("issuer", maxName),
		IssuedAt:  f.time("issued_at"),
		ExpiresAt: orNull(f.optionalTime("expires_at")),
		Skills:    f.texts("assessed_skills"),
		URL:       f.optionalText("verification_url", maxProse),
	}
	holder := f.optionalText("holder_name", maxName)
	if f.flag("holder_public") {
		c.HolderName = orNull(holder)
	} else {
		c.privateHolder = holder
	}
	return c
}

// Holder returns the holder's name, whether it is public or private.
func (c *Credential) Holder() string { return cmp.Or(orEmpty(c.HolderName), c.privateHolder) }

// Index implements [Record].
func (c *Credential) Index() Index { return newIndex(KindCredential, c.ID, c.ExpiresAt) }

// State implements [Record].
func (c *Credential) State() string { return c.Status }

// Label implements [Record].
func (c *Credential) Label() string { return c.Title }

func (c *Credential) signV1(issuer npcwire.Signer) {
	c.Signature = issuer.Sign(npcwire.Canonical(npcwire.SignedCredential{ID: c.ID, Status: c.Status}))
}

func (c *Credential) amend(now Circumstances) {
	switch {
	case now.RevokedAt != "":
		c.Status = npcwire.Revoked
		c.RevokedAt = now.RevokedAt
	case now.OutOfDates && c.Status == npcwire.Valid:
		c.Status = npcwire.Expired
	}
}

func (c *Credential) given() strictjson.Value {
	return strictjson.ValueOf(struct {
		*Credential
		HolderName   *string `json:"holder_name"`
		HolderPublic bool    `json:"holder_public"`
	}{c, orNull(c.Holder()), c.HolderName != nil})
}
