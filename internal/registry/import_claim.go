package registry

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

const secondsInDay = 24 * 60 * 60

// placeInClaim returns the entry for a new attestation of a claim. The last one
// created answers, so an old test is dated behind the one that it must not overrule.
func (im *importer) placeInClaim(ctx context.Context, row sealedRow) (store.Entry, error) {
	newest, err := im.tx.LatestClaim(ctx, row.entry.ClaimHash)
	if errors.Is(err, store.ErrNotFound) {
		return row.entry, nil
	} else if err != nil {
		return row.entry, err
	}
	if row.entry.Rank < newest.Rank {
		return row.entry, im.warnIfOverruled(row, newest)
	}
	reason, err := im.whyStale(ctx, row, newest)
	if err != nil || reason == "" {
		return row.entry, err
	}
	if !row.undated {
		return row.entry, record.Problems{fmt.Sprintf("created_at would make this attestation decide its claim, but %s; leave created_at out", reason)}
	}
	im.warnAt(row, "this attestation does not decide its claim, because %s; to overrule that, use: assay registry attest", reason)
	behind := *row.item.Record.(*record.Match)
	behind.Attestation.CreatedAt = formatUnix(newest.Rank - 1)
	return im.seal(&behind, im.issuer), nil
}

// whyStale says why a row must not take a claim over from its newest attestation, or returns "".
func (im *importer) whyStale(ctx context.Context, row sealedRow, newest store.Entry) (string, error) {
	deciding, err := itemOf(newest)
	if err != nil {
		return "", err
	}
	tested, decidingTested := record.Start(row.item.Record), record.Start(deciding.Record)
	// An export states the order in which its registry took attestations, whatever their tests' dates.
	exported := row.named && !row.undated
	if exported && newest.Seq > im.before {
		return "", nil
	}
	if deciding.Revocation != nil {
		revoked, _ := npcwire.ParseTime(deciding.Revocation.RevokedAt)
		follows := tested > max(decidingTested, revoked.Unix())
		if exported {
			follows = tested > decidingTested || row.entry.Rank >= revoked.Unix()
		}
		if follows {
			return "", nil
		}
		return fmt.Sprintf("its test is not newer than the revocation of %s", newest.ID), nil
	}
	switch {
	case exported:
	case !record.Vouches(row.item.Record) && tested > decidingTested-secondsInDay:
		// A date alone is the start of its day, so this failure may well be the later test.
	case tested < decidingTested:
		return fmt.Sprintf("%s has a newer test", newest.ID), nil
	case tested == decidingTested && record.Vouches(row.item.Record) && !sameVerdict(row.item.Record, deciding.Record):
		return im.whyRepeated(ctx, row, newest)
	}
	return "", nil
}

// whyRepeated finds an overruled verdict that returns under another id, as it does
// when a file's dates or wording are rewritten.
func (im *importer) whyRepeated(ctx context.Context, row sealedRow, newest store.Entry) (string, error) {
	entries, err := im.tx.Claims(ctx, row.entry.ClaimHash)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		earlier, err := record.Decode(entry.Kind, entry.Answer, nil)
		if err != nil {
			return "", err
		}
		if sameVerdict(earlier, row.item.Record) && record.Start(earlier) == record.Start(row.item.Record) {
			return fmt.Sprintf("it repeats %s, which %s overruled", entry.ID, newest.ID), nil
		}
	}
	return "", nil
}

// repeatInClaim handles a row that repeats the stored attestation old.
func (im *importer) repeatInClaim(ctx context.Context, row sealedRow, old store.Entry, stored record.Record) error {
	newest, err := im.tx.LatestClaim(ctx, old.ClaimHash)
	if err != nil {
		return err
	}
	if newest.ID != old.ID {
		if err := im.warnIfOverruled(row, newest); err != nil {
			return err
		}
	}
	if im.isSigned(old) {
		return nil
	}
	im.result.SignedAnew++
	if err := im.tx.Append(ctx, im.seal(stored, im.issuer)); err != nil || newest.ID == old.ID || newest.Rank != old.Rank {
		return err
	}
	// Within one second the later entry answers, so the deciding one has to follow again.
	return im.tx.Append(ctx, newest)
}

// warnIfOverruled warns if a claim's answer is not what a row that does not decide it says.
func (im *importer) warnIfOverruled(row sealedRow, newest store.Entry) error {
	deciding, err := itemOf(newest)
	if err != nil {
		return err
	}
	verdict, _ := deciding.Record.Brief()
	if deciding.Revocation != nil {
		verdict = npcwire.Revoked
	}
	says, _ := row.item.Record.Brief()
	if row.item.Revocation != nil {
		says = npcwire.Revoked
	}
	if says != verdict {
		im.warnAt(row, "this attestation does not decide its claim: the later %s does, and is %s; to overrule that, use: assay registry attest",
			newest.ID, verdict)
	}
	return nil
}

func sameVerdict(a, b record.Record) bool {
	first, _ := a.Brief()
	second, _ := b.Brief()
	return first == second
}
