package clients

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

const (
	// Subcommand is the first of an entry's arguments.
	Subcommand = "mcp"
	// entryName is the server's name in a client. It is short because some clients limit
	// the length of a server's name and a tool's name together.
	entryName = "assay"
)

// An Entry tells a client how to start the server.
type Entry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// CursorLink returns the link that offers the entry to Cursor.
func (e Entry) CursorLink() string {
	config := base64.StdEncoding.EncodeToString(encode(e))
	return "cursor://anysphere.cursor-deeplink/mcp/install?name=" + entryName + "&config=" + url.QueryEscape(config)
}

// mergeArgs adds to args each flag of an existing entry that args does not set.
// Dropping a flag such as --root or --read-only would let the server do more than the user allowed.
func mergeArgs(existing settings, args []string) []string {
	merged := []string{Subcommand}
	keepsFlag := false
	for _, arg := range flagsOf(existing) {
		if strings.HasPrefix(arg, "--") {
			name, _, _ := strings.Cut(arg, "=")
			keepsFlag = !slices.Contains(args, name)
		}
		// Any other argument is the value of the flag before it.
		if keepsFlag {
			merged = append(merged, arg)
		}
	}
	return append(merged, args[1:]...)
}

// flagsOf returns an existing entry's arguments after the subcommand. Any that come
// before it belong to a wrapper, such as a container's runner.
func flagsOf(existing settings) []string {
	all, _ := existing["args"].([]any)
	subcommand := slices.Index(all, any(Subcommand))
	if subcommand < 0 {
		return nil
	}
	var flags []string
	for _, value := range all[subcommand+1:] {
		if text, isText := value.(string); isText {
			flags = append(flags, text)
		}
	}
	return flags
}
