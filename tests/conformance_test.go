package tests

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// applicableScenarios lists those of each revision of MCP. docs/mcp.md says why the others do not apply.
var applicableScenarios = map[string][]string{
	"2025-11-25": {
		"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list",
		"dns-rebinding-protection",
	},
	"2026-07-28": {
		"server-stateless", "tools-list", "resources-list", "prompts-list", "sep-2164-resource-not-found", "caching",
		"http-header-validation", "server-sse-multiple-streams", "dns-rebinding-protection",
	},
}

func TestOfficialConformanceSuite(t *testing.T) {
	if node(t, "-e", `process.exit(require("fs").globSync ? 0 : 1)`).Run() != nil {
		testkit.Missing(t, "Node 22")
	}
	url := serveMCPOverHTTP(t)
	for revision, scenarios := range applicableScenarios {
		for _, scenario := range scenarios {
			passed := 0
			for _, check := range runScenario(t, url, revision, scenario) {
				if check.Status == "SUCCESS" {
					passed++
				} else if check.Status == "FAILURE" && !check.needsTheSuitesOwnTool() {
					t.Errorf("%s, %s: %s: %s", revision, scenario, check.ID, check.ErrorMessage)
				}
			}
			if passed == 0 {
				t.Errorf("%s, %s: no check passed", revision, scenario)
			}
		}
	}
}

// serveMCPOverHTTP runs the binary until the test ends, and returns the URL that it announces.
func serveMCPOverHTTP(t *testing.T) string {
	server := exec.CommandContext(t.Context(), testkit.Binary(t), "mcp", "--http", "127.0.0.1:0")
	log, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the context has killed it by then
	announcement, _ := bufio.NewReader(log).ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(announcement), " at ")
	if !found {
		t.Fatalf("the server said %q", announcement)
	}
	return url
}

type conformanceCheck struct{ ID, Status, ErrorMessage string }

func (c conformanceCheck) needsTheSuitesOwnTool() bool {
	return strings.HasPrefix(c.ErrorMessage, "Not testable: server does not list the diagnostic tool")
}

func runScenario(t *testing.T, url, revision, scenario string) []conformanceCheck {
	results := t.TempDir()
	suite := node(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server",
		"--url", url, "--spec-version", revision, "--scenario", scenario, "--output-dir", results)
	// The exit code also counts checks that cannot run, so the results decide.
	output, _ := suite.CombinedOutput()
	paths, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	if len(paths) != 1 {
		t.Fatalf("%s left no results:\n%s", scenario, output)
	}
	return testkit.JSON[[]conformanceCheck](t, testkit.Read(t, paths[0]))
}
