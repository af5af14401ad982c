package importer

import (
	"context"

	"github.com/assay/assay/internal/registry/record"
)

// A doubter is a stored attestation that does not vouch for the record that it is about. It is looked
// at once all rows are stored, because a later row may add or change that record.
type doubter struct {
	line int
	seq  int64
}

// noteDoubter remembers a stored row if it is a doubter.
func (r *run) noteDoubter(ctx context.Context, row signedRow) error {
	attestation, ok := row.item.Record.(*record.Match)
	if !ok {
		return nil
	}
	if _, _, doubts := attestation.DoubtedSubject(); !doubts {
		return nil
	}
	stored, err := r.Tx.Latest(ctx, row.entry.Kind, row.entry.ID)
	if err == nil && stored.Revocation == nil {
		r.doubters = append(r.doubters, doubter{line: row.line, seq: stored.Seq})
	}
	return err
}

// warnOfDoubtedSubjects warns of each doubter whose subject's answer does not agree with it.
func (r *run) warnOfDoubtedSubjects(ctx context.Context) error {
	for _, doubter := range r.doubters {
		entry, err := r.Tx.EntryAt(ctx, doubter.seq)
		if err != nil {
			return err
		}
		attestation, err := entry.Record()
		if err != nil {
			return err
		}
		warnings, err := r.CheckSubject(ctx, attestation.(*record.Match))
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			r.warn(doubter.line, warning)
		}
	}
	return nil
}
