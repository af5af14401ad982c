// Package registrytest gives tests real registries, on both databases. No product code imports it.
package registrytest

import (
	"context"
	"crypto/ed25519"
	"net/http/httptest"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/server"
)

// Claim is attested as verified in [Records].
const Claim = "The kettle passed its drop test"

// Records are one or more of each kind, as JSON Lines.
const Records = `{"kind":"credential","id":"c-1","status":"valid","title":"Schweißen <2> &\u2028\u0000",` +
	`"issuer":"Example Institute","holder_name":"Private Holder","issued_at":"2020-01-05T00:00:00+00:00",` +
	`"assessed_skills":["arc"]}` + "\n" +

	`{"kind":"credential","id":"c-old","status":"valid","title":"First aid","issuer":"Example Institute",` +
	`"holder_name":"Public Holder","holder_public":true,"issued_at":"2020-01-05","expires_at":"2021-01-05"}` + "\n" +

	`{"kind":"attestation","id":"att_1","subject_type":"agent","subject_id":"a-1","verdict":"verified",` +
	`"tested_at":"2020-02-01","findings_summary":"Sorted all mail."}` + "\n" +

	`{"kind":"agent","agent_id":"a-1","verdict":"verified","scope":{"may":["sort"]},"valid_from":"2020-02-01",` +
	`"attestation_id":"att_1"}` + "\n" +

	`{"kind":"product","tag_id":"p-1","status":"authentic","name":"Kettle","creator":"Example Works",` +
	`"provenance":[{"event":"made","kg":2.0}],"attestation_id":"att_1"}` + "\n" +

	`{"kind":"attestation","claim_text":"` + Claim + `","verdict":"verified",` +
	`"scope":{"whole":2.0,"big":12345678901234567890123},"tested_at":"2020-02-01",` +
	`"findings_summary":"Ten drops."}` + "\n"

// Must returns value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Open opens a registry until the test ends, and imports records if there are any.
func Open(t testing.TB, place registry.Options, records string) *registry.Registry {
	t.Helper()
	r, err := registry.Open(t.Context(), place)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	if records != "" {
		if outcome := Import(t, r, records); outcome.Err != nil {
			t.Fatal(outcome.Err, outcome.Problems)
		}
	}
	return r
}

// APIKey makes an API key.
func APIKey(t testing.TB, r *registry.Registry, role registry.Role, rateLimit int) string {
	t.Helper()
	secret, _, err := r.CreateAPIKey(t.Context(), "test", role, rateLimit)
	if err != nil {
		t.Fatal(err)
	}
	return secret
}

// Serve puts a registry on a loopback port until the test ends.
func Serve(t testing.TB, r *registry.Registry, options server.Options) *httptest.Server {
	running := httptest.NewServer(Must(server.New(t.Context(), r, options)))
	t.Cleanup(running.Close)
	return running
}

// ServeToEnvironment serves [Records], and points the environment at them from an empty home.
func ServeToEnvironment(t *testing.T) (*registry.Registry, *httptest.Server) {
	r := Open(t, SQLite(t), Records)
	running := Serve(t, r, server.Options{})
	t.Setenv("ASSAY_HOME", t.TempDir())
	t.Setenv("ASSAY_TRUST_KEYS", "")
	t.Setenv("NPC_VERIFY_API_URL", running.URL)
	t.Setenv("NPC_VERIFY_API_KEY", APIKey(t, r, registry.Verifier, 10_000))
	return r, running
}

// PublicKey returns the key that signs a registry's responses.
func PublicKey(r *registry.Registry) ed25519.PublicKey {
	return Must(r.Signer(context.Background(), npcwire.Responses)).Key.Public().(ed25519.PublicKey)
}
