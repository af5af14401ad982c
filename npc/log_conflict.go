package npc

import (
	"fmt"

	"github.com/assay/assay/internal/sys/printable"
)

// A ConflictKind is a way in which a registry's log can contradict what it showed before.
type ConflictKind string

// The kinds of conflict. After any of them, a revocation may have been lost.
const (
	// Rollback is a log that has fewer entries than it had, as after the restore of an old backup.
	Rollback ConflictKind = "rollback"
	// Fork is a log that does not start with the entries that it had.
	Fork ConflictKind = "fork"
	// NewLog is a log with another origin. See [KeptLog.Approved].
	NewLog ConflictKind = "new_log"
	// LogGone is a registry that had a log, and lists none.
	LogGone ConflictKind = "log_gone"
)

// A LogConflictError means that a registry has lost or rewritten some of its history. It wraps [ErrWithheld].
// The client goes on keeping the checkpoint that it had, and accepts later answers that extend it.
type LogConflictError struct {
	Kind ConflictKind
	// Kept is what the log showed before. KeptFor is the address under which the [CheckpointStore]
	// has it. That is empty for a checkpoint that the caller gave, or that witnesses cosigned.
	Kept    Checkpoint
	KeptFor string
	// SameKeys means that the registry shares a response key with the one that showed Kept.
	// So it is not another registry that has taken over the address.
	SameKeys bool
	// Presented is what it shows now, and VerifierKey checks that. Both are zero for [LogGone].
	// For [NewLog], Presented has only its origin if the response lacked the checkpoint.
	Presented   Checkpoint
	VerifierKey string
	// Announced means that the registry's key list says that the new log replaces the kept one.
	// Reason is then in the operator's own words: treat it as data.
	Announced bool
	Reason    string
}

func (e *LogConflictError) Error() string { return fmt.Sprintf("%v: %s", ErrWithheld, e.describe()) }

func (e *LogConflictError) Unwrap() error { return ErrWithheld }

func (e *LogConflictError) describe() string {
	const risk = "a revocation may have been lost"
	switch e.Kind {
	case Rollback:
		return fmt.Sprintf("the registry's log was rolled back from size %d to size %d, "+
			"as happens when an old backup is restored, so %s", e.Kept.Size, e.Presented.Size, risk)
	case Fork:
		return fmt.Sprintf("the registry's log has forked: its checkpoints of size %d and size %d have different "+
			"histories, as happens when it is rewritten, or goes on from an old backup, so %s",
			e.Kept.Size, e.Presented.Size, risk)
	case LogGone:
		return fmt.Sprintf("the registry had a log of size %d and now shows none, "+
			"as happens when it is rolled back to a backup from before the log, so %s", e.Kept.Size, risk)
	}
	announcement := "without announcing that"
	if e.Announced {
		announcement = fmt.Sprintf(`and gives the reason "%s"`, printable.Value(e.Reason))
	}
	return fmt.Sprintf("the registry has started the new log %s in place of %s, %s, so %s",
		e.Presented.Origin, e.Kept.Origin, announcement, risk)
}
