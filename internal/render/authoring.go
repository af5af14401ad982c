package render

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// Permission writes an answer, and each reason after a separator.
func Permission(answer knobe.Answer, separator string) string {
	parts := []string{answer.String()}
	for _, basis := range reasons(answer) {
		parts = append(parts, printable.Value(basis.Field)+": "+basis.Effect)
	}
	return strings.Join(parts, separator)
}

// reasons returns the denials if there are any, and otherwise the obligations.
func reasons(answer knobe.Answer) (found []knobe.Basis) {
	const most = 40
	for _, basis := range answer.Basis {
		if basis.Denies || answer.Allowed == knobe.Permitted || basis.Obliges && answer.Allowed == knobe.Conditional {
			found = append(found, basis)
		}
	}
	if more := len(found) - most; more > 0 {
		found = append(found[:most], knobe.Basis{Field: "more", Effect: fmt.Sprintf("There are %d more, which the JSON answer lists.", more)})
	}
	return found
}

// Sealed says what was sealed, where it went, and what its originals allow.
func Sealed(file *knobe.File, path string, originals []*knobe.File) string {
	var out strings.Builder
	field := func(file *knobe.File, name string) string {
		value, _ := file.Field(name)
		return fmt.Sprintf("%.120q", value)
	}
	fmt.Fprintf(&out, "Sealed with the payload hash %s\n%s\n", file.Verdict.Computed, file.Verdict)
	for _, issue := range file.Verdict.Issues {
		fmt.Fprintf(&out, "Warning: %s\n", issue)
	}
	fmt.Fprintf(&out, "Terms: license %s, privacy_level %s, quarantine_status %s\n",
		field(file, "license"), field(file, "privacy_level"), field(file, "quarantine_status"))

	for _, original := range originals {
		fmt.Fprintf(&out, "Parent recorded: %s (%s)\n", field(original, "title"), original.Verdict.Computed)
		if flaw := original.Flaw(); flaw != "" {
			fmt.Fprintf(&out, "  Warning: this original is altered: %s\n", flaw)
		}
		fmt.Fprintf(&out, "  Its terms say %s\n", Permission(original.Permits("transform"), "\n    - "))
	}
	for _, warning := range MoreOpen(file, originals) {
		fmt.Fprintf(&out, "Warning: %s\n", warning)
	}
	if path == "" {
		return out.String() + "No file was written."
	}
	return out.String() + "Written to " + printable.Escape(path)
}

// MoreOpen lists the ways in which a new file is more open than its originals allow.
func MoreOpen(file *knobe.File, originals []*knobe.File) (warnings []string) {
	nodes := []knobe.Node{file.Node("")}
	for _, original := range originals {
		nodes = append(nodes, original.Node(""))
	}
	for _, link := range knobe.Trace(nodes).Files[0].Parents {
		for _, way := range link.MoreOpen {
			warnings = append(warnings, fmt.Sprintf("the new file is more open than %q allows: %s", link.Title, way))
		}
	}
	return warnings
}
