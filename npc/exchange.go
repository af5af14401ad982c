package npc

import (
	"context"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
)

// maxClockSkew is how far an answer's signed time may be from this machine's clock.
const maxClockSkew = 5 * time.Minute

// A signedReply is a reply whose signatures and time hold.
type signedReply struct {
	*reply
	keys *keyList
	// pin is as it was before the reply.
	pin  Pin
	body strictjson.Value
	// answer says who signed, and when. It says nothing yet about a subject.
	answer *Answer
}

// exchange sends a request, and checks the signatures and the time of the reply.
func (c *Client) exchange(ctx context.Context, asked request) (*signedReply, error) {
	// The keys come first, so that a server with the wrong ones never sees an API key, a token or a name.
	keys, pin, err := c.trustedKeys(ctx, "")
	if err != nil {
		return nil, err
	}
	if asked.needs != "" && !keys.offers(asked.needs) {
		return nil, errNotOffered
	}
	reply, err := c.send(ctx, asked)
	if err != nil {
		return nil, err
	}
	if !isAnswerStatus(reply.Status) {
		return nil, c.statusError(reply, asked.path, keys)
	}
	if keyID := keys.unexpectedKeyID(reply.Response); keyID != "" {
		keys, pin, err = c.trustedKeys(ctx, keyID)
		if err != nil {
			return nil, err
		}
	}

	reply.Keys = keys.signed
	answer, body, err := reply.verifySignatures(asked, keys, pin.updatedFrom(keys, reply.Received))
	if err != nil {
		return nil, err
	}
	if skew := answer.Time.Sub(reply.Received).Abs(); skew > maxClockSkew {
		return nil, withheld("its signed time is %v from this machine's; one of the two clocks is wrong",
			skew.Round(time.Second))
	}
	// Only the second signature covers a request's body, and so a link's token or a holder's name.
	if asked.needs != "" && !answer.Bound {
		return nil, withheld("it is not bound to its question, so it may be about another link or name")
	}
	answer.Trust = c.trustUnder(pin)
	return &signedReply{reply: reply, keys: keys, pin: pin, body: body, answer: answer}, nil
}

// accept checks an interpreted answer against the registry's log, and then remembers the key that signed it.
func (c *Client) accept(ctx context.Context, got *signedReply, known history) (*AnswerWithProof, error) {
	proven, err := c.checkAgainstLog(ctx, got.answer, got.reply, got.keys, known)
	if err != nil {
		return nil, err
	}
	seen := sighting{signedAt: got.answer.Time, received: got.Received, bound: got.answer.Bound}
	if err := c.updatePin(got.keys, got.pin, seen); err != nil {
		return nil, err
	}
	return proven, nil
}

// trustUnder says why an answer was trusted, given the pin as it was before the answer.
func (c *Client) trustUnder(pin Pin) Trust {
	switch {
	case len(c.config.TrustedKeys) > 0:
		return Configured
	case pin.isZero():
		return FirstUse
	}
	return Pinned
}

// A sighting is an occasion on which a registry's key was seen at work.
type sighting struct {
	signedAt time.Time
	received time.Time
	// bound means that the response had the second signature.
	bound bool
}

// updatePin saves what a response showed about the registry, if pin lacks any of it. It decides
// on trust again under the store's lock, because another process may have changed the pin meanwhile.
func (c *Client) updatePin(keys *keyList, pin Pin, seen sighting) error {
	update := func(old Pin) Pin {
		updated := old.updatedFrom(keys, seen.received)
		updated.Binds = updated.Binds || seen.bound
		return updated
	}
	if update(pin).equal(pin) {
		return nil
	}
	return c.config.Pins.Update(c.config.URL, func(stored Pin) (Pin, error) {
		if stored.hasRetired(keys.current) {
			// Another question has already seen a later rotation, so the stored pin stays.
			return stored, stored.checkKeyWasValid(keys.current, seen.signedAt)
		}
		return update(stored), c.checkTrust(keys, stored)
	})
}

// checkTrust is [Pin.checkTrust], except that it allows a first use if the Config does.
func (c *Client) checkTrust(keys *keyList, pin Pin) error {
	if pin.isZero() && c.config.PinOnFirstUse && len(c.config.TrustedKeys) == 0 {
		return nil
	}
	return pin.checkTrust(keys, c.config.TrustedKeys)
}
