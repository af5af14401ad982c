// Package answers saves a registry's answers, checks saved ones, and puts answers into
// words and JSON. It uses no files and no network, so the browser page can use it too.
package answers

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// Encode returns the file that saves an answer from the registry at url.
// claimText is the claim that was asked about, if it was given as text.
func Encode(url string, answer *npc.AnswerWithProof, claimText string) []byte {
	evidence := answer.Evidence
	file := savedanswer.File{
		Registry: url,
		Question: savedanswer.Question{
			Kind:      string(evidence.Question.Kind),
			Subject:   evidence.Question.Subject,
			ClaimText: npcwire.NormalizeClaim(claimText),
		},
		Status:   evidence.Status,
		Response: bodyOf(evidence.Response),
		Keys:     bodyOf(evidence.Keys),
		Log:      logOf(answer.Proof),
	}
	if answer.Bound {
		file.Binding = &savedanswer.Binding{
			Nonce: evidence.Nonce, Input: evidence.SignatureInput, Signature: evidence.Signature,
		}
	} else {
		file.Received = evidence.Received
	}
	return file.Encode()
}

func bodyOf(signed npc.Signed) savedanswer.Body {
	return savedanswer.Body{Body: string(signed.Body), KeyID: signed.KeyID, Signature: signed.Signature}
}

func signedOf(body savedanswer.Body) npc.Signed {
	return npc.Signed{Body: []byte(body.Body), KeyID: body.KeyID, Signature: body.Signature}
}

// CheckpointOf returns the checkpoint in a saved answer's proof, with the key list that says whose it is.
func CheckpointOf(file savedanswer.File) npc.EarlierCheckpoint {
	return npc.EarlierCheckpoint{Signed: file.Checkpoint(), Keys: signedOf(file.Keys)}
}

func evidenceOf(file savedanswer.File) npc.Evidence {
	evidence := npc.Evidence{
		Question: npc.Question{Kind: npc.Kind(file.Question.Kind), Subject: file.Question.Subject},
		Status:   file.Status,
		Response: signedOf(file.Response),
		Keys:     signedOf(file.Keys),
		Received: file.Received,
	}
	if binding := file.Binding; binding != nil {
		evidence.Nonce = binding.Nonce
		evidence.SignatureInput = binding.Input
		evidence.Signature = binding.Signature
	}
	return evidence
}

// A Checker checks saved answers offline. It is a [verify.AnswerChecker].
type Checker struct {
	// Keys are the registry keys that the user gave.
	Keys []ed25519.PublicKey
	// PinOf, if set, returns the user's pin for a registry. It is used only if there are no Keys.
	PinOf func(url string) (npc.Pin, error)
	// OnlyFrom, if set, is the one registry whose pin counts, whatever address a file gives.
	OnlyFrom string
	// Witnesses, if set, must have cosigned the checkpoint in the proof of a yes.
	Witnesses *npc.WitnessPolicy
}

// A Saved is a saved answer whose signatures and proof hold. Only the standing [npc.InForce] is a
// yes, and the registry may have changed its answer since.
type Saved struct {
	*npc.AnswerWithProof
	// Registry is the URL in the file. Nothing signs it. A pin ties it to the key, but
	// under a key that the user gave it is only a label.
	Registry string
	// ClaimText is the claim in lower case, if it was saved. It matches the signed hash.
	ClaimText string
}

// Open checks a saved answer, and compares its dates with now.
//
// The error wraps [savedanswer.ErrDamaged], [npc.ErrWithheld] or an [*npc.UntrustedKeyError]
// if the answer does not count. Any other means that it could not be checked.
func (c Checker) Open(data []byte, now time.Time) (*Saved, error) {
	file, err := savedanswer.Decode(data)
	if err != nil {
		return nil, err
	}
	registry := cmp.Or(c.OnlyFrom, file.Registry)
	var pin npc.Pin
	if len(c.Keys) == 0 && c.PinOf != nil {
		if pin, err = c.PinOf(registry); err != nil {
			return nil, err
		}
	}
	answer, err := evidenceOf(file).Check(c.Keys, pin, now)
	if isUntrusted(err) {
		return nil, fmt.Errorf("%w (the file says that it is from %s)", err, file.Registry)
	}
	if err != nil {
		return nil, err
	}
	proven, err := answer.CheckProof(proofOf(file), c.Witnesses)
	if err != nil {
		return nil, err
	}
	return &Saved{AnswerWithProof: proven, Registry: registry, ClaimText: file.Question.ClaimText}, nil
}

func isUntrusted(err error) bool {
	_, untrusted := errors.AsType[*npc.UntrustedKeyError](err)
	return untrusted
}

// CheckAnswer implements [verify.AnswerChecker].
func (c Checker) CheckAnswer(_ context.Context, data []byte) (verify.SavedAnswer, error) {
	saved, err := c.Open(data, time.Now())
	switch {
	case isUntrusted(err):
		return verify.SavedAnswer{}, &verify.TrustError{Code: verify.CodeAnswerUntrusted, Reason: err.Error()}
	case errors.Is(err, npc.ErrNotWitnessed):
		return verify.SavedAnswer{}, &verify.TrustError{Code: verify.CodeAnswerNotWitnessed, Reason: err.Error()}
	case errors.Is(err, savedanswer.ErrDamaged), errors.Is(err, npc.ErrWithheld):
		return verify.SavedAnswer{}, &verify.TrustError{Code: verify.CodeAnswerInvalid, Reason: err.Error()}
	case err != nil:
		return verify.SavedAnswer{}, err
	}
	return saved.describe(), nil
}

// Subject says what was asked about, as in: the credential "c-1".
func (s *Saved) Subject() string {
	if s.ClaimText != "" {
		return fmt.Sprintf("the claim %.300q", s.ClaimText)
	}
	return fmt.Sprintf("the %s %q", s.Question.Kind, s.Question.Subject)
}

func (s *Saved) describe() verify.SavedAnswer {
	key := fmt.Sprintf("the key %s, which is pinned for %s", s.KeyID, s.Registry)
	reply := Reply{AnswerWithProof: s.AnswerWithProof, Registry: s.Registry}
	if s.Trust == npc.Configured {
		key = "the configured key " + s.KeyID
		reply.Registry = "" // anyone could have put the address in the file
	}
	if s.KeyRetired {
		key += ", and has been retired since"
	}
	return verify.SavedAnswer{
		Statement:  Statement(s.Registry, s.AnswerWithProof),
		Subject:    s.Subject(),
		Verdict:    s.Verdict,
		SignedBy:   key,
		Time:       s.Time,
		TimeProven: s.Bound,
		JSON:       ResultJSON(reply, s.Question.Subject, strictjson.Compact),
	}
}
