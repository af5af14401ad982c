package mcp

import (
	"crypto/ed25519"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/internal/trust"
)

func TestLookUps(t *testing.T) {
	registrytest.ServeToEnvironment(t)
	c := connect(t, Config{Groups: []string{"npc"}})
	// The first of these pins the key, so their order matters.
	for _, test := range []struct {
		tool      string
		arguments args
		wants     []string
	}{
		{
			"verify_credential", args{"credential_id": " c-1\n"},
			[]string{`"status": "valid"`, `"trust": "first_use"`, `"bound": true`},
		},
		{"verify_credential", args{"credential_id": "c-old"}, []string{`"lapsed": true`, `"trust": "pinned"`}},
		{"verify_product", args{"tag_id": "p-1"}, []string{`"kg": 2.0`, `"record_signature": "valid"`}},
		{"verify_agent", args{"agent_id": "a-1"}, []string{`"standing": "in_force"`}},
		{
			"verify_claim", args{"claim_text": registrytest.Claim, "claim_hash": "ignored"},
			[]string{"12345678901234567890123"},
		},
		{
			"verify_claim", args{"claim_hash": strings.ToUpper(npcwire.ClaimHash(registrytest.Claim))},
			[]string{`"matched": true`},
		},
		{
			"verify_claim", args{"claim_text": " Pigs fly "},
			[]string{`"verdict": "unknown"`, `"subject_kind": "claim"`, `"subject_id": "Pigs fly"`, `"matched": false`},
		},
	} {
		contains(t, c.answers(test.tool, test.arguments)[0], test.wants...)
	}

	c.refuses("verify_claim", args{"claim_text": " "}, "claim_text or claim_hash")
	c.refuses("verify_claim", args{"claim_hash": "abc"}, "claim_hash")
	c.refuses("verify_product", args{"tag_id": "p-1?x"}, "tag_id")
	c.refuses("verify_agent", args{"agent_id": 7}, "agent_id")
	c.refuses("verify_credential", nil, "credential_id")
}

func TestLinksAndHolders(t *testing.T) {
	registry, running := registrytest.ServeToEnvironment(t)
	link := registrytest.Link(t, registry, record.KindCredential, "c-1", running.URL).String()
	c := connect(t, Config{Groups: []string{"npc"}})
	subjects := map[string]args{"verify_link": {"url": link}, "verify_credential": {"credential_id": "c-1"}}
	for tool, subject := range subjects {
		for name, wants := range map[string][]string{
			"":               {`"standing": "in_force"`, `"holder": "not_checked"`, "the holder was not checked"},
			"private holder": {`"standing": "in_force"`, `"holder": "match"`},
			"Someone Else":   {`"standing": "wrong_holder"`, `"holder": "mismatch"`},
		} {
			subject["holder_name"] = name
			contains(t, c.answers(tool, subject)[0], append(wants, `"registry": "`+running.URL+`"`)...)
		}
	}
	c.refuses("verify_link", args{"url": link, "holder_name": " "}, "name is empty")
	c.refuses("verify_credential", args{"credential_id": link}, "verify_link")
	c.refuses("verify_link", args{"url": link, "name": "Someone Else"}, "holder_name")
	c.refuses("verify_link", args{"url": "https://college.example/check/ABC"}, "assay pins add https://college.example")

	t.Setenv("NPC_VERIFY_API_KEY", "")
	contains(t, connect(t, Config{}).answers("verify_link", args{"url": link})[0], `"standing": "in_force"`)
}

func TestALookUpNeedsATrustedKeyAndAReachableRegistry(t *testing.T) {
	registry, running := registrytest.ServeToEnvironment(t)
	agent := args{"agent_id": "a-1"}
	pinning := connect(t, Config{})
	configured := connect(t, Config{Trust: trust.Settings{Keys: []ed25519.PublicKey{registrytest.PublicKey(registry)}}})
	contains(t, pinning.answers("verify_agent", agent)[0], `"trust": "first_use"`)
	contains(t, configured.answers("verify_agent", agent)[0], `"trust": "configured"`)

	// The old key does not endorse the new one.
	registrytest.Must(registry.Rotate(t.Context(), npcwire.Responses, true))
	pinning.refuses("verify_agent", agent, "assay pins add "+running.URL)
	configured.refuses("verify_agent", agent, "--trust-key")

	running.Close()
	connect(t, Config{}).refuses("verify_agent", agent, "unreachable at "+running.URL)
}

func TestAReadOnlyServerWritesNoPin(t *testing.T) {
	_, running := registrytest.ServeToEnvironment(t)
	agent := args{"agent_id": "a-1"}
	readOnly := connect(t, Config{ReadOnly: true})
	contains(t, readOnly.answers("verify_agent", agent)[0], `"trust": "first_use"`)
	contains(t, readOnly.answers("verify_agent", agent)[0], `"trust": "pinned"`)
	if written, _ := os.ReadDir(os.Getenv("ASSAY_HOME")); len(written) > 0 {
		t.Errorf("the server wrote %v", written)
	}

	connect(t, Config{}).answers("verify_agent", agent)
	contains(t, connect(t, Config{ReadOnly: true}).answers("verify_agent", agent)[0], `"trust": "pinned"`)

	// A pin that the user sets later overrules the one in memory.
	_, otherKey := testkit.SavedAnswer(t)
	pins := registrytest.Must(trust.DefaultPins())
	if err := errors.Join(pins.Forget(running.URL), pins.Approve(running.URL, otherKey, false)); err != nil {
		t.Fatal(err)
	}
	readOnly.refuses("verify_agent", agent, "is not trusted")
}

func TestTheToolsAreOfferedWithoutARegistry(t *testing.T) {
	t.Setenv("NPC_VERIFY_API_KEY", "")
	c := connect(t, Config{Groups: []string{"npc"}})
	c.refuses("verify_agent", args{"agent_id": "a-1"}, "NPC_VERIFY_API_KEY")
	contains(t, c.answers("explain_verification", nil)[0], "scope", "does not mean false")
	for _, tool := range c.tools() {
		contains(t, tool.Description, "is this real?", "verify this", "is this authentic?")
	}
}
