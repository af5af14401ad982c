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

// A Sample is one file and its known verdict, as files/catalog.json lists it.
type Sample struct {
	// Name is the path inside files/.
	Name  string
	About string

	// These three are the protocol's verdict. Issues holds codes.
	State       string
	Conformance string
	Issues      []string
	// Findings holds the codes of assay's own errors and warnings.
	Findings []string
}

// All returns every sample.
func All() []Sample {
	var all []Sample
	if err := json.Unmarshal(read("catalog.json"), &all); err != nil {
		panic(err) // the catalog is embedded, and the tests read it
	}
	return all
}

// Content returns the sample's bytes.
func (s Sample) Content() []byte { return read(s.Name) }

// Description says what the sample shows, and how it must verify.
func (s Sample) Description() string {
	verdict := []string{s.State, s.Conformance}
	if len(s.Findings) > 0 {
		verdict = append(verdict, strings.Join(s.Findings, ", "))
	}
	return fmt.Sprintf("%s [%s]", s.About, strings.Join(verdict, "; "))
}

// Guide returns a short orientation, which lists the samples.
func Guide() string {
	guide := read("guide.txt")
	for _, sample := range All() {
		guide = fmt.Appendf(guide, "\nknobe://%s\n  %s\n", sample.Name, sample.Description())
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
