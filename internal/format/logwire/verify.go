package logwire

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// An Answer is a record as a registry gave it. The caller has checked its signature,
// that it is in canonical form, and that it is about what was asked.
type Answer struct {
	// Kind is that of the question: [Credential], [Product], [Agent] or [Claim].
	Kind string
	Body strictjson.Value
	// Time is when the registry gave the answer.
	Time time.Time
}

// An Inclusion is the result of [Log.Verify]: where an answer's record stands in the log, and how to follow it.
type Inclusion struct {
	Checkpoint Checkpoint
	// Index is that of the leaf for this version of the record.
	Index int64
	// Revoked means that the answer shows a revocation, and that the revocation is in the log too.
	Revoked bool
	// Record is the record's label. Link is that of a product's or an agent's attestation,
	// and Claim that of the claim which was asked about. Each is zero if there is none.
	Record, Link, Claim Label
}

// ErrNoEntry means that a proof has only a checkpoint, as that of an unknown subject does.
var ErrNoEntry = errors.New("the answer has no proof of its entry in the log")

// Verify checks that an answer follows from entries in the log: that its record is one that was logged,
// and that all it changes in that record is explained by a logged revocation or by the record's dates.
//
// That does not show that the entry is the record's latest. Only reading the later leaves can.
func (l Log) Verify(answer Answer, proof Proof) (Inclusion, error) {
	checkpoint, err := l.Open(proof.Checkpoint)
	if err != nil {
		return Inclusion{}, err
	}
	if proof.Entry == nil {
		return Inclusion{}, ErrNoEntry
	}
	kind := answer.Kind
	if kind == Claim {
		kind = Attestation
	}
	statement := ReadStatement(kind, answer.Body)
	inclusion, err := verifyEntry(statement, proof.Entry, checkpoint)
	if err != nil {
		return Inclusion{}, err
	}

	details := detailsOf(kind, answer.Body)
	if revokedAt := details.Get("revoked_at"); revokedAt.Exists() {
		if err := verifyRevocation(statement, revokedAt.Text(), proof, checkpoint); err != nil {
			return Inclusion{}, err
		}
		inclusion.Revoked = true
	} else if proof.Revocation != nil {
		return Inclusion{}, errors.New("the proof has a revocation that the answer does not show")
	}

	change := amendment{
		stored:     proof.Entry.Opening.Stored,
		answered:   statement,
		revoked:    inclusion.Revoked,
		outOfDates: mayBeOutOfDates(details, answer.Time),
	}
	if err := change.check(); err != nil {
		return Inclusion{}, err
	}
	return inclusion, nil
}

func verifyEntry(statement Statement, proof *LeafProof, checkpoint Checkpoint) (Inclusion, error) {
	opening := proof.Opening
	leaf := opening.Leaf(statement)
	isVersion := leaf.Event == Issue || leaf.Event == Update || leaf.Event == Resign
	if !isVersion || !proof.leadsTo(checkpoint, leaf) {
		return Inclusion{}, errors.New("the record is not the one that the proof finds in the log")
	}
	inclusion := Inclusion{Checkpoint: checkpoint, Index: proof.Index, Record: leaf.Record}
	hasRelatedSecret := opening.RelatedSecret != Secret{}
	switch {
	case statement.Related == Subject{} && hasRelatedSecret:
		return Inclusion{}, errOpening
	case statement.Related.Kind == Attestation:
		inclusion.Link = opening.RelatedSecret.Label(statement.Related)
	case statement.Related.Kind == Claim && hasRelatedSecret:
		inclusion.Claim = leaf.Claim
	case statement.Subject.Kind == Attestation:
		return Inclusion{}, errors.New("the log does not say that this attestation decides its claim")
	}
	return inclusion, nil
}

// verifyRevocation checks that the log revokes the record, or the attestation that it links to, at the stated time.
func verifyRevocation(statement Statement, revokedAt string, proof Proof, checkpoint Checkpoint) error {
	if proof.Revocation == nil {
		return errors.New("the answer shows a revocation, and has no proof of it")
	}
	entry := proof.Entry.Opening
	revocation := proof.Revocation.Opening
	var target Subject
	switch {
	case revocation.Secret == entry.Secret:
		target = statement.Subject
	case revocation.Secret == entry.RelatedSecret && statement.Related.Kind == Attestation:
		target = statement.Related
	default:
		return errors.New("the proof has the revocation of another record")
	}
	if revocation.RelatedSecret != (Secret{}) {
		return errOpening
	}
	leaf := revocation.Leaf(Withdrawal(target, revokedAt))
	if leaf.Event != Revoke || !proof.Revocation.leadsTo(checkpoint, leaf) {
		return errors.New("the revocation is not the one that the proof finds in the log")
	}
	return nil
}

func (p *LeafProof) leadsTo(checkpoint Checkpoint, leaf Leaf) bool {
	return tlog.CheckRecord(p.Path, checkpoint.Size, checkpoint.Root, p.Index, leaf.Hash()) == nil
}

// An amendment is what a registry changed in a stored record when it answered.
// No change that is allowed turns an answer into a yes, or makes a yes last longer.
type amendment struct {
	stored              State
	answered            Statement
	revoked, outOfDates bool
}

func (a amendment) check() error {
	const problem = "the answer's %s differs from the logged record's, and nothing in the log explains that"
	switch {
	case !a.allowsStatus(a.answered.State.Status):
		return fmt.Errorf(problem, "status")
	case !a.allowsVerdict(a.answered.State.Verdict):
		return fmt.Errorf(problem, "verdict")
	case !a.allowsEnd(a.answered.State.ValidUntil):
		return fmt.Errorf(problem, "valid_until")
	}
	return nil
}

func (a amendment) allowsStatus(status string) bool {
	switch status {
	case a.stored.Status:
		return true
	case npcwire.Revoked, npcwire.Unknown:
		return a.revoked
	case npcwire.Expired:
		return a.outOfDates
	}
	return false
}

func (a amendment) allowsVerdict(verdict string) bool {
	switch verdict {
	case a.stored.Verdict:
		return true
	case npcwire.Unknown:
		return a.revoked
	case npcwire.NotVerified:
		return a.revoked || a.outOfDates
	}
	return false
}

// allowsEnd lets an agent end early, with the attestation that it links to.
func (a amendment) allowsEnd(validUntil string) bool {
	if validUntil == a.stored.ValidUntil {
		return true
	}
	end, readable := npcwire.ParseTime(validUntil)
	isLinkedAgent := a.answered.Subject.Kind == Agent && a.answered.Related != Subject{}
	if !readable || !isLinkedAgent {
		return false
	}
	storedEnd, hasEnd := npcwire.ParseTime(a.stored.ValidUntil)
	return a.stored.ValidUntil == "" || hasEnd && end.Before(storedEnd)
}

// clockSlack covers the moment between a registry's reading of a record and its signing of the time.
const clockSlack = time.Minute

// mayBeOutOfDates reports whether a record had ended, or had not started, at about a time.
func mayBeOutOfDates(details strictjson.Value, at time.Time) bool {
	for _, member := range []string{"expires_at", "valid_until"} {
		end, stated := npcwire.ParseTime(details.Get(member).Text())
		if stated && end.Before(at.Add(clockSlack)) {
			return true
		}
	}
	start, stated := npcwire.ParseTime(details.Get("valid_from").Text())
	return stated && start.After(at.Add(-clockSlack))
}
