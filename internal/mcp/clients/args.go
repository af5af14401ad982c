package clients

import (
	"slices"
	"strings"
)

// mergedArgs adds to args each flag of an existing entry that args does not set.
// Dropping --root or --read-only unasked would widen what the server may do.
func mergedArgs(existing settings, args []string) []string {
	old, _ := existing["args"].([]any)
	merged, keeps := slices.Clone(args[:1]), false
	// What comes before the subcommand belongs to a wrapper, such as a container's runner.
	start := slices.Index(old, any(args[0]))
	if start < 0 {
		return args
	}
	for _, value := range old[start+1:] {
		arg, isText := value.(string)
		if strings.HasPrefix(arg, "--") {
			name, _, _ := strings.Cut(arg, "=")
			keeps = !slices.Contains(args, name)
		}
		if keeps && isText {
			merged = append(merged, arg)
		}
	}
	return append(merged, args[1:]...)
}
