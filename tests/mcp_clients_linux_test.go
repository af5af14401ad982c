package tests

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/testkit"
)

// These tests run the makers' own clients, which tests/clients pins, on what assay mcp install wrote.

// A newUser has an empty home, a project folder and no network.
type newUser struct {
	t       *testing.T
	assay   string
	home    string
	project string
	env     []string
}

// withoutNetwork starts a command in a network namespace of its own. The user namespace lets any user make one.
var withoutNetwork = []string{"--map-root-user", "--net"}

func newUserOf(t *testing.T, client string) (u *newUser, program string) {
	program = testkit.Repo("tests", "clients", "node_modules", ".bin", client)
	if _, err := os.Stat(program); err != nil {
		testkit.Missing(t, "npm ci to have run in tests/clients")
	}
	testkit.Program(t, "node")
	if err := exec.Command("unshare", append(withoutNetwork, "true")...).Run(); err != nil {
		// This is a skip in CI too, since no package can supply it. The clients never run with a network.
		t.Skipf("needs the right to make a network namespace with unshare: %v", err)
	}
	u = &newUser{t: t, assay: testkit.Binary(t), home: t.TempDir(), project: t.TempDir()}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home}
	return u, program
}

// run returns the output of a command that must succeed.
func (u *newUser) run(commandLine ...string) (stdout, stderr string) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), 3*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "unshare", slices.Concat(withoutNetwork, commandLine)...)
	command.Dir = u.project
	command.Env = u.env
	var errorOutput bytes.Buffer
	command.Stderr = &errorOutput
	output, err := command.Output()
	if err != nil {
		u.t.Fatalf("%v: %v\n%s%s", commandLine, err, output, &errorOutput)
	}
	return string(output), errorOutput.String()
}

func TestCodexListsTheInstalledServer(t *testing.T) {
	u, codex := newUserOf(t, "codex")
	wantServers := func(when string, want ...string) {
		t.Helper()
		type server struct {
			Name      string
			Enabled   bool
			Transport struct {
				Command string
				Args    []string
			}
		}
		stdout, _ := u.run(codex, "mcp", "list", "--json")
		var got []string
		for _, s := range testkit.JSON[[]server](t, []byte(stdout)) {
			if s.Enabled {
				got = append(got, fmt.Sprintf("%s: %s %v", s.Name, s.Transport.Command, s.Transport.Args))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
	const otherSettings = "# mine\n[mcp_servers.other]\ncommand = 'true'\n"
	const other = "other: true []"
	testkit.Write(t, u.home, ".codex/config.toml", []byte(otherSettings))

	u.run(u.assay, "mcp", "install", "codex", "--read-only")
	wantServers("after installing", "assay: "+u.assay+" [mcp --read-only]", other)
	u.run(u.assay, "mcp", "uninstall", "codex")
	wantServers("after uninstalling", other)

	u.run(u.assay, "mcp", "install", "codex", "--project")
	wantServers("in a project that is not trusted", other)
	trust := fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", u.project)
	testkit.Write(t, u.home, ".codex/config.toml", []byte(otherSettings+trust))
	wantServers("in a trusted project", "assay: "+u.assay+" [mcp]", other)
}

func TestGeminiConnectsToTheInstalledServer(t *testing.T) {
	u, gemini := newUserOf(t, "gemini")
	geminiHome := filepath.Join(u.home, "elsewhere")
	u.env = append(u.env, "GEMINI_CLI_HOME="+geminiHome)
	wantStatus := func(status string) {
		t.Helper()
		stdout, stderr := u.run(gemini, "mcp", "list")
		if want := "assay: " + u.assay + " mcp (stdio) - " + status; !strings.Contains(stdout+stderr, want) {
			t.Errorf("%q is not in:\n%s%s", want, stdout, stderr)
		}
	}

	u.run(u.assay, "mcp", "install", "gemini")
	wantStatus("Disabled")
	testkit.Write(t, geminiHome, ".gemini/trustedFolders.json", fmt.Appendf(nil, `{%q: "TRUST_FOLDER"}`, u.project))
	wantStatus("Connected")
}
