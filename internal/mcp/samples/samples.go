// Package samples holds the sample KNOBEs that the MCP server offers: useful
// examples, and conformance and adversarial vectors with their known verdicts.
package samples

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
)

//go:embed files
var files embed.FS

// A Fixture is one sample and its known verdict.
type Fixture struct {
	Name, About        string
	State, Conformance string
	// Issues are the protocol's codes, and Findings are assay's errors and warnings.
	Issues, Findings []string
}

// All returns every sample.
func All() (all []Fixture) {
	if err := json.Unmarshal(read("catalog.json"), &all); err != nil {
		panic(err)
	}
	return all
}

// Content returns the sample's bytes.
func (f Fixture) Content() []byte { return read(f.Name) }

// Description says what the sample shows, and how it must verify.
func (f Fixture) Description() string {
	verdict := []string{f.State, f.Conformance}
	if len(f.Findings) > 0 {
		verdict = append(verdict, strings.Join(f.Findings, ", "))
	}
	return fmt.Sprintf("%s [%s]", f.About, strings.Join(verdict, "; "))
}

// Guide returns a short orientation, which lists the samples.
func Guide() string {
	guide := read("guide.txt")
	for _, f := range All() {
		guide = fmt.Appendf(guide, "\nknobe://%s\n  %s\n", f.Name, f.Description())
	}
	return string(guide)
}

// read panics on a name that is not embedded, which the tests rule out.
func read(name string) []byte {
	data, err := files.ReadFile("files/" + name)
	if err != nil {
		panic(err)
	}
	return data
}
