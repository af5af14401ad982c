package mcp

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestToolsSuitEveryClient(t *testing.T) {
	portableName := regexp.MustCompile(`^[a-z0-9_]{1,30}$`)
	// Unions, references, boolean schemas and arrays without items each break some client.
	unportableSchema := regexp.MustCompile(`"(anyOf|oneOf|allOf|\$ref)"|"type":\[|:true|\{"type":"array"\}`)
	saysWhenNot := regexp.MustCompile(`(?i)do not|never`)
	for _, tool := range connect(t, Config{}).tools() {
		input, _ := json.Marshal(tool.InputSchema)
		if !portableName.MatchString(tool.Name) || unportableSchema.Match(input) || tool.OutputSchema != nil {
			t.Errorf("%s: %s", tool.Name, input)
		}
		for name, property := range testkit.JSON[schema](t, input).Properties {
			isArray := property.Type == "array"
			if property.Type == "" || property.Description == "" || isArray != (property.Items != nil) {
				t.Errorf("%s: %s is %+v", tool.Name, name, property)
			}
		}
		if !saysWhenNot.MatchString(tool.Description) {
			t.Errorf("%s does not say when not to use it", tool.Name)
		}
	}
}

func TestAGroupOffersOnlyItsOwnTools(t *testing.T) {
	c := connect(t, Config{Groups: []string{"nomue"}})
	tools := c.tools()
	if len(tools) != 2 || tools[0].Name != "nomue_create" || tools[1].Name != "verify_nomue_record" {
		t.Fatalf("got %+v", tools)
	}
	if tools[0].Annotations.ReadOnlyHint || !tools[1].Annotations.ReadOnlyHint {
		t.Error("only the tool that makes a Record may write")
	}
	if offered, _ := json.Marshal(c.InitializeResult().Capabilities); string(offered) != `{"tools":{}}` {
		t.Errorf("the capabilities are %s", offered)
	}
	lacks(t, tools[0].Description+tools[1].Description+c.InitializeResult().Instructions, "verify_file")
}

func TestTheModelIsSentToVerifyFile(t *testing.T) {
	c := connect(t, Config{})
	descriptions := map[string]string{}
	for _, tool := range c.tools() {
		descriptions[tool.Name] = tool.Description
	}
	contains(t, c.InitializeResult().Instructions, "full check", "call verify_file")
	contains(t, descriptions["verify_nomue_record"], "full check", "call verify_file")
	contains(t, descriptions["verify_file"], "is this real?")
}
