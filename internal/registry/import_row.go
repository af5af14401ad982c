package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// put stores a row unless the registry has it already. A refusal is [record.Problems].
func (im *importer) put(ctx context.Context, row sealedRow) error {
	if row.entry.Kind != record.KindAttestation && row.entry.NotAfter <= record.Start(row.item.Record) {
		im.warnAt(row, "the %s %s ends before it starts, so it is never in force; check its dates", row.entry.Kind, row.entry.ID)
	}
	old, err := im.tx.Latest(ctx, row.entry.Kind, row.entry.ID)
	if errors.Is(err, store.ErrNotFound) {
		err = im.add(ctx, row)
	} else if err == nil {
		err = im.putAgain(ctx, row, old)
	}
	if err != nil || row.item.Revocation == nil || old.Revocation != nil {
		return err
	}
	return im.tx.Append(ctx, im.seal(row.item.Revocation, im.issuer))
}

func (im *importer) add(ctx context.Context, row sealedRow) (err error) {
	if row.entry.ClaimHash != "" {
		if row.entry, err = im.placeInClaim(ctx, row); err != nil {
			return err
		}
	}
	im.result.Added++
	return im.tx.Append(ctx, row.entry)
}

// putAgain handles a row whose record is already stored as old.
func (im *importer) putAgain(ctx context.Context, row sealedRow, old store.Entry) error {
	stored, err := record.Decode(old.Kind, old.Answer, old.Private)
	if err != nil {
		return err
	}
	same := row.repeats(stored)
	switch {
	case same && (row.item.Revocation == nil || old.Revocation != nil):
		im.result.Unchanged++
	case !same && old.Seq > im.before:
		return record.Problems{fmt.Sprintf("an earlier line gives the %s %s differently; keep one of them", old.Kind, old.ID)}
	case !same && old.Kind == record.KindAttestation:
		return record.Problems{fmt.Sprintf("the attestation %s exists, and cannot be changed; leave out id to make a new one", old.ID)}
	default:
		im.result.Updated++
	}
	if err := im.keepRevoked(ctx, row, old, stored); err != nil {
		return err
	}
	if !same {
		return im.tx.Append(ctx, row.entry)
	}
	if old.ClaimHash != "" {
		return im.repeatInClaim(ctx, row, old, stored)
	}
	if im.isSigned(old) {
		return nil
	}
	im.result.SignedAnew++
	return im.tx.Append(ctx, im.seal(stored, im.issuer)) // an undated row would move created_at
}

// keepRevoked sees to it that a revoked record stays so, by a revocation under a
// published key. A status alone would not outlast the version that states it.
func (im *importer) keepRevoked(ctx context.Context, row sealedRow, old store.Entry, stored record.Record) error {
	was, _ := stored.Brief()
	becomes, _ := row.item.Record.Brief()
	revocation, err := revocationOf(old)
	switch {
	case err != nil:
		return err
	case revocation != nil:
		if row.item.Revocation == nil && becomes != npcwire.Revoked {
			im.result.StillRevoked++
		}
		if newest, err := im.tx.Latest(ctx, record.KindRevocation, revocation.Target); err != nil || im.isSigned(newest) {
			return err
		}
	case was == npcwire.Revoked && becomes != npcwire.Revoked && row.item.Revocation == nil:
		im.result.StillRevoked++
		if revocation, err = record.NewRevocation(old.Index, formatUnix(old.StoredAt), "Imported with the status revoked."); err != nil {
			return err
		}
	default:
		if !record.Vouches(stored) && record.Vouches(row.item.Record) && row.item.Revocation == nil {
			im.warnAt(row, "the %s %s was %s and is now %s; check that this file is the newer one", old.Kind, old.ID, was, becomes)
		}
		return nil
	}
	return im.tx.Append(ctx, im.seal(revocation, im.issuer))
}

// isSigned reports whether an entry names a published issuer key. Checking the signature is left to the audit.
func (im *importer) isSigned(entry store.Entry) bool {
	answer, err := strictjson.Decode(entry.Answer, npcwire.MaxDepth)
	return err == nil && npcwire.NamesIssuer(answer, im.published)
}

// repeats reports whether the row says just what a stored record does.
func (row sealedRow) repeats(stored record.Record) bool {
	if row.undated {
		redated := *stored.(*record.Match)
		redated.Attestation.CreatedAt = formatUnix(row.entry.Rank)
		stored = &redated
	}
	return bytes.Equal(record.Item{Record: stored}.Export(), record.Item{Record: row.item.Record}.Export())
}
