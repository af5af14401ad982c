package npc

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/assay/assay/internal/format/npcwire"
)

// AskByLink asks about the record that a link is for, with all the checks of [Client.AskWithProof].
// It sends no API key. A link to any other registry than the client's is an error, and causes no request.
//
// The answer's question names the record. For a link that the registry does not know, it has
// the kind [Link] and no subject, and its evidence cannot be checked again later.
func (c *Client) AskByLink(ctx context.Context, link string) (*AnswerWithProof, error) {
	parsed, err := npcwire.ParseLink(link)
	if err != nil {
		return nil, err
	}
	if parsed.Registry != c.config.URL {
		return nil, fmt.Errorf("the link is to %s, and this client asks only %s", parsed.Registry, c.config.URL)
	}
	found, err := againstHistory(ctx, c, nil, func(known history) (*resolution, error) {
		return c.resolve(ctx, parsed.Token, known)
	})
	if err != nil {
		return nil, err
	}
	if found.unknown != nil {
		return found.unknown, nil
	}
	answer, err := c.lookUp(ctx, found.question, parsed.Token, nil)
	if err != nil {
		return nil, err
	}
	answer.linkToken = parsed.Token
	return answer, nil
}

// A resolution is either the question that a link stands for, or the answer that the link is unknown.
type resolution struct {
	question Question
	unknown  *AnswerWithProof
}

func (c *Client) resolve(ctx context.Context, token string, known history) (*resolution, error) {
	got, err := c.exchange(ctx, request{
		method:    http.MethodPost,
		path:      npcwire.ResolveLinkPath,
		body:      npcwire.Canonical(npcwire.LinkRequest{Token: token}),
		isLookup:  true,
		linkToken: token,
		needs:     npcwire.LinksExtension,
	})
	if errors.Is(err, errNotOffered) {
		return nil, withheld("this registry has no links; ask it about the record's id")
	} else if err != nil {
		return nil, err
	}

	if got.Status == http.StatusNotFound {
		got.answer.Question = Question{Kind: Link}
		if err := got.answer.interpret(got.Status, got.body, nil, got.Received); err != nil {
			return nil, err
		}
		unknown, err := c.accept(ctx, got, known)
		return &resolution{unknown: unknown}, err
	}
	question := Question{Kind: Kind(got.body.Get("subject_kind").Text()), Subject: got.body.Get("subject_id").Text()}
	question, err = question.normalize()
	if err != nil || question.Kind == Claim {
		return nil, withheld("it names no credential, product or agent that the link is for")
	}
	return &resolution{question: question}, nil
}
