package clients

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// newHome points every variable that decides a place at an empty home, or clears it.
func newHome(t *testing.T) string {
	home := filepath.Join(t.TempDir(), "Ann [work]")
	for name, value := range map[string]string{
		"HOME":                    home,
		"USERPROFILE":             home,
		"APPDATA":                 filepath.Join(home, "Roaming"),
		"LOCALAPPDATA":            filepath.Join(home, "Local"),
		"XDG_CONFIG_HOME":         "",
		"CLINE_DIR":               "",
		"CLINE_DATA_DIR":          "",
		"CLINE_MCP_SETTINGS_PATH": "",
		"GEMINI_CLI_HOME":         "",
	} {
		t.Setenv(name, value)
	}
	return home
}

func userFile(t *testing.T, client string) string {
	t.Helper()
	path, err := named(t, client).UserFile()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVariablesMoveTheSettings(t *testing.T) {
	home := newHome(t)
	if got := userFile(t, "cline"); got != filepath.Join(home, ".cline/data/settings/cline_mcp_settings.json") {
		t.Errorf("without variables: got %s", got)
	}
	// Each variable stays set, so a later one must win over those before it.
	for _, test := range []struct{ client, variable, value, want string }{
		{"cline", "CLINE_DIR", "a", "a/data/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_DATA_DIR", "b", "b/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_MCP_SETTINGS_PATH", "c.json", "c.json"},
		{"gemini", "GEMINI_CLI_HOME", "d", "d/.gemini/settings.json"},
		{"codex", "CODEX_HOME", "e", "e/config.toml"},
		{"claude-code", "CLAUDE_CONFIG_DIR", "f", "f/.claude.json"},
	} {
		t.Setenv(test.variable, filepath.Join(home, test.value))
		if got := userFile(t, test.client); got != filepath.Join(home, test.want) {
			t.Errorf("with %s: got %s", test.variable, got)
		}
	}
}

func TestClaudeDesktopsPrivateFileIsUsedOnlyIfItExists(t *testing.T) {
	home := newHome(t)
	usual := userFile(t, "claude-desktop")
	testkit.Write(t, home, "Local/Packages/Claude_abc/LocalCache/Roaming/Claude/log.txt", nil)
	if got := userFile(t, "claude-desktop"); got != usual {
		t.Errorf("the Store build has no settings of its own, but got %s", got)
	}

	testkit.Write(t, filepath.Dir(usual), filepath.Base(usual), nil)
	private := testkit.Write(t, home, "Local/Packages/Claude_xyz/LocalCache/Roaming/Claude/"+filepath.Base(usual), nil)
	if got := userFile(t, "claude-desktop"); got != private {
		t.Errorf("the Store build has settings of its own, but got %s", got)
	}
	if others := named(t, "claude-desktop").OtherUserFiles(); !slices.Equal(others, []string{usual}) {
		t.Errorf("the other files are %v", others)
	}
}
