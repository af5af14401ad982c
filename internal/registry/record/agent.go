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
	index.Link = orEmpty(a.AttestationID)
	index.NotBefore = unixOr(a.ValidFrom, index.NotBefore)
	return index
}

// State implements [Record].
func (a *Agent) State() string { return a.Verdict }

// Label implements [Record].
func (a *Agent) Label() string { return a.Notes }

func (a *Agent) signV1(npcwire.Signer) {}

func (a *Agent) amend(now Circumstances) {
	a.Verdict = now.verdict(a.Verdict)
	a.RevokedAt = now.RevokedAt
	a.Anchor = now.Anchor
	a.ValidUntil = cmp.Or(now.EndsEarlyAt, a.ValidUntil)
}

func (a *Agent) given() strictjson.Value { return strictjson.ValueOf(a) }
