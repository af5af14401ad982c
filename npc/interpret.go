package npc

import (
	"net/http"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// interpret fills in what a signed body says. The status is not signed in v1, so
// the body has to agree with it.
func (a *Answer) interpret(status int, body strictjson.Value, issuers []npcwire.Key, now time.Time) error {
	// A slow clock on this machine must not keep a lapsed record in force.
	if a.Bound && a.Time.After(now) {
		now = a.Time
	}
	switch {
	case body.Get("error").Is("not_found") && strings.Contains(a.Question.Subject, "/"):
		return withheld("the registry has no route for an id with a /, which says nothing about the subject")
	case body.Get("error").Is("not_found"):
		return withheld("the registry has no such route, which says nothing about the subject; " +
			"its URL should end before /v1")
	case body.Get("error").Exists():
		return withheld("status %d came with the body of an error", status)
	case status == http.StatusOK:
		return a.interpretRecord(readRecord(a.Question.Kind, body), issuers, now)
	case status == http.StatusNotFound && saysUnknown(body):
		a.Standing = Unknown
		a.Verdict = npcwire.Unknown
		a.RecordSignature = RecordNotCheckable
		return nil
	}
	return withheld(`status %d came with a body that does not say "unknown"`, status)
}

// saysUnknown reports whether a body has the verdict "unknown" and no part of a record.
func saysUnknown(body strictjson.Value) bool {
	for _, name := range []string{"id", "tag_id", "agent_id", "status", "attestation", "registration"} {
		if body.Get(name).IsSet() {
			return false
		}
	}
	return body.Get("verdict").Is(npcwire.Unknown) && !body.Get("matched").True()
}

func (a *Answer) interpretRecord(r record, issuers []npcwire.Key, now time.Time) error {
	if !r.isOfItsKind() {
		return withheld("it is not a %s record", r.kind)
	}
	if !r.subject.Is(a.Question.Subject) {
		return withheld("it is about another %s than the one that was asked for", r.kind)
	}

	a.Verdict = r.verdict.Text()
	if scope := r.details.Get("scope"); scope.Kind() == strictjson.Object {
		a.Scope = scope.Raw()
	}
	a.Since = r.since.time
	a.Until = r.until.time
	a.RevokedAt = readDate(r.details.Get("revoked_at")).time

	a.RecordSignature = RecordSignature(npcwire.CheckRecord(r.body, issuers))
	if a.Bound && a.RecordSignature == RecordValid && !npcwire.NamesIssuer(r.body, issuers) {
		// Only v1's signature was valid, and it does not cover most of the record.
		a.RecordSignature = RecordNotCheckable
	}
	signatureHolds := a.RecordSignature != RecordInvalid && !a.lacksWholeSignature()
	a.Standing = r.standing(signatureHolds, now)
	return nil
}

// lacksWholeSignature reports whether the record should have a signature over all of it, and
// has none. A registry that binds its answers signs each record whole, so a record without
// that signature may have been edited in the database.
func (a *Answer) lacksWholeSignature() bool {
	return a.Bound && a.Standing != Unknown && a.RecordSignature == RecordNotCheckable
}
