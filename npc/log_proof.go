package npc

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/logwire"
)

// An AnswerWithProof is an [Answer], and what the registry's log shows about it.
type AnswerWithProof struct {
	*Answer
	// Logged means that the record is entry number Index of the log that Checkpoint describes,
	// counted from 0. That does not show that no later entry has changed the record.
	Logged     bool
	Index      int64
	Checkpoint Checkpoint
	// Witnessed means that the Cosignatures make up the policy's quorum, for a checkpoint that holds the entry.
	// It is false if no [WitnessPolicy] was given.
	Witnessed    bool
	Cosignatures []Cosignature
	// HadPolicy means that the proof was checked with a [WitnessPolicy].
	HadPolicy bool
	// Proof is what to keep beside [Answer.Evidence]. It is zero unless the answer is Logged.
	Proof Proof
	// Holder says whether [Client.CheckHolder] has compared a name with the holder's, and with what result.
	Holder HolderCheck

	// linkToken is that of the link by which the answer was asked for, if any.
	linkToken string
}

// A Proof shows offline that an answer is in a log. Each member is empty, or is a proof
// file as c2sp.org/tlog-proof defines it. Until it is checked, nothing in it can be relied on.
type Proof struct {
	// Entry is for the record, and Revocation for the revocation that the answer shows, if any.
	Entry, Revocation string
	// These are the same for another checkpoint, if witnesses had cosigned that one and not the answer's own.
	CosignedEntry, CosignedRevocation string
}

// CheckProof verifies, without a network, the proof that was kept for an answer from [Evidence.Check].
// The zero Proof gives an answer that is not Logged. If witnesses is set, a yes must satisfy it.
func (a *Answer) CheckProof(proof Proof, witnesses *WitnessPolicy) (*AnswerWithProof, error) {
	if proof == (Proof{}) {
		return a.unlogged(witnesses)
	}
	keys, err := parseKeyList(a.Evidence.Keys)
	if err != nil {
		return nil, err
	}
	if keys.log == nil {
		return nil, withheldBecause(errUnlistedLog)
	}
	own, err := logwire.SavedProof{Entry: proof.Entry, Revocation: proof.Revocation}.Parse()
	if err != nil {
		return nil, withheldBecause(err)
	}
	logged, err := a.logged(keys.log, own)
	if err != nil {
		return nil, err
	}
	forWitnesses, err := logged.checkCosignedProof(keys.log, proof)
	if err != nil {
		return nil, err
	}
	logged.Proof = proof
	logged.HadPolicy = witnesses != nil

	cosigned, err := witnesses.requireOf(keys.log, own.Checkpoint, forWitnesses)
	if err != nil && a.needsProof() {
		return nil, err
	}
	logged.setCosignatures(cosigned.by)
	return logged, nil
}

// checkCosignedProof verifies the second proof, and returns its signed checkpoint. That is nil if there is none.
func (a *AnswerWithProof) checkCosignedProof(log *listedLog, proof Proof) ([]byte, error) {
	saved := logwire.SavedProof{Entry: proof.CosignedEntry, Revocation: proof.CosignedRevocation}
	if saved == (logwire.SavedProof{}) {
		return nil, nil
	}
	parsed, err := saved.Parse()
	if err != nil {
		return nil, withheldBecause(err)
	}
	second, err := a.logged(log, parsed)
	if err != nil {
		return nil, err
	}
	if second.Index != a.Index {
		return nil, withheld("its two proofs are for different entries of the log")
	}
	return parsed.Checkpoint, nil
}

// needsProof reports whether the answer is a yes of some kind, or will turn into one with time.
// A no is passed on without a proof, because withholding it would protect nobody.
func (a *Answer) needsProof() bool {
	return a.Standing == InForce || a.Standing == WithCaveats || a.Standing == NotYetValid
}

// unlogged returns an answer that has no proof, unless a policy asks for one.
func (a *Answer) unlogged(witnesses *WitnessPolicy) (*AnswerWithProof, error) {
	if witnesses != nil && a.needsProof() {
		return nil, notWitnessed("it has no proof that it is in a log")
	}
	return &AnswerWithProof{Answer: a}, nil
}

// logged checks that a proof is for this very answer.
func (a *Answer) logged(log *listedLog, proof logwire.Proof) (*AnswerWithProof, error) {
	body, err := parseCanonical(a.Body)
	if err != nil {
		return nil, err
	}
	inclusion, err := log.Verify(logwire.Answer{Kind: string(a.Question.Kind), Body: body, Time: a.Time}, proof)
	if err != nil {
		return nil, fmt.Errorf("%w: its proof from the registry's log fails: %w", ErrWithheld, err)
	}
	saved := proof.Save()
	return &AnswerWithProof{
		Answer:     a,
		Logged:     true,
		Index:      inclusion.Index,
		Checkpoint: checkpoint{Checkpoint: inclusion.Checkpoint, signed: proof.Checkpoint}.exported(),
		Proof:      Proof{Entry: saved.Entry, Revocation: saved.Revocation},
	}, nil
}

func (a *AnswerWithProof) setCosignatures(quorum []Cosignature) {
	a.Witnessed = len(quorum) > 0
	a.Cosignatures = quorum
}

// checkAgainstLog checks the proof that came with a live answer, and keeps its checkpoint.
func (c *Client) checkAgainstLog(
	ctx context.Context, answer *Answer, reply *reply, keys *keyList, known history,
) (*AnswerWithProof, error) {
	proof, err := logwire.ParseHeaders(reply.header.Get)
	if err != nil && !errors.Is(err, logwire.ErrNoCheckpoint) {
		return nil, withheldBecause(err)
	}
	view, err := c.viewLog(ctx, keys, proof.Checkpoint, known)
	if err != nil {
		return nil, err
	}
	if view != nil {
		if err := c.keep(view); err != nil {
			return nil, err
		}
	}

	hasProof := proof.Entry != nil && answer.Standing != Unknown
	if !hasProof && keys.log != nil && answer.needsProof() {
		return nil, withheld("this registry keeps a log, and the answer has no proof that it is in it; "+
			"a proxy may be dropping the headers whose names start with %s", logwire.RequestHeader)
	}
	if !hasProof {
		return answer.unlogged(c.log.Witnesses)
	}
	logged, err := answer.logged(keys.log, proof)
	if err != nil {
		return nil, err
	}
	logged.HadPolicy = c.log.Witnesses != nil
	err = c.addCosignatures(ctx, logged, view, proof)
	// A no needs no witnesses, but they may have seen another history than this client is shown.
	_, isConflict := errors.AsType[*LogConflictError](err)
	if isConflict || (err != nil && answer.needsProof()) {
		return nil, err
	}
	return logged, nil
}

// addCosignatures finds the cosignatures that the client's policy asks for. Only a yes waits for them.
func (c *Client) addCosignatures(
	ctx context.Context, answer *AnswerWithProof, view *logView, proof logwire.Proof,
) error {
	var cosigned cosignedCheckpoint
	var err error
	if answer.needsProof() {
		cosigned, err = c.log.Witnesses.require(ctx, view, proof.MinSize())
	} else {
		cosigned, err = c.log.Witnesses.find(view, proof.MinSize())
	}
	if err != nil || cosigned.by == nil {
		return err
	}

	if !cosigned.isPresented {
		second, err := proof.Against(cosigned.signed, logwire.NewTree(cosigned.Checkpoint, view.fetch))
		if err != nil {
			return view.explain(err, cosigned.checkpoint)
		}
		saved := second.Save()
		answer.Proof.CosignedEntry = saved.Entry
		answer.Proof.CosignedRevocation = saved.Revocation
	}
	answer.setCosignatures(cosigned.by)
	return nil
}
