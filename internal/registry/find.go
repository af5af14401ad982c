package registry

import (
	"context"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// A target is what revoking or linking needs to know of a record. There may be too many records to hold whole.
type target struct {
	record.Index
	alreadyRevoked bool
}

func targetOf(entry store.Entry) target {
	return target{Index: entry.Index, alreadyRevoked: entry.Revocation != nil}
}

// findRecords returns each record that is asked for, once. If any is absent, the error is an [AbsentError].
func findRecords(ctx context.Context, q store.Queries, kind record.Kind, ids []string) ([]target, error) {
	var found []target
	absent := &AbsentError{Kind: kind}
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		entry, err := latestOrZero(ctx, q, kind, id)
		switch {
		case err != nil:
			return nil, err
		case entry.Seq == 0:
			absent.Unknown = append(absent.Unknown, id)
		case entry.IsBlank():
			absent.Erased = append(absent.Erased, id)
		default:
			found = append(found, targetOf(entry))
		}
	}
	absent.found = len(found)
	if absent.found < len(seen) {
		return nil, absent
	}
	return found, nil
}

// An AbsentError names every id that has no record to act on. It is [ErrUnknown], [store.ErrErased] or both.
type AbsentError struct {
	Kind            record.Kind
	Unknown, Erased []string
	// found counts the other ids.
	found int
}

// Many ids of which none is known mean a wrong file or kind. A few of them show that better than all.
const (
	manyIDs   = 100
	sampleIDs = 3
)

func (e *AbsentError) Error() string {
	if e.found == 0 && len(e.Erased) == 0 && len(e.Unknown) > manyIDs {
		return fmt.Sprintf("the registry holds no %s with any of the %d ids, such as %s; "+
			"check the kind, and that each line is one id, in which case matters",
			e.Kind, len(e.Unknown), quoteAll(e.Unknown[:sampleIDs]))
	}
	var parts []string
	if len(e.Unknown) > 0 {
		reminder := npcwire.CaseReminder(e.Unknown...)
		parts = append(parts, fmt.Sprintf("%v: %s %s%s", ErrUnknown, e.Kind, quoteAll(e.Unknown), reminder))
	}
	if len(e.Erased) > 0 {
		parts = append(parts, fmt.Sprintf("%v: %s %s", store.ErrErased, e.Kind, quoteAll(e.Erased)))
	}
	return strings.Join(parts, "; ")
}

// Is serves [errors.Is].
func (e *AbsentError) Is(target error) bool {
	return target == ErrUnknown && len(e.Unknown) > 0 || target == store.ErrErased && len(e.Erased) > 0
}

func quoteAll(ids []string) string {
	quoted := make([]string, len(ids))
	for i, id := range ids {
		quoted[i] = `"` + printable.Value(id) + `"`
	}
	return strings.Join(quoted, ", ")
}
