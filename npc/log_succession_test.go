package npc_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/npc"
)

func earlierFrom(answer *npc.AnswerWithProof) npc.EarlierCheckpoint {
	return npc.EarlierCheckpoint{Signed: answer.Checkpoint.Signed, Keys: answer.Evidence.Keys}
}

func (s *checkpointStore) approve(url, origin string) {
	log := s.logs[url]
	log.Approved = origin
	s.logs[url] = log
}

// restoredCopies returns the ways in which a registry can come back with its first response key, and without
// the log that [newLoggingRegistry] gave it. Each log has a key of its own.
func restoredCopies(t *testing.T) map[npc.ConflictKind]*fakeRegistry {
	otherLog := newFakeRegistry(t)
	otherLog.use(newFakeLog(t, "example.org/other"))
	return map[npc.ConflictKind]*fakeRegistry{
		npc.Rollback: newLoggingRegistry(t),
		npc.NewLog:   otherLog,
		npc.LogGone:  newFakeRegistry(t),
	}
}

func TestARegistryIsKnownByItsResponseKeys(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	f.revoke()
	f.rotate("second", "first", time.Now())
	store := newCheckpointStore()
	saved := earlierFrom(mustProve(t, f.keepingClient(store)))

	for kind, restored := range restoredCopies(t) {
		mustConflict(t, restored.keepingClient(store), kind)

		forgotten := store.logs[f.URL]
		forgotten.Forgotten = true
		sameAddress := &checkpointStore{logs: map[string]npc.KeptLog{restored.URL: forgotten}}
		mustConflict(t, restored.keepingClient(sameAddress), kind)

		_, err := restored.logClient(npc.LogConfig{}).AskWithProof(t.Context(), aboutCredential, saved)
		if conflict, ok := errors.AsType[*npc.LogConflictError](err); !ok || conflict.Kind != kind {
			t.Errorf("with a saved answer: got %v, want a %s", err, kind)
		}
	}
	for kind, stranger := range restoredCopies(t) {
		stranger.rotate("stranger-"+string(kind), "", time.Now())
		if _, err := stranger.keepingClient(store).AskWithProof(t.Context(), aboutCredential, saved); err != nil {
			t.Errorf("another registry: %v", err)
		}
	}
	mustProve(t, f.keepingClient(store))
}

func TestAKeyThatEndorsedNoSuccessorStillIdentifiesItsRegistry(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	mustProve(t, f.keepingClient(store))
	f.rotate("second", "", time.Now())
	f.revoke()
	mustProve(t, f.keepingClient(store))
	mustConflict(t, newLoggingRegistry(t).keepingClient(store), npc.Rollback)
}

func TestAnEndedLogCannotComeBackAtAnotherAddress(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	alias := newFakeRegistry(t)
	alias.use(f.backup())
	store := newCheckpointStore()
	mustProve(t, f.keepingClient(store))
	store.approve(alias.URL, alias.log.Origin())
	mustProve(t, alias.keepingClient(store))

	f.use(newFakeLog(t, "example.org/second"))
	store.approve(f.URL, "example.org/second")
	mustProve(t, f.keepingClient(store))
	mustProve(t, f.keepingClient(store))
	mustConflict(t, alias.keepingClient(store), npc.NewLog)

	newAddress := newFakeRegistry(t)
	newAddress.use(f.backup())
	mustProve(t, newAddress.keepingClient(store))
}

func TestASavedAnswerFromAnotherLogNeedsOneApproval(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	saved := earlierFrom(mustProve(t, f.logClient(npc.LogConfig{})))
	f.use(newFakeLog(t, "example.org/second"))
	store := newCheckpointStore()
	client := f.keepingClient(store)
	mustProve(t, client)
	if _, err := client.CheckLog(t.Context(), saved); err == nil || strings.Contains(err.Error(), "answer") {
		t.Errorf("got %v, want a refusal that speaks of no answer", err)
	}

	store.approve(f.URL, "example.org/second")
	mustProve(t, client)
	if _, err := client.AskWithProof(t.Context(), aboutCredential, saved); err != nil {
		t.Error(err)
	}
}
