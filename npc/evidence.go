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
	Body             []byte
	KeyID, Signature string
}

// Evidence is all that is needed to check an answer again. It holds no API key.
// Until it is checked, nothing in it can be relied on.
type Evidence struct {
	Question Question
	Status   int
	Response Signed
	// Keys is the registry's key list at the time. It is never trusted for being here.
	Keys Signed
	// Nonce, SignatureInput and Signature are the second signature, if there was one.
	Nonce, SignatureInput, Signature string
	// Received is the asker's own clock. Nothing signs it.
	Received time.Time
}

// Check verifies the evidence without a network, against the trusted keys or, if
// there are none, the registry's pin. A key that has been retired since still counts.
// Dates are compared with now, but a later revocation cannot be seen.
func (e Evidence) Check(trusted []ed25519.PublicKey, pin Pin, now time.Time) (*Answer, error) {
	keys, err := parseKeyList(e.Keys)
	if err != nil {
		return nil, err
	}
	trust := Pinned
	if len(trusted) > 0 {
		trust, pin = Configured, Pin{}
	}
	if _, wasCurrent := pin.retired(keys.current.PublicKey); !wasCurrent {
		if err := pin.vouchFor(keys, trusted); err != nil {
			return nil, err
		}
	}
	answer, err := e.open(keys, pin, now)
	if err != nil {
		return nil, err
	}
	// A retired key could otherwise vouch for any other, at any date, through a list of its own.
	if err := pin.checkUse(keys.current, answer.Time); err != nil {
		return nil, err
	}
	answer.Trust = trust
	return answer, nil
}

// open checks the evidence under a key list that the caller trusts, and reads it.
func (e Evidence) open(keys *keyList, pin Pin, now time.Time) (*Answer, error) {
	question, asked, err := e.Question.prepare()
	if err != nil {
		return nil, err
	}
	key, body, err := keys.verify(e.Response)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Question: question, Body: e.Response.Body, KeyID: key.ID, Time: e.Received, Evidence: e}

	if second := (httpsig.Signature{Input: e.SignatureInput, Value: e.Signature}); second != (httpsig.Signature{}) {
		answer.Time, err = second.Verify(httpsig.Exchange{
			Method: asked.method, Path: asked.path, RequestBody: asked.body, Nonce: e.Nonce,
			Status: e.Status, ResponseBody: e.Response.Body,
		}, key.ID, key.public)
		if err != nil {
			return nil, withheld("the signature that binds it to the question fails: %v", err)
		}
		answer.Bound = true
	} else if pin.Binds || keys.binds {
		return nil, withheld("this registry binds each answer to its question, and this one is not bound; " +
			"it is a replay, or a proxy drops the Assay-Nonce, Signature or Signature-Input header")
	}

	if key.ID != keys.current.ID && answer.Time.Sub(key.retiredAt).Abs() > retirementGrace {
		return nil, withheld("it is signed by a retired key")
	}
	if err := pin.checkUse(key, answer.Time); err != nil {
		return nil, err
	}
	_, remembered := pin.retired(key.PublicKey)
	answer.KeyRetired = remembered || key.ID != keys.current.ID

	if answer.Bound && answer.Time.After(now) {
		now = answer.Time
	}
	if err := answer.interpret(e.Status, body, keys.issuers, now); err != nil {
		return nil, err
	}
	return answer, nil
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
	if canonical, err := (strictjson.Canonical{}).Append(nil, value); err != nil || !bytes.Equal(canonical, body) {
		return value, withheld("the body is not in canonical form")
	}
	return value, nil
}

func errTooLarge() error {
	return withheld("the body is over the limit of %d MiB", npcwire.MaxAnswer>>20)
}
