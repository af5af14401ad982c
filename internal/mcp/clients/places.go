package clients

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// This file knows where each client keeps its settings.

// UserFile returns the path of the settings that the client reads for this user.
func (c Client) UserFile() (string, error) {
	f, err := userFolders()
	if err != nil {
		return "", err
	}
	return c.userFile(f), nil
}

// OtherUserFiles returns the files that exist besides [Client.UserFile], and that another
// version or build of the client reads in its place.
func (c Client) OtherUserFiles() []string {
	f, err := userFolders()
	if err != nil || c.everyUserFile == nil {
		return nil
	}
	var others []string
	for _, path := range c.everyUserFile(f) {
		if _, err := os.Stat(path); err == nil && path != c.userFile(f) {
			others = append(others, path)
		}
	}
	return others
}

// ProjectFile returns the path of the client's settings for the project in the working directory.
func (c Client) ProjectFile() (string, error) {
	if c.projectFile == "" {
		return "", fmt.Errorf("%s has no settings for a project", c.Title)
	}
	return filepath.Abs(c.projectFile)
}

// folders are the user's home, and the system's usual place for settings.
type folders struct {
	home   string
	config string
}

func userFolders() (folders, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return folders{}, err
	}
	config, err := os.UserConfigDir()
	return folders{home: home, config: config}, err
}

func (f folders) claudeCode() string {
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), f.home), ".claude.json")
}

func (f folders) cursor() string { return filepath.Join(f.home, ".cursor/mcp.json") }

func (f folders) vsCode() string { return filepath.Join(f.config, "Code/User/mcp.json") }

func (f folders) windsurf() string { return filepath.Join(f.home, ".codeium/windsurf/mcp_config.json") }

func (f folders) codex() string {
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(f.home, ".codex")), "config.toml")
}

func (f folders) gemini() string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), f.home), ".gemini/settings.json")
}

// claudeDesktop returns the file that the Windows Store build reads: its private one if that
// exists, and otherwise the usual one. Creating a private file would hide the user's other servers.
func (f folders) claudeDesktop() string { return f.everyClaudeDesktopFile()[0] }

// everyClaudeDesktopFile lists the private files that exist, and then the usual one.
func (f folders) everyClaudeDesktopFile() []string {
	const name = "Claude/claude_desktop_config.json"
	var files []string
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		// The folder stays out of the pattern, because a user's name may have brackets in it.
		private, _ := fs.Glob(os.DirFS(local), "Packages/Claude_*/LocalCache/Roaming/"+name)
		for _, path := range private {
			files = append(files, filepath.Join(local, path))
		}
	}
	return append(files, filepath.Join(f.config, name))
}

const clineSettings = "settings/cline_mcp_settings.json"

// cline returns the file of Cline 4. Each of its variables overrides the one before.
func (f folders) cline() string {
	folder := cmp.Or(os.Getenv("CLINE_DIR"), filepath.Join(f.home, ".cline"))
	data := cmp.Or(os.Getenv("CLINE_DATA_DIR"), filepath.Join(folder, "data"))
	return cmp.Or(os.Getenv("CLINE_MCP_SETTINGS_PATH"), filepath.Join(data, clineSettings))
}

// everyClineFile adds the file of the VS Code extension before Cline 4.
func (f folders) everyClineFile() []string {
	return []string{f.cline(), filepath.Join(f.config, "Code/User/globalStorage/saoudrizwan.claude-dev", clineSettings)}
}
