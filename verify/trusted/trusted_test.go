package trusted_test

import (
	"crypto/ed25519"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
	"github.com/assay/assay/verify/trusted"
)

// expect checks a result's gate, and that it has a finding with the code unless that is empty.
func expect(t *testing.T, result *verify.Result, gate verify.Gate, code verify.Code) {
	t.Helper()
	hasCode := slices.ContainsFunc(result.Findings, func(finding verify.Finding) bool { return finding.Code == code })
	if result.Gate != gate || code != "" && !hasCode {
		t.Errorf("got %s with %+v; want %s with %q", result.Gate, result.Findings, gate, code)
	}
}

func TestSigners(t *testing.T) {
	folder := testkit.Repo("tests", "testdata", "signed")
	allowed := testkit.Read(t, folder, "allowed")
	note := testkit.Example(t, "notes.knobe.md")
	check := func(name string, data, revoked []byte) *verify.Result {
		read := func(name string) ([]byte, error) { return fs.ReadFile(os.DirFS(folder), name) }
		signatures := registrytest.Must(trusted.Signers(allowed, revoked, read))
		return verify.Bytes(t.Context(), name, data, verify.Policy{Signatures: signatures})
	}
	expect(t, check("note.knobe.md", note, nil), verify.Pass, "")
	expect(t, check("note.knobe.md", append(note, '\n'), nil), verify.Fail, verify.CodeSignatureMismatch)
	expect(t, check("note.knobe.md", note, allowed), verify.Fail, verify.CodeSignerRevoked)
	expect(t, check("other.knobe.md", note, nil), verify.Fail, verify.CodeUnsigned)

	if _, err := trusted.Signers(allowed, []byte("not a key"), os.ReadFile); err == nil {
		t.Error("an unreadable list of revoked keys was accepted")
	}
}

func TestAnswerKeys(t *testing.T) {
	answer, key := testkit.SavedAnswer(t)
	check := func(data []byte, keys ...ed25519.PublicKey) *verify.Result {
		return verify.Bytes(t.Context(), "answer.json", data, verify.Policy{Answers: trusted.AnswerKeys(keys...)})
	}
	expect(t, check(answer, key), verify.Pass, verify.CodeAnswerMayHaveChanged)
	expect(t, check(testkit.Replace(t, answer, "2040", "2050"), key), verify.Fail, verify.CodeAnswerInvalid)
	expect(t, check(answer, key[:5]), verify.Fail, verify.CodeAnswerUntrusted)

	// The user's own pins would vouch for this answer, but a library must not read them.
	t.Setenv("ASSAY_HOME", testkit.Repo("internal", "trust", "testdata", "v1"))
	expect(t, check(answer), verify.Fail, verify.CodeAnswerUntrusted)
}

func TestRegistry(t *testing.T) {
	registry, running := registrytest.ServeToEnvironment(t)
	note := testkit.Example(t, "notes.knobe.md")
	check := func(key ed25519.PublicKey) *verify.Result {
		client := registrytest.Must(npc.NewClient(npc.Config{
			URL: running.URL, APIKey: os.Getenv("NPC_VERIFY_API_KEY"), TrustedKeys: []ed25519.PublicKey{key},
		}))
		return verify.Bytes(t.Context(), "note.knobe.md", note, verify.Policy{Registry: trusted.Registry(client)})
	}
	unknown := check(registrytest.PublicKey(registry))
	expect(t, unknown, verify.Fail, verify.CodeNotVouchedFor)

	attestation := `{"kind":"attestation","subject_type":"claim","claim_text":"` + unknown.Claim() +
		`","verdict":"verified","tested_at":"2026-01-01","findings_summary":"Published."}`
	if outcome := registrytest.Import(t, registry, attestation); outcome.Err != nil {
		t.Fatal(outcome.Err, outcome.Problems)
	}
	expect(t, check(registrytest.PublicKey(registry)), verify.Pass, verify.CodeVouchedFor)

	_, otherKey := testkit.SavedAnswer(t)
	expect(t, check(otherKey), verify.Unchecked, verify.CodeRegistryUnavailable)
}
