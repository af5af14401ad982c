package mcp

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

func TestALookUpNamesTheArgumentsThatItIgnored(t *testing.T) {
	registrytest.ServeToEnvironment(t)
	c := connect(t, Config{})
	ignoredIn := func(tool string, arguments args) string {
		type answer struct {
			Assay struct {
				Standing string
				Ignored  []string `json:"ignored_arguments"`
			}
		}
		got := testkit.JSON[answer](t, []byte(strings.Join(c.answers(tool, arguments), "")))
		return fmt.Sprint(got.Assay.Standing, " ", got.Assay.Ignored)
	}
	for _, test := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"verify_credential", args{"credential_id": "c-1"}, "in_force []"},
		{"verify_credential", args{"credential_id": "c-1", "holder": "Ann"}, "in_force [holder]"},
		{"verify_product", args{"tag_id": "absent", `"}`: 1}, `unknown ["}]`},
		{"verify_claim", args{"claim_text": registrytest.Claim, "claim_hash": "abc"}, "in_force [claim_hash]"},
		{"verify_claim", args{"claim_text": " ", "claim_hash": strings.Repeat("0", 64)}, "unknown []"},
	} {
		if got := ignoredIn(test.tool, test.arguments); got != test.want {
			t.Errorf("%s with %v: got %s, want %s", test.tool, test.arguments, got, test.want)
		}
	}
	c.refuses("verify_credential", args{"id": "c-1"}, `ignored 1 argument ("id")`)
}

func TestOtherToolsNameThemInTheFirstBlock(t *testing.T) {
	c := connect(t, Config{})
	note := string(testkit.Example(t, "notes.knobe.md"))
	for _, tool := range []string{"knobe_verify", "knobe_read", "explain_verification"} {
		blocks := c.answers(tool, args{"text": note, "signer\n": "Ann"})
		contains(t, blocks[0], "Not checked: assay ignored", `"signer\n"`)
	}
	headline := c.answers("knobe_permits", args{"text": note, "file_path": "other", "action": "read"})[0]
	contains(t, headline, `ignored 1 argument ("file_path")`)
	lacks(t, headline, "\n")
	contains(t, c.answers("knobe_transform", draft(args{"source_text": note, "source_path": "a"}))[0], `"source_path"`)
	lacks(t, c.answers("knobe_verify", args{"text": note, "file_path": ""})[0], "ignored")

	many := args{"text": note}
	for i := range 5000 {
		many[fmt.Sprint(i, strings.Repeat("x", 100))] = i
	}
	headline = c.answers("knobe_verify", many)[0]
	contains(t, headline, "5000 arguments", "and 4980 more")
	if len(headline) > 2000 {
		t.Errorf("the headline has %d bytes", len(headline))
	}
}

func TestTheArgumentThatN8nAddsBreaksNoTool(t *testing.T) {
	_, running := registrytest.ServeToEnvironment(t)
	c := connect(t, Config{})
	note := string(testkit.Example(t, "notes.knobe.md"))
	sound := map[string]args{
		"verify_file":          {"text": note},
		"verify_nomue_record":  {"record_json": "{}"},
		"nomue_create":         feedingCall(nil),
		"knobe_verify":         {"text": note},
		"knobe_read":           {"text": note},
		"knobe_permits":        {"text": note, "action": "read"},
		"knobe_create":         draft(nil),
		"knobe_transform":      draft(args{"source_text": note}),
		"knobe_lineage":        {"file_path": testkit.Repo("examples")},
		"verify_claim":         {"claim_text": registrytest.Claim},
		"verify_credential":    {"credential_id": "c-1"},
		"verify_product":       {"tag_id": "p-1"},
		"verify_agent":         {"agent_id": "a-1"},
		"verify_link":          {"url": running.URL + "/check/ABSENT"},
		"explain_verification": {},
	}
	for _, tool := range c.tools() {
		arguments := args{"toolCallId": "call_1"}
		maps.Copy(arguments, sound[tool.Name])
		lacks(t, strings.Join(c.answers(tool.Name, arguments), ""), "toolCallId")
	}
}
