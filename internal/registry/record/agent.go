package record

import (
	"cmp"
	"encoding/json"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// An Agent says what a software agent was found fit for, and for how long.
type Agent struct {
	AgentID       string          `json:"agent_id"`
	Verdict       string          `json:"verdict"`
	Scope         json.RawMessage `json:"scope"`
	ValidFrom     string          `json:"valid_from"`
	ValidUntil    *string         `json:"valid_until"`
	AttestationID *string         `json:"attestation_id"`
	Anchor        *Anchor         `json:"onchain_anchor"`
	Notes         string          `json:"notes"`
	RevokedAt     string          `json:"revoked_at,omitempty"`
	signedWhole
}

func readAgent(f *fields) *Agent {
	return &Agent{
		AgentID:       f.id("agent_id"),
		Verdict:       f.verdict(),
		Scope:         f.nested("scope", strictjson.Object),
		ValidFrom:     f.time("valid_from"),
		ValidUntil:    orNull(f.optionalTime("valid_until")),
		AttestationID: orNull(f.optionalID("attestation_id")),
		Notes:         f.optionalText("notes", maxProse),
	}
}

// Index implements [Record].
func (a *Agent) Index() Index {
	index := newIndex(KindAgent, a.AgentID, a.ValidUntil)
	index.Link, index.NotBefore = orEmpty(a.AttestationID), unixOr(a.ValidFrom, index.NotBefore)
	return index
}

// Brief implements [Record].
func (a *Agent) Brief() (state, title string) { return a.Verdict, a.Notes }

func (a *Agent) signPart(npcwire.Signer) {}

func (a *Agent) amend(now Circumstances) {
	a.Verdict, a.RevokedAt, a.Anchor = now.verdict(a.Verdict), now.RevokedAt, now.Anchor
	a.ValidUntil = cmp.Or(now.EndsEarlyAt, a.ValidUntil)
}

func (a *Agent) given() any { return a }

// verdict returns what a recorded verdict has become.
func (c Circumstances) verdict(recorded string) string {
	if c.RevokedAt != "" || c.OutOfDates && recorded != npcwire.Unknown {
		return npcwire.NotVerified
	}
	return recorded
}
