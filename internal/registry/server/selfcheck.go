package server

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"net/http"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/npc"
)

// A linkAnswer is the answer about a link's record, as a client accepted it.
type linkAnswer struct {
	*npc.AnswerWithProof
	// hasHolder means that the registry has a holder's name, which the answer may keep private.
	hasHolder bool
}

// checkedAnswer answers about a link's record, and then checks that answer with the client's own code.
// A browser checks no signature. This way a page never says more than a client would.
func (s *Server) checkedAnswer(ctx context.Context, link store.Link) (checked linkAnswer, err error) {
	subject := logwire.Subject{Kind: string(link.Kind), ID: link.ID}
	answer, err := s.registry.Answer(ctx, registry.Question{Subject: subject, WithProof: true})
	if err != nil {
		return checked, err
	}
	checked.hasHolder, err = answer.HasHolder()
	if err != nil {
		return checked, err
	}
	checked.AnswerWithProof, err = s.checkAsClient(ctx, subject, answer)
	return checked, err
}

func (s *Server) checkAsClient(
	ctx context.Context, subject logwire.Subject, answer registry.Answer,
) (*npc.AnswerWithProof, error) {
	keys, signer, err := s.registry.KeyList(ctx)
	if err != nil {
		return nil, err
	}

	ownKey := []ed25519.PublicKey{signer.Key.Public().(ed25519.PublicKey)}
	checked, err := s.evidence(subject, answer.Body, keys, signer).Check(ownKey, npc.Pin{}, s.registry.Now())
	if err != nil {
		return nil, fmt.Errorf("the registry's own answer fails a client's check: %w", err)
	}
	if checked.RecordSignature != npc.RecordValid {
		return nil, registry.ErrUnsigned
	}
	proof := answer.Proof.Save()
	return checked.CheckProof(npc.Proof{Entry: proof.Entry, Revocation: proof.Revocation}, nil)
}

// evidence signs an answer as for a look-up that came with a nonce.
func (s *Server) evidence(
	subject logwire.Subject, body []byte, keys npcwire.KeyList, signer npcwire.Signer,
) npc.Evidence {
	sign := func(body []byte) npc.Signed {
		return npc.Signed{Body: body, KeyID: signer.ID, Signature: signer.Sign(body).Value}
	}
	exchange := httpsig.Exchange{
		Method:       http.MethodGet,
		Path:         npcwire.LookupPath(subject.Kind, subject.ID),
		Nonce:        httpsig.NewNonce(),
		Status:       http.StatusOK,
		ResponseBody: body,
	}
	binding, _ := httpsig.Sign(exchange, signer.ID, signer.Key, s.registry.Now())
	return npc.Evidence{
		Question:       npc.Question{Kind: npc.Kind(subject.Kind), Subject: subject.ID},
		Status:         exchange.Status,
		Response:       sign(body),
		Keys:           sign(npcwire.Canonical(keys)),
		Nonce:          exchange.Nonce,
		SignatureInput: binding.Input,
		Signature:      binding.Value,
	}
}
