package answers

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

// The samples of version 2 are a yes about a claim, and a revoked credential.
// In each, witnesses have cosigned an earlier checkpoint than the answer's own.
func versionTwo(t testing.TB, name string) []byte {
	return testkit.Read(t, "..", "testdata", "v2", name)
}

// versionTwoChecker trusts the samples' key, and requires their witness.
func versionTwoChecker(t testing.TB) Checker {
	key, keyErr := npcwire.ParsePublicKey(strings.TrimSpace(string(versionTwo(t, "key.txt"))))
	policy, policyErr := npc.ParseWitnessPolicy(versionTwo(t, "policy.txt"))
	if err := errors.Join(keyErr, policyErr); err != nil {
		t.Fatal(err)
	}
	return Checker{Keys: []ed25519.PublicKey{key}, Witnesses: policy}
}

func TestVersionTwoOpensWhole(t *testing.T) {
	checker := versionTwoChecker(t)
	for name, want := range map[string]npc.Standing{"answer.json": npc.InForce, "revoked.json": npc.Withdrawn} {
		data := versionTwo(t, name)
		saved, err := checker.Open(bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), whileInForce)
		if err != nil || saved.Standing != want || !saved.Logged || !saved.Witnessed {
			t.Fatalf("%s: got %+v, %v", name, saved, err)
		}
		if !bytes.Equal(Encode(saved.Registry, saved.AnswerWithProof, saved.ClaimText), data) {
			t.Errorf("%s: saving it again would change it", name)
		}
		if inclusion, err := saved.Inclusion(); err != nil || inclusion.Revoked != (want == npc.Withdrawn) {
			t.Errorf("%s: got %+v, %v", name, inclusion, err)
		}
	}
}

func TestEveryChangedByteOfAProofFails(t *testing.T) {
	checker := versionTwoChecker(t)
	data := versionTwo(t, "answer.json")
	for at := bytes.Index(data, []byte(`"log": {`)); at < len(data); at++ {
		changed := bytes.Clone(data)
		changed[at] ^= 1
		if _, err := checker.Open(changed, whileInForce); err == nil {
			t.Errorf("byte %d, in %q: it passed", at, changed[at-20:at+1])
		}
	}
}

func TestAProofCannotBeSwappedOrHalved(t *testing.T) {
	checker := versionTwoChecker(t)
	checker.Witnesses = nil
	other := testkit.JSON[savedanswer.File](t, versionTwo(t, "answer.json")).Log
	for name, change := range map[string]func(*savedanswer.Log){
		"another answer's":            func(log *savedanswer.Log) { *log = *other },
		"another's cosigned proof":    func(log *savedanswer.Log) { log.Cosigned = other.Cosigned },
		"without its revocation":      func(log *savedanswer.Log) { log.Revocation = "" },
		"without its entry":           func(log *savedanswer.Log) { log.Entry = "" },
		"the revocation as the entry": func(log *savedanswer.Log) { log.Entry = log.Revocation },
	} {
		file := testkit.JSON[savedanswer.File](t, versionTwo(t, "revoked.json"))
		change(file.Log)
		if saved, err := checker.Open(file.Encode(), whileInForce); err == nil {
			t.Errorf("%s: got %+v", name, saved)
		}
	}
}

// An older client saves no proof, so a file without one is genuine. It must not pass for a logged one.
func TestAnAnswerWithoutItsProofIsNotLogged(t *testing.T) {
	checker := versionTwoChecker(t)
	data := versionTwo(t, "answer.json")
	file := testkit.JSON[savedanswer.File](t, data)
	file.Log = nil
	withoutProof := file.Encode()
	if _, err := checker.Open(withoutProof, whileInForce); !errors.Is(err, npc.ErrNotWitnessed) {
		t.Errorf("under a policy: got %v", err)
	}
	checker.Witnesses = nil
	if saved, err := checker.Open(withoutProof, whileInForce); err != nil || saved.Logged {
		t.Errorf("got %+v, %v", saved, err)
	}

	for _, mislabelled := range [][]byte{
		testkit.Replace(t, withoutProof, "answer/1", "answer/2"), testkit.Replace(t, data, "answer/2", "answer/1"),
	} {
		if _, err := checker.Open(mislabelled, whileInForce); !errors.Is(err, savedanswer.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}
