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

// The kinds.
const (
	Claim      Kind = "claim"
	Credential Kind = "credential"
	Product    Kind = "product"
	Agent      Kind = "agent"
)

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
	return Question{Claim, npcwire.ClaimHash(text)}, nil
}

// A request is a question as it is sent.
type request struct {
	method, path string
	body         []byte
}

// prepare returns the question in its normal form, and the request that asks it.
func (q Question) prepare() (Question, request, error) {
	q.Subject = npcwire.Trim(q.Subject)
	r := request{method: http.MethodGet}
	switch q.Kind {
	case Claim:
		hash, err := npcwire.ParseClaimHash(q.Subject)
		return Question{Claim, hash}, request{http.MethodPost, "/v1/claims/verify", []byte(`{"claim_hash":"` + hash + `"}`)}, err
	case Credential:
		r.path = "/v1/credentials/" + q.Subject
	case Product:
		r.path = "/v1/products/" + q.Subject
	case Agent:
		r.path = "/v1/agents/" + q.Subject + "/attestation"
	default:
		return q, r, fmt.Errorf(`"%s" is not a kind of subject; use claim, credential, product or agent`, printable.Value(string(q.Kind)))
	}
	return q, r, npcwire.CheckID(q.Subject)
}
