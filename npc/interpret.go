package npc

import (
	"net/http"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A shape names the members of one kind of answer.
type shape struct {
	subject, verdict string
	// since and until are empty for a kind without dates.
	since, until string
	// positive and negative are the verdicts that say yes and no.
	positive, negative string
}

func shapeOf(kind Kind) shape {
	switch kind {
	case Credential:
		return shape{"id", "status", "issued_at", "expires_at", npcwire.Valid, npcwire.NotVerified}
	case Product:
		return shape{"tag_id", "status", "", "", npcwire.Authentic, npcwire.Counterfeit}
	case Agent:
		return shape{"agent_id", "verdict", "valid_from", "valid_until", npcwire.Verified, npcwire.NotVerified}
	}
	return shape{"claim_hash", "verdict", "tested_at", "expires_at", npcwire.Verified, npcwire.NotVerified}
}

func (s shape) dates(record strictjson.Value) (since, until strictjson.Value) {
	if s.since == "" {
		return since, until
	}
	return record.Get(s.since), record.Get(s.until)
}

// interpret fills in what a signed body says. The status is not signed in v1, so
// the body has to agree with it.
func (a *Answer) interpret(status int, body strictjson.Value, issuers []npcwire.Key, now time.Time) error {
	switch {
	case body.Get("error").Is("not_found"):
		return withheld("the registry has no such route, which says nothing about the subject; its URL should end before /v1")
	case body.Get("error").Exists():
		return withheld("status %d came with the body of an error", status)
	case status == http.StatusNotFound && saysUnknown(body):
		a.Standing, a.Verdict, a.RecordSignature = Unknown, npcwire.Unknown, RecordNotCheckable
		return nil
	case status != http.StatusOK:
		return withheld(`status %d came with a body that does not say "unknown"`, status)
	}

	kind, members, record := a.Question.Kind, shapeOf(a.Question.Kind), body
	if kind == Claim {
		record = body.Get("attestation")
	}
	if body.Get(members.subject).Kind() != strictjson.String || record.Get(members.verdict).Kind() != strictjson.String ||
		kind == Claim && !body.Get("matched").True() {
		return withheld("it is not a %s record", kind)
	}
	if !body.Get(members.subject).Is(a.Question.Subject) {
		return withheld("it is about another %s than the one that was asked for", kind)
	}

	a.Verdict = record.Get(members.verdict).Text()
	a.RecordSignature = RecordSignature(npcwire.CheckRecord(body, issuers))
	if a.Bound && a.RecordSignature == RecordValid && !npcwire.NamesIssuer(body, issuers) {
		a.RecordSignature = RecordNotCheckable // v1's signature leaves most of the record open
	}
	if scope := record.Get("scope"); scope.Kind() == strictjson.Object {
		a.Scope = scope.Raw()
	}
	var sinceRead, untilRead bool
	since, until := members.dates(record)
	a.Since, sinceRead = readTime(since)
	a.Until, untilRead = readTime(until)
	a.RevokedAt, _ = readTime(record.Get("revoked_at"))

	doubtful := !untilRead || kind == Agent && !sinceRead ||
		a.RecordSignature == RecordInvalid || a.lacksWholeSignature() || contradictsYes(kind, body, record) ||
		body.Get("match_type").Is("registration")
	switch {
	case a.Verdict == npcwire.Revoked || marksRevoked(record):
		a.Standing = Withdrawn
	case a.Verdict == npcwire.Expired || a.ended(until, now):
		a.Standing = Lapsed
	case a.Since.After(now.Add(startSlack(kind))):
		a.Standing = NotYetValid
	case a.Verdict == members.negative:
		a.Standing = Negative
	case a.Verdict == members.positive && !doubtful:
		a.Standing = InForce
	case a.Verdict == npcwire.VerifiedWithCaveats && !doubtful:
		a.Standing = WithCaveats
	default:
		a.Standing = Inconclusive
	}
	return nil
}

// lacksWholeSignature reports a record that may have been edited in the database: a
// registry that binds its answers also signs each record whole.
func (a *Answer) lacksWholeSignature() bool {
	return a.Bound && a.Standing != Unknown && a.RecordSignature == RecordNotCheckable
}

// contradictsYes reports whether a member beside the deciding one says something else.
func contradictsYes(kind Kind, body, record strictjson.Value) bool {
	switch verdict := record.Get("verdict"); kind {
	case Product:
		return !verdict.Is(npcwire.Verified)
	case Credential:
		return stated(verdict) && !verdict.Is(npcwire.Verified) && !verdict.Is(npcwire.Valid)
	}
	return slices.ContainsFunc([]string{npcwire.NotVerified, npcwire.Revoked, npcwire.Expired, npcwire.Counterfeit}, func(no string) bool {
		return record.Get("status").Is(no) || body.Get("verdict").Is(no)
	})
}

func saysUnknown(body strictjson.Value) bool {
	recordMembers := []string{"id", "tag_id", "agent_id", "status", "attestation", "registration"}
	return body.Get("verdict").Is(npcwire.Unknown) && !body.Get("matched").True() &&
		!slices.ContainsFunc(recordMembers, func(name string) bool { return body.Get(name).IsSet() })
}

// marksRevoked knows assay's mark, and those of later NPC servers.
func marksRevoked(record strictjson.Value) bool {
	marks := []strictjson.Value{record.Get("revoked_at"), record.Get("revoked"), record.Get("kya").Get("constraints").Get("revoked")}
	return slices.ContainsFunc(marks, func(mark strictjson.Value) bool {
		return stated(mark) && (mark.Kind() != strictjson.Bool || mark.True())
	})
}

// ended looks at the member too, since the first moment of year 1 is Go's zero time.
func (a *Answer) ended(until strictjson.Value, now time.Time) bool {
	_, readable := npcwire.ParseTime(until.Text())
	return readable && !now.Before(a.Until)
}

// startSlack gives an agent none, since its valid_from is a condition.
func startSlack(kind Kind) time.Duration {
	if kind == Agent {
		return 0
	}
	return npcwire.StartSlack
}

func stated(v strictjson.Value) bool { return v.IsSet() && !v.Is("") }

// readTime reports false for a time that is stated but unreadable.
func readTime(v strictjson.Value) (time.Time, bool) {
	if !stated(v) {
		return time.Time{}, true
	}
	if t, ok := npcwire.ParseTime(v.Text()); ok {
		return t, true
	}
	return time.Time{}, false
}
