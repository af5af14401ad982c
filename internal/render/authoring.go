package render

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// maxReasons is how many of an answer's reasons are shown. The rest are counted.
const maxReasons = 40

// Permission writes an answer, and each reason after a separator.
func Permission(answer knobe.Answer, separator string) string {
	parts := []string{answer.String()}
	for _, basis := range reasons(answer) {
		parts = append(parts, printable.Value(basis.Field)+": "+basis.Effect)
	}
	return strings.Join(parts, separator)
}

// reasons returns the rows that explain an answer. After [maxReasons], one more counts the rest.
func reasons(answer knobe.Answer) (shown []knobe.Basis) {
	notShown := 0
	for _, basis := range answer.Basis {
		if !explains(basis, answer.Allowed) {
			continue
		}
		if len(shown) < maxReasons {
			shown = append(shown, basis)
		} else {
			notShown += max(basis.Count, 1)
		}
	}
	if notShown > 0 {
		effect := fmt.Sprintf("There are %d more, which the file's metadata lists.", notShown)
		shown = append(shown, knobe.Basis{Field: "more", Effect: effect})
	}
	return shown
}

// explains picks the denials of an answer that denies, and the obligations of one that has conditions.
func explains(basis knobe.Basis, allowed knobe.Allowed) bool {
	switch allowed {
	case knobe.Denied:
		return basis.Denies
	case knobe.Conditional:
		return basis.Obliges
	}
	return true
}

// HowToRepair advises on a file that was only re-saved. It is empty for any other.
// It names a command, so it is for a terminal or an assistant.
func HowToRepair(file *knobe.File) string {
	if len(file.Resaves()) == 0 {
		return ""
	}
	return "The file was only re-saved. To restore it exactly as it was sealed, run: assay knobe repair FILE"
}

// HowToRelease advises on an action that only the default quarantine denies. It is empty for any other answer.
// It names a command, so it is for a terminal or an assistant.
func HowToRelease(answer knobe.Answer) string {
	if !answer.AwaitsReview() {
		return ""
	}
	return "Only the default quarantine is in the way. Once its author has reviewed the file, they can run: " +
		"assay knobe revise FILE --quarantine-status trusted"
}

// Sealed says what was sealed, what its originals allow, what to beware of, and where the file went.
// The path is empty if it was not written.
func Sealed(file *knobe.File, path string, originals []*knobe.File, warnings []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Sealed with the payload hash %s\n%s\n", file.Verdict.Computed, file.Verdict)
	writeWarnings(&out, file.Verdict.Issues)
	fmt.Fprintf(&out, "Terms: license %s, privacy_level %s, quarantine_status %s\n",
		quotedField(file, "license"), quotedField(file, "privacy_level"), quotedField(file, "quarantine_status"))

	for _, original := range originals {
		fmt.Fprintf(&out, "Parent recorded: %s (%s)\n", quotedField(original, "title"), original.Verdict.Computed)
		if flaw := original.Flaw(); flaw != "" {
			fmt.Fprintf(&out, "  Warning: this original is altered: %s\n", flaw)
		}
		fmt.Fprintf(&out, "  Its terms say %s\n", Permission(original.Permits(knobe.ActionTransform), "\n    - "))
	}
	writeWarnings(&out, warnings)
	if path == "" {
		return out.String() + "No file was written."
	}
	return out.String() + "Written to " + printable.Escape(path)
}

func writeWarnings(out *strings.Builder, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(out, "Warning: %s\n", printable.Escape(warning))
	}
}

func quotedField(file *knobe.File, name string) string {
	value, _ := file.Field(name)
	return fmt.Sprintf("%.120q", value)
}
