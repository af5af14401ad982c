package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// The errors of [Draft.Check], other than [Problems].
var (
	ErrScopeNotJSON = errors.New(`the scope must be a JSON object such as {"batch":7}`)
	ErrNoClaim      = errors.New("the attestation names no claim")
)

// A Draft is an attestation as an operator gives it, one member at a time.
type Draft struct {
	SubjectType string `json:"subject_type"`
	// SubjectID may be empty if ClaimHash is given.
	SubjectID string          `json:"subject_id"`
	ClaimHash string          `json:"claim_hash,omitempty"`
	Verdict   string          `json:"verdict"`
	Scope     json.RawMessage `json:"scope"`
	// TestedAt is empty for a test that was made just now.
	TestedAt  string `json:"tested_at"`
	ExpiresAt string `json:"expires_at,omitempty"`
	Findings  string `json:"findings_summary"`
}

// Check applies the rules of [ParseRequest] to a draft, and returns the attestation.
func (d Draft) Check(now time.Time) (*Match, error) {
	if _, err := strictjson.Decode(d.Scope, MaxDepth-1); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrScopeNotJSON, err)
	}
	if d.ClaimHash != "" {
		d.SubjectID = cmp.Or(d.SubjectID, npcwire.ClaimSubject(d.ClaimHash))
	} else if d.SubjectType == subjectClaim {
		return nil, ErrNoClaim
	}
	d.TestedAt = cmp.Or(d.TestedAt, npcwire.FormatTime(now))
	return ParseRequest(strictjson.ValueOf(d))
}
