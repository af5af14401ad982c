//go:build unix

package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestAFileNameCannotForgeALine(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	d.env = append(d.env, "HOME="+t.TempDir())
	const present, absent = "present\nFORGED.knobe.md", "absent\nFORGED.knobe.md"
	d.write(present, []byte("---\n[\n---\n"))
	d.write("note.md", []byte("# Note\n"))
	for _, command := range []string{
		"verify FILE", "verify --signers FILE note.md", "sign note.md --key FILE",
		"knobe verify FILE", "knobe read FILE", "knobe permits FILE read", "knobe repair FILE", "knobe lineage FILE",
		"knobe create FILE", "knobe transform note.md --license MIT --from FILE",
		"nomue verify FILE", "nomue digest FILE", "nomue create FILE --columns a,b --unit-type u --independent",
		"registry import FILE", "registry attest --file FILE", "mcp --root FILE",
	} {
		for _, name := range []string{present, absent} {
			args := strings.Fields(command)
			args[slices.Index(args, "FILE")] = name
			output, _ := d.exec(0, nil, "sh", append([]string{"-c", `! "$0" "$@" 2>&1`, d.binary}, args...)...)
			for line := range strings.Lines(output) {
				if strings.HasPrefix(strings.TrimSpace(line), "FORGED") {
					t.Errorf("assay %s, with %q:\n%s", command, name, output)
				}
			}
		}
	}
}
