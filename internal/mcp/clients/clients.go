package clients

import (
	"fmt"
	"strings"
)

// A Client is a program that can start an MCP server.
type Client struct {
	// Name is for the command line, and Title is for messages.
	Name  string
	Title string
	// NeedsTrustedFolder means that the client ignores servers in a folder that the user has not trusted.
	NeedsTrustedFolder bool

	syntax syntax
	// serversKey is the top-level key under which the client lists its servers.
	serversKey string
	// needsType means that its entries say "type": "stdio".
	needsType bool
	// userFile returns the path of the settings that the client reads for this user.
	userFile func(folders) string
	// everyUserFile, if set, also lists the files that other versions or builds of the client read.
	everyUserFile func(folders) []string
	// projectFile is relative to a project's folder. It is empty if the client has no such file.
	projectFile string
}

// all returns every supported client.
func all() []Client {
	return []Client{
		{
			Name: "claude-desktop", Title: "Claude Desktop",
			syntax: jsonSyntax{}, serversKey: "mcpServers",
			userFile: folders.claudeDesktop, everyUserFile: folders.everyClaudeDesktopFile,
		},
		{
			Name: "claude-code", Title: "Claude Code",
			syntax: jsonSyntax{}, serversKey: "mcpServers", needsType: true,
			userFile: folders.claudeCode, projectFile: ".mcp.json",
		},
		{
			Name: "cursor", Title: "Cursor",
			syntax: jsonSyntax{}, serversKey: "mcpServers",
			userFile: folders.cursor, projectFile: ".cursor/mcp.json",
		},
		{
			Name: "vscode", Title: "VS Code",
			syntax: jsonSyntax{}, serversKey: "servers", needsType: true,
			userFile: folders.vsCode, projectFile: ".vscode/mcp.json",
		},
		{
			Name: "windsurf", Title: "Windsurf",
			syntax: jsonSyntax{}, serversKey: "mcpServers",
			userFile: folders.windsurf,
		},
		{
			Name: "cline", Title: "Cline",
			syntax: jsonSyntax{}, serversKey: "mcpServers",
			userFile: folders.cline, everyUserFile: folders.everyClineFile,
		},
		{
			Name: "codex", Title: "Codex", NeedsTrustedFolder: true,
			syntax: tomlSyntax{}, serversKey: "mcp_servers",
			userFile: folders.codex, projectFile: ".codex/config.toml",
		},
		{
			Name: "gemini", Title: "Gemini CLI", NeedsTrustedFolder: true,
			syntax: jsonSyntax{}, serversKey: "mcpServers",
			userFile: folders.gemini, projectFile: ".gemini/settings.json",
		},
	}
}

// Names returns the name of each client.
func Names() []string {
	var names []string
	for _, c := range all() {
		names = append(names, c.Name)
	}
	return names
}

// Named finds a client by its name or title. It ignores case, spaces, hyphens and underscores.
func Named(name string) (Client, error) {
	withoutSeparators := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	matches := func(known string) bool { return strings.EqualFold(withoutSeparators(name), withoutSeparators(known)) }
	for _, c := range all() {
		if matches(c.Name) || matches(c.Title) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("%q is not one of %s", name, strings.Join(Names(), ", "))
}
