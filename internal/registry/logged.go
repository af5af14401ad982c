package registry

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A logged is a record as the log has it. Its entries are checked against their marks.
type logged struct {
	store.Subject
	// entry is the newest version. It is zero if the record is not stored, or is erased.
	entry store.Entry
	// revocation is zero unless the record is revoked.
	revocation store.Entry
}

func (l logged) exists() bool { return l.entry.Seq != 0 }

// A reading gathers what one look-up needs.
type reading struct {
	registry *Registry
	// tip covers all that has been read.
	tip *tip
	// record is the one that answers, and link its attestation. claim is the claim that was asked about.
	record, link logged
	claim        store.Subject
}

func errEntryDiffers(seq int64) error {
	return log.Mismatch("entry %d of its history is lost or changed", seq)
}

// readRecord reads a record and its attestation.
func (d *reading) readRecord(ctx context.Context, name logwire.Subject) (err error) {
	d.record, err = d.read(ctx, name)
	if err == nil && d.record.entry.Link != "" {
		d.link, err = d.read(ctx, logwire.Subject{Kind: logwire.Attestation, ID: d.record.entry.Link})
	}
	return err
}

// readClaim reads the attestation that decides a claim.
func (d *reading) readClaim(ctx context.Context, hash string) error {
	return d.inSnapshot(ctx, func(q store.Queries) error {
		deciding, err := orZero(q.LatestClaim(ctx, hash))
		if err != nil {
			return err
		}
		d.claim, err = orZero(q.Subject(ctx, logwire.Subject{Kind: logwire.Claim, ID: hash}))
		if err != nil {
			return err
		}
		if deciding.Seq != d.claim.Version.Seq {
			return errEntryDiffers(max(deciding.Seq, d.claim.Version.Seq))
		}
		if deciding.Seq == 0 {
			return nil
		}
		d.record, err = readLogged(ctx, q, deciding.Subject())
		return err
	})
}

// read reads one record. The usual one is stored and not revoked, and takes one statement.
func (d *reading) read(ctx context.Context, name logwire.Subject) (found logged, err error) {
	r := d.registry
	before := r.tips.current.Load()
	served, err := r.store.Served(ctx, name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return found, err
	}
	subject := served.Subject
	if err == nil && subject.RowHash(served.Entry) == subject.Version.Row {
		d.tip, err = r.tipFor(ctx, before, served.Head)
		return logged{Subject: subject, entry: served.Entry}, err
	}
	err = d.inSnapshot(ctx, func(q store.Queries) error {
		found, err = readLogged(ctx, q, name)
		return err
	})
	return found, err
}

// inSnapshot runs read on one state of the database, and checks that state against the last signed checkpoint.
func (d *reading) inSnapshot(ctx context.Context, read func(store.Queries) error) error {
	r := d.registry
	before := r.tips.current.Load()
	var head store.Head
	err := r.store.QuickSnapshot(ctx, func(q store.Queries) (err error) {
		head, err = q.Head(ctx)
		if err != nil {
			return err
		}
		return read(q)
	})
	if errors.Is(err, store.ErrNoLog) {
		if _, why := r.refresh(ctx); why != nil {
			return why
		}
	}
	if err != nil {
		return err
	}
	d.tip, err = r.tipFor(ctx, before, head)
	return err
}

// readLogged reads a record in any state, and checks it. q must see one state of the database.
func readLogged(ctx context.Context, q store.Queries, name logwire.Subject) (found logged, err error) {
	found.Subject, err = orZero(q.Subject(ctx, name))
	if err != nil {
		return found, err
	}
	// If the subject's row is lost or is an older copy, the history has a version that it does not know.
	newest, err := orZero(q.Latest(ctx, record.Kind(name.Kind), name.ID))
	switch {
	case err != nil:
		return found, err
	case newest.Seq > found.Version.Seq:
		return found, errEntryDiffers(newest.Seq)
	case found.Version.Seq == 0:
		return found, nil
	}

	version, err := markedEntry(ctx, q, found.Subject, found.Version)
	if err != nil || version.Kind == record.KindErasure {
		return found, err
	}
	found.entry = version
	if found.Revocation.Seq != 0 {
		found.revocation, err = markedEntry(ctx, q, found.Subject, found.Revocation)
	} else if version.Revocation != nil {
		err = log.Mismatch("its history revokes the record of entry %d, and its log's tables do not", version.Seq)
	}
	found.entry.Revocation = found.revocation.Answer
	return found, err
}

// markedEntry returns the entry that a subject's mark points to, if that is still as it was logged.
func markedEntry(ctx context.Context, q store.Queries, subject store.Subject, mark store.Mark) (store.Entry, error) {
	entry, err := orZero(q.EntryAt(ctx, mark.Seq))
	if err == nil && subject.RowHash(entry) != mark.Row {
		return entry, errEntryDiffers(mark.Seq)
	}
	return entry, err
}

// orZero takes a row that is not found for the zero value.
func orZero[T any](value T, err error) (T, error) {
	if errors.Is(err, store.ErrNotFound) {
		var zero T
		return zero, nil
	}
	return value, err
}

// maxProofBytes is what a proof may take before it is written in base64.
// With that and the other headers, a response stays within the 4 KiB that some proxies allow.
const maxProofBytes = 2300

// proof returns the proof of what has been read. For an unknown subject, that is only the checkpoint.
func (d *reading) proof(ctx context.Context) (proof logwire.Proof, err error) {
	if d.record.exists() {
		related := d.link.Secret
		if d.claim.Version.Seq != 0 {
			related = d.claim.Secret
		}
		proof.Entry, err = d.proveLeaf(ctx, d.record.Subject, d.record.entry, d.record.Version, related)
		if err != nil {
			return proof, err
		}
	}
	// An answer shows the record's own revocation if it has one, and otherwise its attestation's.
	for _, revoked := range []logged{d.record, d.link} {
		if revoked.revocation.Seq != 0 {
			mark := revoked.Revocation
			proof.Revocation, err = d.proveLeaf(ctx, revoked.Subject, revoked.revocation, mark, logwire.Secret{})
			break
		}
	}

	proof.Checkpoint = d.tip.Note
	if len(d.tip.Cosignatures) > 0 && proofBytes(proof)+len(d.tip.Cosignatures) <= maxProofBytes {
		proof.Checkpoint = d.tip.Cosigned()
	}
	return proof, err
}

func proofBytes(proof logwire.Proof) int {
	const longestOpening = 220
	total := len(proof.Checkpoint)
	for _, leaf := range []*logwire.LeafProof{proof.Entry, proof.Revocation} {
		if leaf != nil {
			total += longestOpening + len(leaf.Path)*len(logwire.Hash{})
		}
	}
	return total
}

func (d *reading) proveLeaf(
	ctx context.Context, subject store.Subject, entry store.Entry, mark store.Mark, related logwire.Secret,
) (*logwire.LeafProof, error) {
	leaf, path, err := d.tip.tree.Prove(ctx, mark.Leaf)
	if err != nil {
		return nil, err
	}
	statement := entry.Statement()
	opening := subject.Opening(entry, statement)
	opening.Event = leaf.Event
	opening.RelatedSecret = related
	if opening.Leaf(statement) != leaf {
		return nil, errEntryDiffers(entry.Seq)
	}
	return &logwire.LeafProof{Index: mark.Leaf, Opening: opening, Path: path}, nil
}
