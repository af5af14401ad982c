package npc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/npcwire"
)

// A HolderCheck is the result of comparing a name with that of a credential's holder.
type HolderCheck string

// The results. The zero value means that no name was compared.
const (
	HolderMatches HolderCheck = "match"
	HolderDiffers HolderCheck = "mismatch"
)

// CheckHolder has the registry compare a name with that of a credential's holder, who may be private.
// answer must come from this client. Case, spacing and Unicode form are ignored.
//
// It returns a copy of the answer with [AnswerWithProof.Holder] set. That is a yes only if the name matches:
// otherwise a yes turns into [WrongHolder], or into an error if the name cannot be checked.
// Any other answer keeps its standing, whatever becomes of the check.
func (c *Client) CheckHolder(ctx context.Context, answer *AnswerWithProof, name string) (*AnswerWithProof, error) {
	if !utf8.ValidString(name) || npcwire.Trim(name) == "" {
		return nil, errors.New("the holder's name is empty, or is not valid UTF-8")
	}
	if answer.Standing == Unknown {
		return answer, nil
	}
	result, err := patiently(ctx, c, func() (HolderCheck, error) { return c.compareHolder(ctx, answer, name) })
	if err != nil && (answer.isYes() || ctx.Err() != nil) {
		return nil, err
	}

	checked := *answer
	checked.Holder = result
	if result != HolderMatches && answer.isYes() {
		checked.Answer = new(*answer.Answer)
		checked.Standing = WrongHolder
	}
	return &checked, nil
}

// isYes reports whether the answer is a yes now, with or without caveats.
func (a *Answer) isYes() bool { return a.Standing == InForce || a.Standing == WithCaveats }

func (c *Client) compareHolder(ctx context.Context, answer *AnswerWithProof, name string) (HolderCheck, error) {
	if answer.Question.Kind != Credential {
		return "", holderUnchecked("only a credential has a holder, and this is the %s %s",
			answer.Question.Kind, answer.Question.Subject)
	}
	id := answer.Question.Subject
	got, err := c.exchange(ctx, request{
		method:    http.MethodPost,
		path:      npcwire.VerifyHolderPath,
		body:      npcwire.Canonical(npcwire.HolderRequest{CredentialID: id, Name: name}),
		isLookup:  true,
		linkToken: answer.linkToken,
		needs:     npcwire.HoldersExtension,
	})
	if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.Status == http.StatusBadRequest {
		return "", holderUnchecked("the name is too long, or has nothing visible in it")
	}
	if errors.Is(err, errNotOffered) {
		return "", holderUnchecked("this registry does not check names; ask without one, and ask the issuer about it")
	} else if err != nil {
		return "", err
	}

	if got.Status == http.StatusOK && got.body.Get("credential_id").Is(id) {
		switch npcwire.NameMatch(got.body.Get("holder").Text()) {
		case npcwire.NameMatches:
			return HolderMatches, nil
		case npcwire.NameDiffers:
			return HolderDiffers, nil
		case npcwire.NoName:
			return "", holderUnchecked("the registry holds no name for this credential; ask its issuer whose it is")
		}
	}
	return "", holderUnchecked("the registry's answer says nothing about this credential's holder")
}

func holderUnchecked(format string, args ...any) error {
	return withheldBecause(fmt.Errorf("%w: %s", ErrHolderUnchecked, fmt.Sprintf(format, args...)))
}
