package trust

import (
	"crypto/ed25519"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

var (
	witnessKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	witness    = registrytest.Must(logwire.NewWitness("witness.example.org", witnessKey.Public().(ed25519.PublicKey)))
	policyText = "# Zoë's witness\nwitness w " + witness.VerifierKey() + "\nquorum w\n"
)

func cosign(t *testing.T, r *registry.Registry) {
	t.Helper()
	_, checkpoint, err := r.Log(t.Context())
	if err == nil {
		err = r.AddCosignature(t.Context(), witness, checkpoint, witness.Cosign(witnessKey, checkpoint, time.Now()))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPolicyOpensHoweverItWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(policyText)
	for name, test := range map[string]struct{ text, wantError string }{
		"plain":        {policyText, ""},
		"Notepad":      {"\ufeff" + strings.ReplaceAll(policyText, "\n", "\r\n"), ""},
		"PowerShell":   {utf16, ""},
		"Windows-1252": {strings.Replace(policyText, "ë", "\xeb", 1), "save it as UTF-8"},
		"empty":        {"", "policy.txt: it has no quorum"},
	} {
		policy, err := ConfiguredWitnesses(testkit.Write(t, t.TempDir(), "policy.txt", []byte(test.text)))
		if test.wantError == "" && policy == nil {
			t.Errorf("%s: got %v", name, err)
		}
		if test.wantError != "" && (err == nil || !strings.Contains(err.Error(), test.wantError)) {
			t.Errorf("%s: got %v, want %q", name, err, test.wantError)
		}
	}
}

func TestAWitnessedAnswerIsSavedWithItsCosignatures(t *testing.T) {
	r, running := registrytest.ServeToEnvironment(t)
	settings := Settings{
		Keys:      []ed25519.PublicKey{registrytest.PublicKey(r)},
		Witnesses: registrytest.Must(npc.ParseWitnessPolicy([]byte(policyText))),
	}
	cosign(t, r)
	registrytest.Must(r.Revoke(t.Context(), record.KindCredential, "c-old", ""))

	// The newest checkpoint has no cosignature, so only a client with the policy looks for one that does.
	question := npc.Question{Kind: npc.Credential, Subject: "c-1"}
	withPolicy := registrytest.Must(NewClient(settings.ClientOptions()))
	withoutPolicy := registrytest.Must(NewClient(ClientOptions{Keys: settings.Keys}))
	var policy verify.Policy
	if err := settings.Apply(&policy, safefile.FS{}); err != nil {
		t.Fatal(err)
	}
	for client, want := range map[*Client]verify.Status{withPolicy: verify.Passed, withoutPolicy: verify.Failed} {
		saved := answers.Encode(running.URL, registrytest.Must(client.AskWithProof(t.Context(), question)), "")
		result := verify.Bytes(t.Context(), "answer.json", saved, policy)
		isWanted := func(check verify.Check) bool { return check.Name == verify.CheckWitnessed && check.Status == want }
		if !slices.ContainsFunc(result.Checks, isWanted) || (result.Gate == verify.Pass) != (want == verify.Passed) {
			t.Errorf("got %+v, want witnessed to be %s", result, want)
		}
	}
}

func TestALinkToAnotherRegistryIsHeldToTheWitnessPolicy(t *testing.T) {
	registrytest.ServeToEnvironment(t)
	other := newWatchedRegistry(t)
	other.pin(t, registrytest.PublicKey(other.Registry))
	policy := registrytest.Must(npc.ParseWitnessPolicy([]byte(policyText)))
	registries := NewRegistries(ClientOptions{Witnesses: policy})
	if reply, err := registries.AskByLink(t.Context(), other.link, "Private Holder"); !errors.Is(err, npc.ErrNotWitnessed) {
		t.Errorf("without a cosignature: %+v, %v", reply, err)
	}
	cosign(t, other.Registry)
	reply, err := registries.AskByLink(t.Context(), other.link, "Private Holder")
	if err != nil || reply.Standing != npc.InForce || !reply.Witnessed {
		t.Errorf("with a cosignature: %+v, %v", reply, err)
	}
}
