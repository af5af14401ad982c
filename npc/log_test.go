package npc_test

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

func TestAGrowingLogIsFollowed(t *testing.T) {
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	for _, leaves := range []int{0, 1, 251, 1, 600} {
		f.grow(leaves)
		answer := mustProve(t, f.keepingClient(store))
		size := f.log.Checkpoint().Size
		if !answer.Logged || answer.Witnessed || answer.Index != 3 || answer.Checkpoint.Size != size {
			t.Errorf("at size %d: got %+v", size, answer)
		}
		if kept := store.sizeFor(t, f.URL); kept != size {
			t.Errorf("kept size %d, want %d", kept, size)
		}
	}
	reads := f.log.reads
	mustProve(t, f.keepingClient(store))
	if f.log.reads != reads {
		t.Error("tiles were fetched although the log had not changed")
	}
	if f.log.authorization != "" {
		t.Error("the API key was sent to the log's routes")
	}
}

func TestARollbackIsRefusedUntilTheEntriesAreBack(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	yesterday := f.backup()
	f.revoke()
	today := f.backup()
	// This client has no store, like a program that knows nothing of logs.
	client := f.client(npc.Config{PinOnFirstUse: true})
	if answer := mustAnswer(t, client, aboutCredential); answer.Standing != npc.Withdrawn {
		t.Fatalf("got %+v", answer)
	}

	f.use(yesterday)
	conflict := conflictOf(t, client, npc.Rollback)
	if !bytes.Equal(conflict.Kept.Signed, today.Signed()) || !bytes.Equal(conflict.Presented.Signed, yesterday.Signed()) {
		t.Errorf("the evidence is %+v", conflict)
	}

	f.use(today)
	f.grow(2)
	if answer := mustAnswer(t, client, aboutCredential); answer.Standing != npc.Withdrawn {
		t.Errorf("got %+v", answer)
	}
}

func TestAForkIsRefusedAtAnySize(t *testing.T) {
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	other := f.backup()
	f.revoke()
	mustProve(t, f.keepingClient(store))
	kept := store.logs[f.URL].Checkpoint

	f.use(other)
	for _, leaves := range []int{1, 1, 300} {
		f.grow(leaves)
		mustConflict(t, f.keepingClient(store), npc.Fork)
		if !bytes.Equal(store.logs[f.URL].Checkpoint, kept) {
			t.Fatal("the fork's checkpoint was kept")
		}
	}
}

func TestAnUnknownSubjectIsCheckedForARollbackToo(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	yesterday := f.backup()
	f.grow(1)
	f.log.entry = nil
	f.answerWith(http.StatusNotFound, unknownBody)
	if answer := mustProve(t, f.keepingClient(store)); answer.Standing != npc.Unknown || answer.Logged {
		t.Fatalf("got %+v", answer)
	}
	yesterday.entry = nil
	f.use(yesterday)
	f.answerWith(http.StatusNotFound, unknownBody)
	mustConflict(t, f.keepingClient(store), npc.Rollback)
}

func TestOneOlderCheckpointIsNoAlarm(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	client := f.logClient(npc.LogConfig{})
	older := f.log.proof()
	f.grow(1)
	mustProve(t, client)

	f.log.staleProofs = []logwire.Proof{older}
	mustProve(t, client)
	f.log.staleProofs = []logwire.Proof{older, older}
	mustConflict(t, client, npc.Rollback)
}

func TestACheckpointKeptMeanwhileIsCompared(t *testing.T) {
	for name, test := range map[string]struct {
		// rival returns the checkpoint that another process stores. The registry's log has size 4, and then 6.
		rival    func(before, now *fakeLog) []byte
		wantSize int64
		wantFork bool
	}{
		"smaller":  {rival: func(before, _ *fakeLog) []byte { return before.Signed() }, wantSize: 6},
		"the same": {rival: func(_, now *fakeLog) []byte { return now.Signed() }, wantSize: 6},
		"larger":   {rival: func(_, now *fakeLog) []byte { now.AddOthers(2); return now.Signed() }, wantSize: 8},
		"forked": {
			rival:    func(before, _ *fakeLog) []byte { before.AddOthers(1); return before.Signed() },
			wantSize: 5, wantFork: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLoggingRegistry(t)
			before := f.backup()
			f.grow(2)
			store := newCheckpointStore()
			store.beforeUpdate = func() { store.logs[f.URL] = npc.KeptLog{Checkpoint: test.rival(before, f.log)} }
			if test.wantFork {
				mustConflict(t, f.keepingClient(store), npc.Fork)
			} else {
				mustProve(t, f.keepingClient(store))
			}
			if size := store.sizeFor(t, f.URL); size != test.wantSize {
				t.Errorf("kept size %d, want %d", size, test.wantSize)
			}
		})
	}
}

func TestParallelQuestionsDuringWritesRaiseNoAlarm(t *testing.T) {
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	client := f.keepingClient(store)
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			for range 25 {
				f.grow(3)
				if _, err := client.Ask(t.Context(), aboutCredential); err != nil {
					t.Error(err)
				}
			}
		})
	}
	askers.Wait()
	if size := store.sizeFor(t, f.URL); size != f.log.Checkpoint().Size {
		t.Errorf("kept size %d, which is not the newest", size)
	}
}

func TestAYesNeedsItsProof(t *testing.T) {
	for name, test := range map[string]struct {
		alter func(http.Header)
		want  string
	}{
		"no headers":    {func(h http.Header) { clear(h) }, "has no proof"},
		"no entry":      {func(h http.Header) { h.Del(logwire.EntryHeader) }, "has no proof"},
		"no checkpoint": {func(h http.Header) { h.Del(logwire.CheckpointHeader) }, "has no proof"},
		"malformed":     {func(h http.Header) { h.Set(logwire.EntryHeader, "planted") }, logwire.EntryHeader},
		"another index": {
			func(h http.Header) { h.Set(logwire.EntryHeader, "2"+h.Get(logwire.EntryHeader)[1:]) },
			"proof from the registry's log fails",
		},
		"another log's key": {
			func(h http.Header) { newFakeLog(t, "example.org/log").proof().SetHeaders(h.Set) },
			"not signed by the log's current key",
		},
	} {
		f := newLoggingRegistry(t)
		f.log.alterHeader = test.alter
		if err := refusalOf(t, f.logClient(npc.LogConfig{}), test.want); !errors.Is(err, npc.ErrWithheld) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARecordThatWasNeverLoggedIsRefused(t *testing.T) {
	f := newLoggingRegistry(t)
	f.answerWith(http.StatusOK, `{"expires_at":null,"id":"c-1","status":"valid","title":"planted"}`)
	mustRefuse(t, f.logClient(npc.LogConfig{}), "not the one that the proof finds in the log")
}

func TestANoWithoutAProofStaysANo(t *testing.T) {
	f := newLoggingRegistry(t)
	f.revoke()
	f.log.alterHeader = func(h http.Header) { clear(h) }
	if answer := mustProve(t, f.logClient(npc.LogConfig{})); answer.Standing != npc.Withdrawn || answer.Logged {
		t.Errorf("got %+v", answer)
	}
}

func TestWrongTilesProveNeitherAForkNorAHistory(t *testing.T) {
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	mustProve(t, f.keepingClient(store))
	f.grow(2)
	f.log.alterTile = func(tile []byte) { tile[0] ^= 1 }
	err := refusalOf(t, f.keepingClient(store), "tiles do not match")
	if errors.As(err, new(*npc.LogConflictError)) || store.sizeFor(t, f.URL) != 4 {
		t.Errorf("got %v, and kept size %d", err, store.sizeFor(t, f.URL))
	}
}

func TestARegistryCannotDropItsLog(t *testing.T) {
	t.Parallel()
	f := newFakeRegistry(t)
	store := newCheckpointStore()
	client := f.keepingClient(store)
	if answer := mustProve(t, client); answer.Standing != npc.InForce || answer.Logged || len(store.logs) > 0 {
		t.Fatalf("without a log: got %+v, and kept %v", answer, store.logs)
	}
	if _, err := client.CheckLog(t.Context()); !errors.Is(err, npc.ErrNoLog) {
		t.Errorf("got %v", err)
	}

	// The client still has the key list from before the log.
	f.use(newFakeLog(t, "example.org/log"))
	if !mustProve(t, client).Logged {
		t.Error("the new log was not noticed")
	}

	f.locked(func() {
		f.log = nil
		f.keys.Log = nil
	})
	mustRefuse(t, client, "has no proof")
	mustConflict(t, f.keepingClient(store), npc.LogGone)
}

func TestANewLogNeedsApproval(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	store := newCheckpointStore()
	client := f.keepingClient(store)
	first := f.backup()
	mustProve(t, client)

	f.use(newFakeLog(t, "example.org/second"))
	if conflict := conflictOf(t, client, npc.NewLog); conflict.Announced {
		t.Errorf("got %+v", conflict)
	}
	f.keys.Log.Replaces = []npcwire.EndedLog{{Origin: first.Origin(), Reason: "Disk lost\x1b[2J"}}
	conflict := conflictOf(t, client, npc.NewLog)
	if !strings.Contains(conflict.Error(), "Disk lost") || strings.Contains(conflict.Error(), "\x1b") {
		t.Errorf("got %q", conflict)
	}

	approve := func(origin string) {
		store.logs[f.URL] = npc.KeptLog{Checkpoint: store.logs[f.URL].Checkpoint, Approved: origin}
	}
	approve("example.org/mistyped")
	mustConflict(t, client, npc.NewLog)
	approve(conflict.Presented.Origin)
	mustProve(t, client)

	// The approval is for that log alone.
	f.use(first)
	mustConflict(t, client, npc.NewLog)
}

func TestTheLogsKeyCanRotate(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	client := f.logClient(npc.LogConfig{})
	mustProve(t, client)

	// The same leaves go on under a new key.
	rotated := &fakeLog{Log: logtest.New(t, f.log.Origin()), entry: f.log.entry}
	err := logwire.NewTree(f.log.Checkpoint(), f.log.Fetch).Leaves(0, func(_ int64, leaf logwire.Leaf) error {
		rotated.AddLeaf(leaf)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	rotated.AddOthers(1)
	f.use(rotated)
	mustProve(t, client)

	// A new key does not excuse another history.
	f.use(newFakeLog(t, f.log.Origin()))
	f.grow(5)
	mustConflict(t, client, npc.Fork)
}

func TestALogIsKnownAtAnotherAddress(t *testing.T) {
	t.Parallel()
	first := newLoggingRegistry(t)
	store := newCheckpointStore()
	moved := newFakeRegistry(t)
	moved.use(first.backup())
	first.revoke()
	mustProve(t, first.keepingClient(store))
	if conflict := conflictOf(t, moved.keepingClient(store), npc.Rollback); conflict.KeptFor != first.URL {
		t.Errorf("got %+v", conflict)
	}

	moved.use(newFakeLog(t, "example.org/second"))
	moved.keys.Log.Replaces = []npcwire.EndedLog{{Origin: first.log.Origin()}}
	mustConflict(t, moved.keepingClient(store), npc.NewLog)
}

func TestOneRegistryCannotRaiseAlarmsAboutAnother(t *testing.T) {
	honest := newLoggingRegistry(t)
	namesake := newLoggingRegistry(t)
	namesake.grow(100)
	// It lists the honest registry's key as its own earlier one, but has no endorsement by it.
	namesake.rotate("stranger", "", time.Now())
	store := newCheckpointStore()
	earlier := earlierFrom(mustProve(t, namesake.keepingClient(store)))
	if _, err := honest.keepingClient(store).AskWithProof(t.Context(), aboutCredential, earlier); err != nil {
		t.Error(err)
	}
}

func TestACheckpointFromElsewhereMustBeExtended(t *testing.T) {
	f := newLoggingRegistry(t)
	before := npc.EarlierCheckpoint{Signed: f.log.Signed()}
	fork := f.backup()
	fork.AddOthers(1)
	f.grow(2)
	client := f.logClient(npc.LogConfig{})
	state, err := client.CheckLog(t.Context(), before, npc.EarlierCheckpoint{})
	if err != nil || state.Checkpoint.Size != 6 || state.Trust != npc.FirstUse {
		t.Fatalf("got %+v, %v", state, err)
	}
	_, err = client.CheckLog(t.Context(), before, npc.EarlierCheckpoint{Signed: fork.Signed()})
	if conflict, ok := errors.AsType[*npc.LogConflictError](err); !ok || conflict.Kind != npc.Fork {
		t.Errorf("got %v", err)
	}
}

func TestALossThatASavedAnswerShowsIsRemembered(t *testing.T) {
	for name, hasAskedBefore := range map[string]bool{"a new client": false, "a client with a checkpoint": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newLoggingRegistry(t)
			yesterday := f.backup()
			f.revoke()
			today := f.backup()
			saved := earlierFrom(mustProve(t, f.logClient(npc.LogConfig{})))

			f.use(yesterday)
			store := newCheckpointStore()
			if hasAskedBefore {
				mustProve(t, f.keepingClient(store))
			}
			if _, err := f.keepingClient(store).CheckLog(t.Context(), saved); !errors.Is(err, npc.ErrWithheld) {
				t.Fatalf("with the saved answer: %v", err)
			}
			mustConflict(t, f.keepingClient(store), npc.Rollback)

			f.use(today)
			f.grow(1)
			if answer := mustProve(t, f.keepingClient(store)); answer.Standing != npc.Withdrawn {
				t.Errorf("with the entries back: %+v", answer)
			}
			if kept := store.logs[f.URL]; len(kept.Contradicted) > 0 {
				t.Errorf("the log extends it, but this is still kept: %s", kept.Contradicted)
			}
		})
	}
}

func TestAfterAForkNeitherHistoryIsAccepted(t *testing.T) {
	f := newLoggingRegistry(t)
	other := f.backup()
	other.AddOthers(1)
	f.revoke()
	store := newCheckpointStore()
	mustProve(t, f.keepingClient(store))
	_, err := f.keepingClient(store).CheckLog(t.Context(), npc.EarlierCheckpoint{Signed: other.Signed()})
	if !errors.Is(err, npc.ErrWithheld) {
		t.Fatalf("with the other history's checkpoint: %v", err)
	}
	mustConflict(t, f.keepingClient(store), npc.Fork)
	f.use(other)
	mustConflict(t, f.keepingClient(store), npc.Fork)
}

func TestARegistryThatHasFoundItsOwnLossSaysSo(t *testing.T) {
	for by, want := range map[string]bool{"first": true, "stranger": false} {
		f := newLoggingRegistry(t)
		f.handleLookup = func(w http.ResponseWriter, _ *http.Request) {
			writeSigned(w, signer(by), http.StatusServiceUnavailable, []byte(`{"error":"log_mismatch"}`))
		}
		err := refusalOf(t, f.logClient(npc.LogConfig{}), "503")
		if errors.Is(err, npc.ErrLogMismatch) != want || !errors.As(err, new(*npc.StatusError)) {
			t.Errorf("signed by %s: got %v", by, err)
		}
	}
}

func TestOnlyTheLogsRoutesAreRead(t *testing.T) {
	f := newLoggingRegistry(t)
	client := f.logClient(npc.LogConfig{})
	for path, want := range map[string]bool{logwire.CheckpointPath: true, "/v1/keys": false, "/v1/log/../keys": false} {
		if _, err := client.ReadLog(t.Context(), path); (err == nil) != want {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
