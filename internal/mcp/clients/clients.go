package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Client is a program that can start an MCP server.
type Client struct {
	Name, Title string
	// servers is the top-level key under which it lists them.
	servers     string
	isTOML      bool
	statesType  bool // its entries say "type": "stdio"
	projectFile string
	// userFiles lists the places of its own settings. The first that exists is used, or else the last.
	userFiles func(home, config string) []string
}

func inHome(path string) func(home, config string) []string {
	return func(home, _ string) []string { return []string{filepath.Join(home, path)} }
}

// clients returns every supported client.
func clients() []Client {
	const usual = "mcpServers"
	return []Client{
		{Name: "claude-desktop", Title: "Claude Desktop", servers: usual, userFiles: func(_, config string) []string {
			// The Windows Store build ignores the documented place.
			if local := os.Getenv("LOCALAPPDATA"); local != "" {
				if packages, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*")); packages != nil {
					return []string{filepath.Join(packages[0], "LocalCache", "Roaming", "Claude", "claude_desktop_config.json")}
				}
			}
			return []string{filepath.Join(config, "Claude", "claude_desktop_config.json")}
		}},
		{Name: "claude-code", Title: "Claude Code", servers: usual, statesType: true, projectFile: ".mcp.json", userFiles: func(home, _ string) []string {
			return []string{filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")}
		}},
		{Name: "cursor", Title: "Cursor", servers: usual, projectFile: ".cursor/mcp.json", userFiles: inHome(".cursor/mcp.json")},
		{Name: "vscode", Title: "VS Code", servers: "servers", statesType: true, projectFile: ".vscode/mcp.json", userFiles: func(_, config string) []string {
			return []string{filepath.Join(config, "Code", "User", "mcp.json")}
		}},
		{Name: "windsurf", Title: "Windsurf", servers: usual, userFiles: inHome(".codeium/windsurf/mcp_config.json")},
		{Name: "cline", Title: "Cline", servers: usual, userFiles: func(home, config string) []string {
			extension := filepath.Join(config, "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")
			return []string{extension, filepath.Join(home, ".cline/data/settings/cline_mcp_settings.json"), extension}
		}},
		{Name: "codex", Title: "Codex", servers: "mcp_servers", isTOML: true, projectFile: ".codex/config.toml", userFiles: func(home, _ string) []string {
			return []string{filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")}
		}},
		{Name: "gemini", Title: "Gemini CLI", servers: usual, projectFile: ".gemini/settings.json", userFiles: inHome(".gemini/settings.json")},
	}
}

// Names returns the name of each client.
func Names() (names []string) {
	for _, c := range clients() {
		names = append(names, c.Name)
	}
	return names
}

// Named finds a client by its name or title, however that is spaced.
func Named(name string) (Client, error) {
	squeeze := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	for _, c := range clients() {
		if strings.EqualFold(squeeze(name), squeeze(c.Name)) || strings.EqualFold(squeeze(name), squeeze(c.Title)) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("%q is not one of %s", name, strings.Join(Names(), ", "))
}

// File returns the path of the client's settings for this user, or for the project in the working directory.
func (c Client) File(project bool) (string, error) {
	if project && c.projectFile == "" {
		return "", fmt.Errorf("%s has no settings for a project", c.Title)
	} else if project {
		return filepath.Abs(c.projectFile)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	files := c.userFiles(home, config)
	if at := slices.IndexFunc(files, func(path string) bool { _, err := os.Stat(path); return err == nil }); at >= 0 {
		return files[at], nil
	}
	return files[len(files)-1], nil
}
