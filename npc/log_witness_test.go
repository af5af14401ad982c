package npc_test

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/npc"
)

// needsBoth is a policy that requires the witnesses ann and bob.
var needsBoth = fmt.Sprintf("witness a %s\nwitness b %s\ngroup both all a b\nquorum both\n",
	witness("ann").VerifierKey(), witness("bob").VerifierKey())

func policyOf(t *testing.T, text string) *npc.WitnessPolicy {
	t.Helper()
	policy, err := npc.ParseWitnessPolicy([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func (f *fakeRegistry) witnessedClient(policy string) *npc.Client {
	return f.logClient(npc.LogConfig{Witnesses: policyOf(f.t, policy)})
}

func mustLackWitnesses(t *testing.T, client *npc.Client, want string) {
	t.Helper()
	if err := refusalOf(t, client, want); !errors.Is(err, npc.ErrNotWitnessed) || !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("got %v", err)
	}
}

// checkOffline checks an answer again, as its recipient would.
func checkOffline(t *testing.T, live *npc.AnswerWithProof, proof npc.Proof, policy *npc.WitnessPolicy) (*npc.AnswerWithProof, error) {
	t.Helper()
	answer, err := live.Evidence.Check([]ed25519.PublicKey{publicKey("first")}, npc.Pin{}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return answer.CheckProof(proof, policy)
}

func TestCosignaturesMayComeWithTheAnswer(t *testing.T) {
	f := newLoggingRegistry(t)
	f.log.cosigners = []string{"stranger", "ann", "bob"}
	answer := mustProve(t, f.witnessedClient(needsBoth))
	if !answer.Witnessed || len(answer.Cosignatures) != 2 || answer.Proof.CosignedEntry != "" || f.log.reads > 0 {
		t.Errorf("got %+v after %d reads", answer, f.log.reads)
	}
	if mustProve(t, f.logClient(npc.LogConfig{})).Witnessed {
		t.Error("an answer is witnessed without a policy")
	}
}

func TestAnOlderCosignedCheckpointServesIfItHoldsTheEntry(t *testing.T) {
	f := newLoggingRegistry(t)
	byBoth := f.log.cosignedBy("ann", "bob")
	f.grow(300)
	f.log.cosigned = []string{f.log.cosignedBy("ann"), byBoth}
	live := mustProve(t, f.witnessedClient(needsBoth))
	if !live.Witnessed || live.Checkpoint.Size != 304 {
		t.Fatalf("got %+v", live)
	}

	policy := policyOf(t, needsBoth)
	if saved, err := checkOffline(t, live, live.Proof, policy); err != nil || !saved.Logged || !saved.Witnessed {
		t.Errorf("got %+v, %v", saved, err)
	}
	for name, proof := range map[string]npc.Proof{"no proof": {}, "no cosigned proof": {Entry: live.Proof.Entry}} {
		if _, err := checkOffline(t, live, proof, policy); !errors.Is(err, npc.ErrNotWitnessed) {
			t.Errorf("%s: got %v", name, err)
		}
		if saved, err := checkOffline(t, live, proof, nil); err != nil || saved.Witnessed {
			t.Errorf("%s, and no policy: got %+v, %v", name, saved, err)
		}
	}
	altered := live.Proof
	altered.CosignedEntry = strings.Replace(altered.CosignedEntry, "index 3", "index 2", 1)
	if _, err := checkOffline(t, live, altered, nil); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("got %v", err)
	}
}

func TestAYesWaitsForItsCosignatures(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	f.log.beforeRead = func(path string) {
		if path == logwire.WitnessedPath && f.log.reads == 2 {
			f.log.AddOthers(1)
			f.log.cosigned = []string{f.log.cosignedBy("ann", "bob")}
		}
	}
	if answer := mustProve(t, f.witnessedClient(needsBoth)); !answer.Witnessed {
		t.Errorf("got %+v", answer)
	}
}

func TestAYesWithoutItsQuorumIsWithheld(t *testing.T) {
	t.Parallel()
	f := newLoggingRegistry(t)
	beforeTheEntry := f.log.cosignedBy("ann", "bob")
	f.log.entry = f.log.AddRecord(logwire.Update, logwire.Credential, []byte(validCredential))
	otherLog := newFakeLog(t, f.log.Origin())
	otherLog.AddOthers(1)
	f.log.cosigners = []string{"ann", "stranger"}
	f.log.cosigned = []string{
		f.log.cosignedBy("bob"), f.log.cosignedBy("ann", "ann"), otherLog.cosignedBy("ann", "bob"), beforeTheEntry,
	}
	mustLackWitnesses(t, f.witnessedClient(needsBoth), "have not cosigned")
	mustLackWitnesses(t, newFakeRegistry(t).witnessedClient(needsBoth), "no proof that it is in a log")
}

func TestANoDoesNotWaitForWitnesses(t *testing.T) {
	f := newLoggingRegistry(t)
	f.log.cosigned = []string{f.log.cosignedBy("ann", "bob")}
	f.revoke()
	answer := mustProve(t, f.witnessedClient(needsBoth))
	if answer.Standing != npc.Withdrawn || !answer.Logged || answer.Witnessed || f.log.reads != 1 {
		t.Errorf("got %+v after %d reads", answer, f.log.reads)
	}
}

func TestWitnessesOfAnotherHistoryShowAFork(t *testing.T) {
	f := newLoggingRegistry(t)
	shownToThisClient := f.backup()
	f.revoke()
	shownToThisClient.cosigned = []string{f.log.cosignedBy("ann", "bob")}
	f.use(shownToThisClient)
	f.grow(2)
	mustConflict(t, f.witnessedClient(needsBoth), npc.Fork)
}

func TestAPolicyMayNameItsLogs(t *testing.T) {
	f := newLoggingRegistry(t)
	other := "log " + newFakeLog(t, f.log.Origin()).VerifierKey() + "\n"
	mustLackWitnesses(t, f.witnessedClient(other+"quorum none"), "does not list the log's key")
	answer := mustProve(t, f.witnessedClient(other+"log "+f.log.VerifierKey()+"\nquorum none"))
	if !answer.Logged || answer.Witnessed {
		t.Errorf("got %+v", answer)
	}
}
