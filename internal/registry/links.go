package registry

import (
	"context"
	"fmt"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// DoubtfulLinks tells warn of each product or agent that is vouched for although the
// attestation that it names does not support it. The text is safe to print.
func (r *Registry) DoubtfulLinks(ctx context.Context, warn func(warning string)) error {
	return doubtfulLinks(ctx, r.store.Queries, 0, warn)
}

func doubtfulLinks(ctx context.Context, q store.Queries, afterSeq int64, warn func(string)) error {
	return q.Links(ctx, afterSeq, func(kind record.Kind, answer, basis []byte) error {
		// A damaged record is the audit's to report.
		if linking, err := record.Decode(kind, answer, nil); err == nil && record.Vouches(linking) {
			index := linking.Index()
			if fault := linkFault(index, basis); fault != "" {
				warn(printable.Escape(fmt.Sprintf("the %s %s is vouched for, but its attestation %s %s; correct its attestation_id, or revoke it",
					kind, index.ID, index.Link, fault)))
			}
		}
		return nil
	})
}

func linkFault(from record.Index, basis []byte) string {
	if basis == nil {
		return "is not in the registry"
	}
	decoded, err := record.Decode(record.KindAttestation, basis, nil)
	if err != nil {
		return "is damaged"
	}
	switch a := decoded.(*record.Match).Attestation; {
	case !record.Vouches(decoded):
		return "says " + a.Verdict
	case a.SubjectType != string(from.Kind) || a.SubjectID != from.ID:
		return fmt.Sprintf(`is about the %s "%s"`, a.SubjectType, printable.Cut(a.SubjectID, 60))
	}
	return ""
}
