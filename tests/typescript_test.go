package tests

import (
	"os"
	"os/exec"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// node returns a command that runs among the test packages from npm.
func node(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(testkit.Program(t, "node"), args...)
	if _, err := os.Stat("typescript/node_modules"); err != nil {
		testkit.Missing(t, "npm ci to have run in tests/typescript")
	}
	command.Dir = "typescript"
	return command
}

func runNodeTests(t *testing.T, file string, env ...string) {
	t.Helper()
	command := node(t, "--test", file)
	command.Env = append(append(os.Environ(), env...), "ASSAY_TEST_BINARY="+testkit.Binary(t))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestOfficialTypeScriptClients(t *testing.T) { runNodeTests(t, "client.test.js") }

func TestSARIFAndHTMLReports(t *testing.T) {
	runNodeTests(t, "reports.test.js", "ASSAY_TEST_CHROMIUM="+testkit.Program(t, "chromium"))
}
