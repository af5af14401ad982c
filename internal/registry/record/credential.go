package record

import (
	"cmp"

	"github.com/assay/assay/internal/format/npcwire"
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
	if holder := f.optionalText("holder_name", maxName); f.flag("holder_public") {
		c.HolderName = orNull(holder)
	} else {
		c.privateHolder = holder
	}
	return c
}

// Index implements [Record].
func (c *Credential) Index() Index { return newIndex(KindCredential, c.ID, c.ExpiresAt) }

// Brief implements [Record].
func (c *Credential) Brief() (state, title string) { return c.Status, c.Title }

func (c *Credential) signPart(issuer npcwire.Signer) {
	c.Signature = issuer.Sign(npcwire.Canonical(npcwire.SignedCredential{ID: c.ID, Status: c.Status}))
}

func (c *Credential) amend(now Circumstances) {
	switch {
	case now.RevokedAt != "":
		c.Status, c.RevokedAt = npcwire.Revoked, now.RevokedAt
	case now.OutOfDates && c.Status == npcwire.Valid:
		c.Status = npcwire.Expired
	}
}

func (c *Credential) given() any {
	return struct {
		*Credential
		HolderName   *string `json:"holder_name"`
		HolderPublic bool    `json:"holder_public"`
	}{c, cmp.Or(c.HolderName, orNull(c.privateHolder)), c.HolderName != nil}
}
