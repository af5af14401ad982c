package mcp

import (
	"crypto/ed25519"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/trust"
)

func TestRegistryTools(t *testing.T) {
	r, running := rt.ServeToEnvironment(t)
	c := connect(t, Config{Groups: []string{"npc"}})
	contains(t, c.answers("verify_credential", args{"credential_id": " c-1\n", "extra": 1})[0], `"status": "valid"`, `"trust": "first_use"`, `"bound": true`)
	contains(t, c.answers("verify_credential", args{"credential_id": "c-old"})[0], `"lapsed": true`, `"trust": "pinned"`)
	contains(t, c.answers("verify_product", args{"tag_id": "p-1"})[0], `"kg": 2.0`, `"record_signature": "valid"`)
	contains(t, c.answers("verify_agent", args{"agent_id": "a-1"})[0], `"standing": "in_force"`)
	contains(t, c.answers("verify_claim", args{"claim_text": rt.Claim, "claim_hash": "ignored"})[0], "12345678901234567890123")
	contains(t, c.answers("verify_claim", args{"claim_hash": strings.ToUpper(npcwire.ClaimHash(rt.Claim))})[0], `"matched": true`)
	contains(t, c.answers("verify_claim", args{"claim_text": " Pigs fly "})[0],
		`"verdict": "unknown"`, `"subject_kind": "claim"`, `"subject_id": "Pigs fly"`, `"matched": false`)

	c.refuses("verify_claim", args{"claim_text": " "}, "claim_text or claim_hash")
	c.refuses("verify_claim", args{"claim_hash": "abc"}, "claim_hash")
	c.refuses("verify_product", args{"tag_id": "p-1?x"}, "tag_id")
	c.refuses("verify_agent", args{"agent_id": 7}, "agent_id")
	c.refuses("verify_credential", nil, "credential_id")

	configured := connect(t, Config{Trust: trust.Settings{Keys: []ed25519.PublicKey{rt.PublicKey(r)}}})
	contains(t, configured.answers("verify_agent", args{"agent_id": "a-1"})[0], `"trust": "configured"`)
	rt.Must(r.Rotate(t.Context(), npcwire.Responses, true))
	c.refuses("verify_agent", args{"agent_id": "a-1"}, "assay pins add "+running.URL)
	configured.refuses("verify_agent", args{"agent_id": "a-1"}, "--trust-key")
	running.Close()
	connect(t, Config{}).refuses("verify_agent", args{"agent_id": "a-1"}, "unreachable at "+running.URL)
}

func TestRegistryToolsWithoutARegistry(t *testing.T) {
	t.Setenv("NPC_VERIFY_API_KEY", "")
	c := connect(t, Config{Groups: []string{"npc"}})
	c.refuses("verify_agent", args{"agent_id": "a-1"}, "NPC_VERIFY_API_KEY")
	contains(t, c.answers("explain_verification", nil)[0], "scope", "does not mean false")
	for _, tool := range c.tools() {
		contains(t, tool.Description, "is this real?", "verify this", "is this authentic?")
	}
}
