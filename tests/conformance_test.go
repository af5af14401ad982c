package tests

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// docs/mcp.md says why the suite's other scenarios do not apply.
var applicableScenarios = map[string][]string{
	"2025-11-25": {"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"},
	"2026-07-28": {
		"server-stateless", "tools-list", "resources-list", "prompts-list", "sep-2164-resource-not-found", "caching",
		"http-header-validation", "server-sse-multiple-streams", "dns-rebinding-protection",
	},
}

func TestOfficialConformanceSuite(t *testing.T) {
	if node(t, "-e", `process.exit(require("fs").globSync ? 0 : 1)`).Run() != nil {
		testkit.Missing(t, "Node 22")
	}
	server := exec.Command(testkit.Binary(t), "mcp", "--http", "127.0.0.1:0")
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	announcement, _ := bufio.NewReader(log).ReadString('\n')
	_, url, _ := strings.Cut(strings.TrimSpace(announcement), " at ")

	for revision, scenarios := range applicableScenarios {
		for _, scenario := range scenarios {
			results := t.TempDir()
			// Its exit code also counts checks that cannot run, so the results decide.
			output, _ := node(t, "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server",
				"--url", url, "--spec-version", revision, "--scenario", scenario, "--output-dir", results).CombinedOutput()
			paths, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
			if len(paths) != 1 {
				t.Fatalf("%s left no results:\n%s", scenario, output)
			}
			passed := 0
			for _, c := range testkit.JSON[[]struct{ ID, Status, ErrorMessage string }](t, testkit.Read(t, paths[0])) {
				if c.Status == "SUCCESS" {
					passed++
				} else if c.Status == "FAILURE" && !strings.HasPrefix(c.ErrorMessage, "Not testable: server does not list the diagnostic tool") {
					t.Errorf("%s, %s: %s: %s", revision, scenario, c.ID, c.ErrorMessage)
				}
			}
			if passed == 0 {
				t.Errorf("%s, %s: no check passed", revision, scenario)
			}
		}
	}
}
