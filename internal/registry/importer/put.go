package importer

import (
	"bytes"
	"context"
	"errors"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// put stores a row, unless the registry has it already. If it refuses the row, the error is [record.Problems].
func (r *run) put(ctx context.Context, row signedRow) error {
	kind, id := row.entry.Kind, row.entry.ID
	if kind != record.KindAttestation && row.entry.NotAfter <= record.Start(row.item.Record) {
		r.warn(row.line, problemf(endsBeforeStart,
			"the %s %s ends before it starts, so it is never in force; check its dates", kind, id))
	}
	old, err := r.putOrFind(ctx, row)
	if err == nil && old.IsBlank() {
		r.skipErased(row)
		return nil
	}
	if err == nil && old.Seq != 0 {
		err = r.putAgain(ctx, row, old)
	}
	if err != nil {
		return err
	}
	if row.revokes(old) {
		return r.Tx.Append(ctx, r.sign(row.item.Revocation))
	}
	return r.noteDoubter(ctx, row)
}

// putOrFind stores a row whose id is new, and returns zero. For any other, it returns the stored entry.
func (r *run) putOrFind(ctx context.Context, row signedRow) (store.Entry, error) {
	if !r.metStored && row.entry.ClaimHash == "" {
		added, err := r.Tx.AppendIfNew(ctx, row.entry)
		if added {
			r.result.Added++
		}
		if added || err != nil {
			return store.Entry{}, err
		}
	}
	old, err := r.Tx.Latest(ctx, row.entry.Kind, row.entry.ID)
	r.metStored = err == nil
	if errors.Is(err, store.ErrNotFound) {
		return store.Entry{}, r.putNew(ctx, row)
	}
	return old, err
}

// skipErased leaves out a row whose record is erased. Refusing it would make every older file unusable.
func (r *run) skipErased(row signedRow) {
	r.result.StillErased++
	r.warn(row.line, problemf(staysErased, "the %s %s is erased for good, so this row is left out; delete it here too",
		row.entry.Kind, row.entry.ID))
}

func (r *run) putNew(ctx context.Context, row signedRow) error {
	r.result.Added++
	if row.entry.ClaimHash != "" {
		if err := r.putInClaim(ctx, row); err != nil {
			return err
		}
		if remembered, ok := r.longHistories[row.entry.ClaimHash]; ok {
			remembered.add(row.item.Record)
		}
		return nil
	}
	return r.Tx.Append(ctx, row.entry)
}

// putAgain handles a row whose id is already stored, in the entry old.
func (r *run) putAgain(ctx context.Context, row signedRow, old store.Entry) error {
	stored, err := old.Item()
	if err != nil {
		return err
	}
	changed := !row.repeats(stored.Record)
	givenEarlier := old.Seq > r.before || r.repeated.has(old.Seq)
	switch {
	case changed && givenEarlier:
		return refusef(givenTwice, "an earlier line gives the %s %s differently; keep one of them", old.Kind, old.ID)
	case changed && old.Kind == record.KindAttestation:
		return refusef(changedAttestation,
			"the attestation %s exists, and cannot be changed; leave out id to make a new one", old.ID)
	case changed || row.revokes(old):
		r.result.Updated++
	default:
		r.result.Unchanged++
	}
	if r.result.source != fromFile {
		if err := r.refuseRevivalByLink(ctx, row, old); err != nil {
			return err
		}
	}
	r.repeated.add(old.Seq)
	if err := r.startChanges(ctx, old); err != nil {
		return err
	}
	if err := r.keepRevoked(ctx, row, old, stored); err != nil {
		return err
	}
	r.warnIfNoBecomesYes(row, stored)

	switch {
	case changed:
		return r.Tx.Append(ctx, row.entry)
	case old.ClaimHash != "":
		return r.repeatInClaim(ctx, row, old, stored.Record)
	case !r.isSigned(old):
		return r.signAnew(ctx, stored.Record)
	}
	return nil
}

// signAnew stores a record again under the current issuer key. It takes the stored
// record, and not the row, because an undated row would move created_at.
func (r *run) signAnew(ctx context.Context, stored record.Record) error {
	r.result.SignedAnew++
	return r.Tx.Append(ctx, r.sign(stored))
}

// keepRevoked makes sure that a revoked record stays revoked, by a revocation under a published key.
func (r *run) keepRevoked(ctx context.Context, row signedRow, old store.Entry, stored record.Item) error {
	if stored.State() != npcwire.Revoked {
		return nil
	}
	wouldRevive := row.item.State() != npcwire.Revoked
	if wouldRevive {
		r.result.StillRevoked++
	}
	if stored.Revocation != nil {
		entry, err := r.Tx.Latest(ctx, record.KindRevocation, stored.Revocation.Target)
		if err != nil || r.isSigned(entry) {
			return err
		}
		return r.Tx.Append(ctx, r.sign(stored.Revocation))
	}
	if !wouldRevive {
		return nil
	}
	// So far only its status says that the record is revoked, and the row is about to replace that.
	const reason = "Imported with the status revoked."
	revocation, err := record.NewRevocation(old.Index, record.FormatUnix(old.StoredAt), reason)
	if err != nil {
		return err
	}
	return r.Tx.Append(ctx, r.sign(revocation))
}

func (r *run) warnIfNoBecomesYes(row signedRow, stored record.Item) {
	staysRevoked := stored.State() == npcwire.Revoked || row.item.State() == npcwire.Revoked
	if !staysRevoked && !record.Vouches(stored.Record) && record.Vouches(row.item.Record) {
		advice := checkIntent
		if r.result.source == fromFile {
			advice = "check that this file is the newer one"
		}
		r.warn(row.line, problemf(noBecomesYes, "the %s %s was %s and is now %s; %s",
			row.entry.Kind, row.entry.ID, stored.State(), row.item.State(), advice))
	}
}

// isSigned reports whether an entry names a published issuer key. Checking the signature is left to the audit.
func (r *run) isSigned(entry store.Entry) bool {
	answer, err := strictjson.Decode(entry.Answer, npcwire.MaxDepth)
	return err == nil && npcwire.NamesIssuer(answer, r.Published)
}

// revokes reports whether the row carries a revocation that the stored entry lacks.
func (row signedRow) revokes(old store.Entry) bool {
	return row.item.Revocation != nil && old.Revocation == nil
}

// repeats reports whether the row says just what a stored record does.
func (row signedRow) repeats(stored record.Record) bool {
	if row.undated {
		// The row has no time of creation of its own to compare.
		stored = createdAt(stored, row.entry.Rank)
	}
	return bytes.Equal(record.Item{Record: stored}.Export(), record.Item{Record: row.item.Record}.Export())
}

// createdAt returns a copy of an attestation with another time of creation.
func createdAt(attestation record.Record, unixTime int64) record.Record {
	redated := *attestation.(*record.Match)
	redated.Attestation.CreatedAt = record.FormatUnix(unixTime)
	return &redated
}

// A seqSet is a set of entries' numbers, at one bit each.
type seqSet map[int64]uint64

func (s seqSet) add(seq int64) { s[seq/64] |= 1 << (seq % 64) }

func (s seqSet) has(seq int64) bool { return s[seq/64]&(1<<(seq%64)) != 0 }
