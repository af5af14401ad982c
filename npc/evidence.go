package npc

import (
	"bytes"
	"crypto/ed25519"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Signed is a response body with the values of its two v1 signature headers.
type Signed struct {
	Body      []byte
	KeyID     string
	Signature string
}

// Evidence is all that is needed to check an answer again. It holds no API key.
// Until it is checked, nothing in it can be relied on.
type Evidence struct {
	Question Question
	// Status is the response's HTTP status.
	Status   int
	Response Signed
	// Keys is the registry's key list at the time. A key is not trusted just because it is listed here.
	Keys Signed
	// Nonce, SignatureInput and Signature are the second signature, if there was one.
	Nonce, SignatureInput, Signature string
	// Received is when the response arrived, by the asker's own clock. Nothing signs it.
	Received time.Time
}

// Check verifies the evidence without a network. It uses the trusted keys or, if there
// are none, the registry's pin. A key that was retired after it signed still counts.
// The record's dates are compared with now, but a later revocation cannot be seen.
func (e Evidence) Check(trusted []ed25519.PublicKey, pin Pin, now time.Time) (*Answer, error) {
	keys, err := parseKeyList(e.Keys)
	if err != nil {
		return nil, err
	}
	trust := Pinned
	if len(trusted) > 0 {
		trust = Configured
		pin = Pin{}
	}
	// A key that the pin has retired was trusted in its time.
	if !pin.hasRetired(keys.current) {
		if err := pin.checkTrust(keys, trusted); err != nil {
			return nil, err
		}
	}
	answer, err := e.verify(keys, pin, now)
	if err != nil {
		return nil, err
	}
	// The key that signed the list must have been valid too. Otherwise whoever holds a
	// retired key could write a list that names any other key, for any date.
	if err := pin.checkKeyWasValid(keys.current, answer.Time); err != nil {
		return nil, err
	}
	answer.Trust = trust
	return answer, nil
}

// verify checks the evidence's signatures under a key list that the caller trusts, and
// then reads the answer.
func (e Evidence) verify(keys *keyList, pin Pin, now time.Time) (*Answer, error) {
	question, err := e.Question.normalize()
	if err != nil {
		return nil, err
	}
	answer, body, err := e.verifySignatures(question.request(), keys, pin)
	if err != nil {
		return nil, err
	}
	answer.Question = question
	if err := answer.interpret(e.Status, body, keys.issuers, now); err != nil {
		return nil, err
	}
	return answer, nil
}

// verifySignatures checks that a valid key signed the response to a request. The answer that it
// returns says who signed, and when. The body is left for the caller to interpret.
func (e Evidence) verifySignatures(asked request, keys *keyList, pin Pin) (*Answer, strictjson.Value, error) {
	key, body, err := keys.verify(e.Response)
	if err != nil {
		return nil, body, err
	}
	answer := &Answer{Body: e.Response.Body, KeyID: key.ID, Time: e.Received, Evidence: e}

	answer.Bound = !e.binding().IsZero()
	if answer.Bound {
		answer.Time, err = e.verifyBinding(asked, key)
		if err != nil {
			return nil, body, err
		}
	} else if pin.Binds || keys.binds() {
		return nil, body, withheld("this registry binds each answer to its question, and this one is not bound; " +
			"it is a replay, or a proxy drops the Assay-Nonce, Signature or Signature-Input header")
	}

	if err := keys.checkKeyWasValid(key, answer.Time); err != nil {
		return nil, body, err
	}
	if err := pin.checkKeyWasValid(key, answer.Time); err != nil {
		return nil, body, err
	}
	answer.KeyRetired = key.ID != keys.current.ID || pin.hasRetired(key)
	return answer, body, nil
}

// binding returns the second signature, which is zero if there was none.
func (e Evidence) binding() httpsig.Signature {
	return httpsig.Signature{Input: e.SignatureInput, Value: e.Signature}
}

// verifyBinding checks the second signature, and returns the time that it signs.
func (e Evidence) verifyBinding(asked request, key responseKey) (time.Time, error) {
	exchange := httpsig.Exchange{
		Method:       asked.method,
		Path:         asked.path,
		RequestBody:  asked.body,
		Nonce:        e.Nonce,
		Status:       e.Status,
		ResponseBody: e.Response.Body,
	}
	signedAt, err := e.binding().Verify(exchange, key.ID, key.public)
	if err != nil {
		return time.Time{}, withheld("the signature that binds it to the question fails: %v", err)
	}
	return signedAt, nil
}

// parseCanonical parses a body that must be one object in canonical form.
func parseCanonical(body []byte) (strictjson.Value, error) {
	if len(body) > npcwire.MaxAnswer {
		return strictjson.Value{}, errTooLarge()
	}
	value, err := strictjson.Decode(body, npcwire.MaxDepth)
	if err != nil || value.Kind() != strictjson.Object {
		return value, withheld("the body is not a strict JSON object of at most %d levels", npcwire.MaxDepth)
	}
	canonical, err := strictjson.Canonical{}.Append(make([]byte, 0, len(body)), value)
	if err != nil || !bytes.Equal(canonical, body) {
		return value, withheld("the body is not in canonical form")
	}
	return value, nil
}
