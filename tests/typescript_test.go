package tests

import (
	"os"
	"os/exec"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// node returns a command that runs among the test packages from npm.
func node(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(testkit.Program(t, "node"), args...)
	if _, err := os.Stat("typescript/node_modules"); err != nil {
		testkit.Missing(t, "npm ci to have run in tests/typescript")
	}
	command.Dir = "typescript"
	return command
}

func TestOfficialTypeScriptClients(t *testing.T) {
	command := node(t, "--test", "client.test.js")
	command.Env = append(os.Environ(), "ASSAY_TEST_BINARY="+testkit.Binary(t))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
