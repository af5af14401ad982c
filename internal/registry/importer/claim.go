package importer

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A claim may have many attestations, and the one that was created last decides its answer. The rows of
// a file are all created at the time of the import, whenever their tests were made. This file keeps an
// old test from overruling a newer one for that reason alone.

const secondsInDay = 24 * 60 * 60

// putInClaim stores a new attestation of a claim. If the attestation must not
// decide the claim, it is dated one second before the one that does.
func (r *run) putInClaim(ctx context.Context, row signedRow) error {
	deciding, err := r.Tx.LatestClaim(ctx, row.entry.ClaimHash)
	if errors.Is(err, store.ErrNotFound) {
		return r.Tx.Append(ctx, row.entry)
	} else if err != nil {
		return err
	}
	if err := r.startChanges(ctx, deciding); err != nil {
		return err
	}
	if row.entry.Rank < deciding.Rank {
		if err := r.warnIfOverruled(row, deciding); err != nil {
			return err
		}
		return r.Tx.Append(ctx, row.entry)
	}

	reason, err := r.whyStale(ctx, row, deciding)
	switch {
	case err != nil:
		return err
	case reason == "":
		return r.Tx.Append(ctx, row.entry)
	case !row.undated:
		return refusef(wouldOverrule,
			"created_at would make this attestation decide its claim, but %s; leave created_at out", reason)
	}
	r.warn(row.line, problemf(DoesNotDecide, "this attestation does not decide its claim, because %s", reason))
	return r.Tx.Append(ctx, r.sign(createdAt(row.item.Record, deciding.Rank-1)))
}

// isExported reports whether a row has both id and created_at, as the lines of an export do. Such rows
// state the order in which their registry took the attestations, whatever the dates of the tests.
func (row signedRow) isExported() bool { return row.givesID && !row.undated }

// whyStale says why a row must not take a claim over from the attestation that decides it.
// It returns "" if the row may.
func (r *run) whyStale(ctx context.Context, row signedRow, deciding store.Entry) (string, error) {
	current, err := deciding.Item()
	if err != nil {
		return "", err
	}
	isFromThisFile := deciding.Seq > r.before
	if row.isExported() && isFromThisFile {
		return "", nil
	}
	if current.Revocation != nil && !row.followsRevocation(current) {
		return fmt.Sprintf("its test is not newer than the revocation of %s", deciding.ID), nil
	}
	if current.Revocation != nil || row.isExported() {
		return "", nil
	}

	tested := record.Start(row.item.Record)
	decidingTested := record.Start(current.Record)
	saysYes := record.Vouches(row.item.Record)
	switch {
	case !saysYes && tested > decidingTested-secondsInDay:
		// A date alone is the start of its day, so this failure may well be the later test.
		return "", nil
	case tested < decidingTested:
		return fmt.Sprintf("%s has a newer test", deciding.ID), nil
	case tested == decidingTested && saysYes && row.item.Record.State() != current.Record.State():
		return r.whyRepeated(ctx, row, deciding)
	}
	return "", nil
}

// followsRevocation reports whether a row is new enough to vouch for a claim again after a revocation.
func (row signedRow) followsRevocation(revoked record.Item) bool {
	revokedAt, _ := npcwire.ParseTime(revoked.Revocation.RevokedAt) // it was checked before it was stored
	tested := record.Start(row.item.Record)
	isNewerTest := tested > record.Start(revoked.Record)
	if row.isExported() {
		return isNewerTest || row.entry.Rank >= revokedAt.Unix()
	}
	return isNewerTest && tested > revokedAt.Unix()
}

// whyRepeated finds an overruled verdict that returns under another id, as it does
// when a file's dates or wording are rewritten.
func (r *run) whyRepeated(ctx context.Context, row signedRow, deciding store.Entry) (string, error) {
	passed, err := r.passedTestsOf(ctx, row.entry.ClaimHash)
	if err != nil {
		return "", err
	}
	if id, found := passed[testOf(row.item.Record)]; found {
		return fmt.Sprintf("it repeats %s, which %s overruled", id, deciding.ID), nil
	}
	return "", nil
}

// A test is the date and the verdict of an attestation.
type test struct {
	date    int64
	verdict string
}

func testOf(attestation record.Record) test {
	return test{record.Start(attestation), attestation.State()}
}

// passedTests holds, for each test of one claim that said yes, the id of its first attestation.
type passedTests map[test]string

func (p passedTests) add(attestation record.Record) {
	if _, known := p[testOf(attestation)]; !known && record.Vouches(attestation) {
		p[testOf(attestation)] = attestation.Index().ID
	}
}

// longHistory is the number of attestations from which a claim's tests are remembered. Reading a long
// history again for each row would take quadratic time, and remembering every claim would take too much memory.
const longHistory = 32

func (r *run) passedTestsOf(ctx context.Context, claimHash string) (passedTests, error) {
	if remembered, ok := r.longHistories[claimHash]; ok {
		return remembered, nil
	}
	passed := passedTests{}
	attestations := 0
	err := r.Tx.Attestations(ctx, claimHash, func(entry store.Entry) error {
		attestation, err := entry.Record()
		if err != nil {
			return err
		}
		attestations++
		passed.add(attestation)
		return nil
	})
	if attestations >= longHistory {
		r.longHistories[claimHash] = passed
	}
	return passed, err
}

// repeatInClaim handles a row that repeats a stored attestation, whose entry is old.
func (r *run) repeatInClaim(ctx context.Context, row signedRow, old store.Entry, stored record.Record) error {
	deciding, err := r.Tx.LatestClaim(ctx, old.ClaimHash)
	if err != nil {
		return err
	}
	isOverruled := deciding.ID != old.ID
	if isOverruled {
		if err := r.warnIfOverruled(row, deciding); err != nil {
			return err
		}
	}
	if r.isSigned(old) {
		return nil
	}
	if err := r.signAnew(ctx, stored); err != nil {
		return err
	}
	if isOverruled && deciding.Rank == old.Rank {
		// Within one second the later entry decides, so the deciding one has to be stored again.
		return r.Tx.Append(ctx, deciding)
	}
	return nil
}

// warnIfOverruled is for a row that does not decide its claim. It warns if the claim's answer differs from the row's.
func (r *run) warnIfOverruled(row signedRow, deciding store.Entry) error {
	current, err := deciding.Item()
	if err != nil {
		return err
	}
	if row.item.State() != current.State() {
		r.warn(row.line, problemf(DoesNotDecide,
			"this attestation does not decide its claim: the later %s does, and is %s", deciding.ID, current.State()))
	}
	return nil
}
