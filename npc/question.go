package npc

import (
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
)

// A Kind is a kind of subject.
type Kind string

// The kinds of subject that a registry knows.
const (
	Claim      Kind = "claim"
	Credential Kind = "credential"
	Product    Kind = "product"
	Agent      Kind = "agent"
)

// Link is the kind in the answer about a link that the registry does not know. See [Client.AskByLink].
const Link Kind = "link"

// A Question names one subject.
type Question struct {
	Kind Kind
	// Subject is an id, or for a claim its hash. See [ClaimQuestion].
	Subject string
}

// ClaimQuestion returns the question about a claim's text. It holds only the hash,
// so the text never reaches a registry. Case and spacing do not matter; punctuation does.
func ClaimQuestion(text string) (Question, error) {
	switch {
	case !utf8.ValidString(text):
		return Question{}, errors.New("the claim is not valid UTF-8")
	case npcwire.Trim(text) == "":
		return Question{}, errors.New("the claim is empty")
	}
	return Question{Kind: Claim, Subject: npcwire.ClaimHash(text)}, nil
}

// normalize checks the question, and returns it as the registry spells it in an answer.
func (q Question) normalize() (Question, error) {
	switch q.Kind {
	case Claim:
		hash, err := npcwire.ParseClaimHash(q.Subject)
		return Question{Kind: Claim, Subject: hash}, err
	case Credential, Product, Agent:
		id := npcwire.Trim(q.Subject)
		return Question{Kind: q.Kind, Subject: id}, npcwire.CheckID(id)
	}
	return q, fmt.Errorf(`"%s" is not a kind of subject; use claim, credential, product or agent`,
		printable.Value(string(q.Kind)))
}

// request returns the request that asks a normalized question. Such a subject needs no escaping.
func (q Question) request() request {
	if q.Kind == Claim {
		body := []byte(`{"claim_hash":"` + q.Subject + `"}`)
		return request{method: http.MethodPost, path: "/v1/claims/verify", body: body, isLookup: true}
	}
	return request{method: http.MethodGet, path: npcwire.LookupPath(string(q.Kind), q.Subject), isLookup: true}
}
