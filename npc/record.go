package npc

import (
	"slices"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A record is the body of an answer about a known subject. Each kind of subject names
// its members differently, so a record holds them by their meaning.
type record struct {
	kind Kind
	body strictjson.Value
	// details is the object that holds the verdict: a claim's attestation, or else the body.
	details strictjson.Value

	subject strictjson.Value
	verdict strictjson.Value
	since   date
	until   date

	// yes and no are the verdicts by which this kind says so.
	yes string
	no  string
}

func readRecord(kind Kind, body strictjson.Value) record {
	r := record{kind: kind, body: body, details: body, yes: npcwire.Verified, no: npcwire.NotVerified}
	switch kind {
	case Claim:
		r.details = body.Get("attestation")
		r.subject = body.Get("claim_hash")
		r.verdict = r.details.Get("verdict")
		r.since = readDate(r.details.Get("tested_at"))
		r.until = readDate(r.details.Get("expires_at"))
	case Credential:
		r.subject = body.Get("id")
		r.verdict = body.Get("status")
		r.since = readDate(body.Get("issued_at"))
		r.until = readDate(body.Get("expires_at"))
		r.yes = npcwire.Valid
	case Product:
		r.subject = body.Get("tag_id")
		r.verdict = body.Get("status")
		r.yes = npcwire.Authentic
		r.no = npcwire.Counterfeit
	case Agent:
		r.subject = body.Get("agent_id")
		r.verdict = body.Get("verdict")
		r.since = readDate(body.Get("valid_from"))
		r.until = readDate(body.Get("valid_until"))
	}
	return r
}

// isOfItsKind reports whether the body has the members that every record of its kind has.
func (r record) isOfItsKind() bool {
	if r.kind == Claim && !r.body.Get("matched").True() {
		return false
	}
	return r.subject.Kind() == strictjson.String && r.verdict.Kind() == strictjson.String
}

// standing judges the record at the time now. signatureHolds is false if the issuer's
// signature is invalid, or is missing where it must be present.
func (r record) standing(signatureHolds bool, now time.Time) Standing {
	switch {
	case r.isRevoked():
		return Withdrawn
	case r.hasLapsed(now):
		return Lapsed
	case r.startsAfter(now):
		return NotYetValid
	case r.verdict.Is(r.no):
		return Negative
	case !signatureHolds || r.isDoubtful():
		return Inconclusive
	case r.verdict.Is(r.yes):
		return InForce
	case r.verdict.Is(npcwire.VerifiedWithCaveats):
		return WithCaveats
	}
	return Inconclusive
}

// isRevoked looks at the verdict, at assay's mark of revocation, and at those of later NPC servers.
func (r record) isRevoked() bool {
	marks := []strictjson.Value{
		r.details.Get("revoked_at"),
		r.details.Get("revoked"),
		r.details.Get("kya").Get("constraints").Get("revoked"),
	}
	return r.verdict.Is(npcwire.Revoked) || slices.ContainsFunc(marks, isStatedAndNotFalse)
}

func (r record) hasLapsed(now time.Time) bool {
	endHasPassed := r.until.readable && !now.Before(r.until.time)
	return r.verdict.Is(npcwire.Expired) || endHasPassed
}

func (r record) startsAfter(now time.Time) bool {
	// An agent's start date is a condition, so it is exact. The others only say when something was done.
	if r.kind == Agent {
		return r.since.time.After(now)
	}
	return r.since.time.After(now.Add(npcwire.StartSlack))
}

// isDoubtful reports whether something in the record keeps a positive verdict from being a yes.
func (r record) isDoubtful() bool {
	unreadableCondition := r.until.isUnreadable() || (r.kind == Agent && r.since.isUnreadable())
	// A later NPC server may answer with a registration, which its subject submitted and nobody checked.
	isRegistration := r.body.Get("match_type").Is("registration")
	return unreadableCondition || isRegistration || r.contradictsYes()
}

// contradictsYes reports whether a member other than the deciding one speaks against a yes.
func (r record) contradictsYes() bool {
	// Products and credentials are decided by their status, and may have a verdict beside it.
	verdict := r.body.Get("verdict")
	switch r.kind {
	case Product:
		return !verdict.Is(npcwire.Verified)
	case Credential:
		return isStated(verdict) && !verdict.Is(npcwire.Verified) && !verdict.Is(npcwire.Valid)
	}
	return saysNo(verdict) || saysNo(r.details.Get("status"))
}

func saysNo(value strictjson.Value) bool {
	negative := []string{npcwire.NotVerified, npcwire.Revoked, npcwire.Expired, npcwire.Counterfeit}
	return slices.ContainsFunc(negative, value.Is)
}

// isStated reports whether a member is present, and is neither null nor an empty string.
func isStated(value strictjson.Value) bool { return value.IsSet() && !value.Is("") }

func isStatedAndNotFalse(value strictjson.Value) bool {
	if value.Kind() == strictjson.Bool {
		return value.True()
	}
	return isStated(value)
}

// A date is a member that should hold a time. The zero time cannot stand for "none",
// because a record may state it: it is the start of the year 1.
type date struct {
	time     time.Time // zero unless readable
	stated   bool
	readable bool
}

func readDate(value strictjson.Value) date {
	if !isStated(value) {
		return date{}
	}
	parsed, ok := npcwire.ParseTime(value.Text())
	if !ok {
		return date{stated: true}
	}
	return date{time: parsed, stated: true, readable: true}
}

func (d date) isUnreadable() bool { return d.stated && !d.readable }
