package server

import (
	_ "embed"
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
)

const unknownSubject = `{"verdict":"unknown"}`

// answerAbout looks a subject up. unknownBody is for one that the registry lacks.
func (s *Server) answerAbout(c *call, subject logwire.Subject, unknownBody string) response {
	withProof := c.Header.Get(logwire.RequestHeader) == logwire.RequestValue
	answer, err := s.registry.Answer(c.Context(), registry.Question{Subject: subject, WithProof: withProof})
	switch {
	case errors.Is(err, registry.ErrUnknown):
		return response{status: http.StatusNotFound, body: []byte(unknownBody), proof: answer.Proof}
	case err != nil:
		return unavailable(err)
	}
	return response{status: http.StatusOK, body: answer.Body, proof: answer.Proof}
}

func (s *Server) lookup(kind record.Kind) func(*call) response {
	return func(c *call) response {
		if !c.mayAskAbout(kind, c.id) {
			return forbidden(linkIsForAnother)
		}
		return s.answerAbout(c, logwire.Subject{Kind: string(kind), ID: c.id}, unknownSubject)
	}
}

func (s *Server) claim(c *call) response {
	for _, name := range []string{"claim_text", "claim_hash"} {
		if value := c.body.Get(name); value.IsSet() && value.Kind() != strictjson.String {
			return badRequest(name + " must be a string")
		}
	}
	// As in v1, the text wins if both are given, and the hash is then not checked.
	hash, err := npcwire.ParseClaimHash(c.body.Get("claim_hash").Text())
	if text := c.body.Get("claim_text").Text(); text != "" {
		hash = npcwire.ClaimHash(text)
	} else if err != nil {
		return badRequest("send an object with claim_text, or with a claim_hash of 64 hexadecimal digits")
	}
	return s.answerAbout(c, logwire.Subject{Kind: logwire.Claim, ID: hash}, `{"matched":false,"verdict":"unknown"}`)
}

type healthBody struct {
	Status  string    `json:"status"`
	Version string    `json:"version"`
	KeyID   string    `json:"key_id"`
	Time    string    `json:"time"`
	Chain   chainInfo `json:"chain"`
}

type chainInfo struct {
	Network   string `json:"network"`
	Anchoring string `json:"anchoring"`
	Mode      string `json:"mode"`
	Note      string `json:"note"`
}

// health has only the log left to check: admitting the request needed the database and the key.
func (s *Server) health(c *call) response {
	if _, err := s.registry.Checkpoint(c.Context()); err != nil {
		return unavailable(err)
	}
	return response{status: http.StatusOK, body: npcwire.Canonical(healthBody{
		Status:  "ok",
		Version: "1.0.0",
		KeyID:   c.signer.ID,
		Time:    npcwire.FormatTime(s.registry.Now()),
		Chain: chainInfo{
			Network:   "none",
			Anchoring: "disabled",
			Mode:      "local-first",
			Note:      "Records are signed, not anchored to any chain.",
		},
	})}
}

func (s *Server) keys(c *call) response {
	list, signer, err := s.registry.KeyList(c.Context())
	if err != nil {
		return unavailable(err)
	}
	c.signer = signer // the list must be signed by the key that it names as current
	return response{status: http.StatusOK, body: npcwire.Canonical(list)}
}

//go:embed openapi.json
var openAPIText string

var openAPIBody = sync.OnceValue(func() []byte { return npcwire.Canonical(json.RawMessage(openAPIText)) })

func openAPI(*call) response { return response{status: http.StatusOK, body: openAPIBody()} }
