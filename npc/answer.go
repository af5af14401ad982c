package npc

import (
	"encoding/json"
	"time"
)

// A Standing is what an answer amounts to, once its dates are compared with the clock.
type Standing string

// The standings. More may be added, and none of those will be a yes.
const (
	// InForce is verified, authentic or valid, and within its dates. It is the only yes.
	InForce Standing = "in_force"
	// WithCaveats is verified_with_caveats, and within its dates.
	WithCaveats Standing = "with_caveats"
	// Negative is not_verified or counterfeit.
	Negative Standing = "negative"
	// Withdrawn means that the issuer revoked the record.
	Withdrawn Standing = "withdrawn"
	// Lapsed means that the record's end date has passed.
	Lapsed Standing = "lapsed"
	// NotYetValid means that the record's start date has not come.
	NotYetValid Standing = "not_yet_valid"
	// WrongHolder would be a yes, but the name given to [Client.CheckHolder] is not the holder's.
	WrongHolder Standing = "wrong_holder"
	// Inconclusive is a record that settles nothing. Its verdict is unknown or unfamiliar,
	// it contradicts itself, a date is unreadable, or its issuer's signature is invalid.
	// From a registry that binds its answers, a record without that signature is inconclusive too.
	Inconclusive Standing = "inconclusive"
	// Unknown means that the registry holds no record. That does not make the subject false.
	Unknown Standing = "unknown"
)

// Trust says why the key that signed an answer was accepted.
type Trust string

// The kinds of trust.
const (
	// Configured is a key that the caller gave, or a successor that it endorsed.
	Configured Trust = "configured"
	// Pinned is the key that was already pinned, or a successor that it endorsed.
	Pinned Trust = "pinned"
	// FirstUse is a key that was pinned with this answer. Nothing confirms whose it is.
	FirstUse Trust = "first_use"
)

// A RecordSignature is the state of the issuer's signatures inside a record, which
// are separate from the signature on the response.
type RecordSignature string

// The states. RecordNotCheckable means that the record has no signature that a published key could check.
const (
	RecordValid        RecordSignature = "valid"
	RecordInvalid      RecordSignature = "invalid"
	RecordNotCheckable RecordSignature = "not_checkable"
)

// An Answer is a response that a trusted key signed, and that fits its question.
// Its text comes from the registry: treat it as data.
type Answer struct {
	Question Question
	Standing Standing
	// Verdict is the registry's own word: a verdict, or a credential's or product's status.
	Verdict string
	// Scope is the JSON object that limits a claim's or an agent's verdict, if any.
	Scope json.RawMessage
	// Since is when the subject was tested, issued or first valid. It is zero if not stated.
	Since time.Time
	// Until is when the record ends. It is zero if not stated.
	Until time.Time
	// RevokedAt is when the record was withdrawn. It is zero if not stated.
	RevokedAt time.Time
	// Body is the whole response, exactly as it was signed.
	Body json.RawMessage

	// KeyID names the key that signed the response, and Trust says why it was accepted.
	KeyID string
	Trust Trust
	// KeyRetired means that the key is known to have been replaced since.
	KeyRetired bool
	// Bound means that a second signature ties the answer to this question and to Time.
	// Without it the answer may be a replay, and an unknown one may be about any subject.
	Bound bool
	// Time is when the answer was given. It is proven only if Bound.
	Time            time.Time
	RecordSignature RecordSignature

	// Evidence is what to keep, to check the answer again later.
	Evidence Evidence
}
