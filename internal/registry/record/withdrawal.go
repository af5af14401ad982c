package record

import (
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// A Withdrawal asks to revoke some records of one kind, or else every attestation of a claim.
type Withdrawal struct {
	Kind Kind
	IDs  []string
	// ClaimHash stands in place of Kind and IDs.
	ClaimHash string
	// Reason is for the operator. It is never served.
	Reason string
}

// ParseWithdrawal reads the body of POST /v1/revocations. The result is usable only if there are no problems.
func ParseWithdrawal(body strictjson.Value) (Withdrawal, Problems) {
	f := &fields{object: body}
	withdrawal := Withdrawal{ClaimHash: f.claimHash(), Reason: f.optionalText("reason", maxProse)}
	if !f.get("claim_hash").IsSet() {
		withdrawal.readTarget(f)
	} else if f.get("kind").IsSet() || f.get("id").IsSet() {
		f.problem("claim_hash", Invalid, "stands in place of kind and id; give either it or them")
	}
	// Passing over a member such as dry_run or revoked_at would do for good what the caller did not ask for.
	for name := range body.Members() {
		switch member := name.Text(); member {
		case "kind", "id", "claim_hash", "reason":
		default:
			if len(f.problems) < MaxProblems {
				f.problem(`"`+printable.Value(member)+`"`, UnknownMember,
					"is not a member of a revocation, which has kind, id and reason")
			}
		}
	}
	return withdrawal, f.problems
}

// readTarget reads kind and id. An id that no record could have is not a problem here: it is unknown.
func (w *Withdrawal) readTarget(f *fields) {
	kind := f.oneOf("kind",
		string(KindCredential), string(KindProduct), string(KindAgent), string(KindAttestation), subjectClaim)
	id := f.text("id", npcwire.MaxRequest)
	if kind != subjectClaim {
		w.Kind = Kind(kind)
		w.IDs = []string{id}
		return
	}
	var err error
	w.ClaimHash, err = npcwire.ParseClaimHash(id)
	if err != nil && id != "" {
		f.problem("id", Invalid, "must be the claim's hash, of 64 hexadecimal digits")
	}
}
