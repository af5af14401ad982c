package importer

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// A Change says how an import has changed what the registry held before it.
type Change struct {
	Kind record.Kind
	ID   string
	// Replaces is set for a new attestation that takes a claim over. It is the one that decided the claim before.
	Replaces string
	// Members are those that differ.
	Members []ChangedMember
	// Revoked means that a revocation overrules the new version, even if its own status is a yes.
	Revoked bool
}

// A ChangedMember holds a member's old and new value as JSON that is safe to print.
// A value is empty if the member is absent, and a long one is cut to the part that differs.
type ChangedMember struct{ Name, Old, New string }

// A span is the part of the history in which an import's changes lie.
type span struct {
	// before is the last entry that is older than the import.
	before int64
	// The changes come after the entry numbered after, and end with the one numbered last.
	after, last int64
}

// startChanges notes that a row has met a stored entry. Until a row meets one that is
// older than the import, every record is new, and there is nothing to compare it with.
func (r *run) startChanges(ctx context.Context, met store.Entry) (err error) {
	if r.changing || met.Seq > r.before {
		return nil
	}
	r.changing = true
	r.result.changes.before = r.before
	r.result.changes.after, err = r.Tx.LastSeq(ctx)
	return err
}

func (r *run) endChanges(ctx context.Context) (err error) {
	if r.changing {
		r.result.changes.last, err = r.Tx.LastSeq(ctx)
	}
	return err
}

// ReportChanges tells the options' callbacks of each change that the import made, and of any that is risky.
// It reads them back from the store, so that even a million changes take no memory.
func (r Result) ReportChanges(ctx context.Context, q store.Queries, options Options) error {
	if options.OnChange == nil && options.OnWarning == nil {
		return nil
	}
	const pageSize = 32
	review := review{Queries: q, before: r.changes.before, options: options, source: r.source}
	for after := r.changes.after; after < r.changes.last; after += pageSize {
		entries, err := q.Between(ctx, after, min(after+pageSize, r.changes.last))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := review.report(ctx, entry); err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	return nil
}

// A review compares an import's entries with what was stored before it. Its
// methods return [store.ErrNotFound] for an entry that changes nothing older.
type review struct {
	store.Queries
	before  int64
	options Options
	source  source
}

func (r review) report(ctx context.Context, entry store.Entry) error {
	if entry.Kind == record.KindRevocation {
		return r.reportRevocation(ctx, entry)
	}
	old, err := r.predecessor(ctx, entry)
	if err != nil {
		return err
	}
	was, err := old.Record()
	if err != nil {
		return err
	}
	is, err := entry.Record()
	if err != nil {
		return err
	}

	change := Change{Kind: entry.Kind, ID: entry.ID, Revoked: entry.Revocation != nil}
	change.Members = changedMembers(record.Item{Record: was}, record.Item{Record: is})
	if old.ID != entry.ID {
		change.Replaces = old.ID
		change.Members = slices.DeleteFunc(change.Members, func(member ChangedMember) bool {
			return member.Name == "id" || member.Name == "created_at" // every new attestation has its own
		})
	} else if change.Members == nil {
		return nil // it was only signed anew
	}
	r.show(change)
	return r.warnOfRisks(ctx, change, version{old, was}, version{entry, is})
}

// predecessor returns the entry that answered before the import where this entry answers now.
func (r review) predecessor(ctx context.Context, entry store.Entry) (store.Entry, error) {
	if entry.ClaimHash == "" {
		return r.LatestAsOf(ctx, entry.Kind, entry.ID, r.before)
	}
	deciding, err := r.LatestClaim(ctx, entry.ClaimHash)
	if err != nil {
		return store.Entry{}, err
	}
	if deciding.Seq != entry.Seq {
		return store.Entry{}, store.ErrNotFound
	}
	return r.LatestClaimAsOf(ctx, entry.ClaimHash, r.before)
}

func (r review) reportRevocation(ctx context.Context, entry store.Entry) error {
	if _, err := r.LatestAsOf(ctx, entry.Kind, entry.ID, r.before); !errors.Is(err, store.ErrNotFound) {
		return err // without an error, this is an earlier revocation that was only signed anew
	}
	kind, id := record.RevocationTarget(entry.ID)
	target, err := r.LatestAsOf(ctx, kind, id, r.before)
	if err != nil {
		return err
	}
	revoked, err := target.Item()
	if err != nil {
		return err
	}
	r.show(Change{Kind: kind, ID: id, Members: changedMembers(record.Item{Record: revoked.Record}, revoked)})
	return nil
}

func (r review) show(change Change) {
	if r.options.OnChange != nil {
		r.options.OnChange(change)
	}
}

// changedMembers lists the members that differ. Those that only the new item has come last.
func changedMembers(was, is record.Item) []ChangedMember {
	oldMembers := was.Members()
	newMembers := is.Members()
	var changed []ChangedMember
	for _, member := range oldMembers {
		if newValue := valueOf(newMembers, member.Name); newValue != string(member.JSON) {
			changed = append(changed, newChangedMember(member.Name, string(member.JSON), newValue))
		}
	}
	for _, member := range newMembers {
		if valueOf(oldMembers, member.Name) == "" {
			changed = append(changed, newChangedMember(member.Name, "", string(member.JSON)))
		}
	}
	return changed
}

func valueOf(members []record.Member, name string) string {
	for _, member := range members {
		if member.Name == name {
			return string(member.JSON)
		}
	}
	return ""
}

func newChangedMember(name, oldValue, newValue string) ChangedMember {
	// Two long values could look alike once they are cut, so they are shown from just before they differ.
	const lead = 40
	oldRunes, newRunes := []rune(oldValue), []rune(newValue)
	common := 0
	for common < min(len(oldRunes), len(newRunes)) && oldRunes[common] == newRunes[common] {
		common++
	}
	if common > lead && max(len(oldRunes), len(newRunes)) > printable.ValueLimit {
		oldValue = "…" + string(oldRunes[common-lead:])
		newValue = "…" + string(newRunes[common-lead:])
	}
	return ChangedMember{Name: name, Old: printable.Value(oldValue), New: printable.Value(newValue)}
}
