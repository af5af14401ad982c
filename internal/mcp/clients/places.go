package clients

import (
	"cmp"
	"fmt"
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (f folders) gemini() string { return filepath.Join(f.home, ".gemini/settings.json") }

func (f folders) claudeDesktop() string {
	// The Windows Store build ignores the documented place.
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if packages, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*")); packages != nil {
			return filepath.Join(packages[0], "LocalCache/Roaming/Claude/claude_desktop_config.json")
		}
	}
	return filepath.Join(f.config, "Claude/claude_desktop_config.json")
}

func (f folders) cline() string {
	extension := filepath.Join(f.config, "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")
	commandLine := filepath.Join(f.home, ".cline/data/settings/cline_mcp_settings.json")
	if exists(commandLine) && !exists(extension) {
		return commandLine
	}
	return extension
}
