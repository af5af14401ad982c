// Package clients adds assay to an MCP client's settings, and takes it out again.
//
// It edits the text, so that comments and layout stay. It then parses the result,
// and writes nothing unless every other setting is as it was.
package clients

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/safefile"
)

const (
	// Subcommand is the first of an entry's arguments.
	Subcommand = "mcp"
	// serverKey is short because some clients limit the length of a server's and a tool's names together.
	serverKey       = "assay"
	maxSettingsSize = 64 << 20
)

// An Entry tells a client how to start the server.
type Entry struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// CursorLink returns the link that offers the entry to Cursor.
func (e Entry) CursorLink() string {
	config := base64.StdEncoding.EncodeToString(bytes.TrimSpace(strictjson.Marshal(e, strictjson.Compact)))
	return "cursor://anysphere.cursor-deeplink/mcp/install?name=" + serverKey + "&config=" + url.QueryEscape(config)
}

// settings are a whole file's values. Their shape is the client's, and unknown to us.
type settings = map[string]any

// A member is one setting of our entry, with its value in JSON. The strings and arrays that we write are TOML too.
type member struct {
	name  string
	value []byte
}

// A syntax edits one kind of settings file. With no members, edit removes the entry.
type syntax struct {
	parse func(text []byte) (settings, error)
	edit  func(text []byte, servers string, members []member) ([]byte, error)
}

func (c Client) syntax() syntax {
	if c.isTOML {
		return syntax{parseTOML, editTOML}
	}
	return syntax{parseJSON, editJSON}
}

// Snippet returns settings that hold only the entry.
func (c Client) Snippet(entry Entry) ([]byte, error) { return c.rewrite(nil, &entry) }

// A Change is what [Client.Apply] did.
type Change struct {
	Changed bool
	// Backup holds the file as it was, if there was one.
	Backup string
	// Args are those of the entry as it now stands.
	Args []string
}

// Apply puts the entry in the settings at path, or removes ours if entry is nil.
func (c Client) Apply(path string, entry *Entry) (Change, error) {
	// Settings are often a link into a repository of dotfiles.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return Change{}, fmt.Errorf("%s is a link to %s, which does not exist; create that file, or remove the link", path, target)
	}
	old, err := safefile.Read(path, maxSettingsSize)
	exists := !errors.Is(err, fs.ErrNotExist)
	if err != nil && exists {
		return Change{}, err
	}
	updated, err := c.rewrite(bytes.TrimPrefix(old, []byte("\uFEFF")), entry)
	if err != nil {
		return Change{}, fmt.Errorf("%s was left alone: %w. Correct it, or edit it by hand: --print shows the entry", path, err)
	}
	if bytes.Equal(updated, old) || entry == nil && bytes.Equal(updated, bytes.TrimPrefix(old, []byte("\uFEFF"))) {
		return Change{}, nil
	}
	change := Change{Changed: true, Args: c.argsIn(updated)}
	if exists {
		if change.Backup, err = backUp(path, old); err != nil {
			return Change{}, err
		}
	}
	return change, safefile.Write(path, updated, safefile.WriteOptions{Overwrite: exists})
}

// argsIn reads our entry's arguments from settings that rewrite has checked.
func (c Client) argsIn(text []byte) []string {
	all, _ := c.syntax().parse(text)
	if ours, _ := takeEntry(all, c.servers); ours != nil {
		return mergedArgs(ours, []string{Subcommand})
	}
	return nil
}

// backUp never replaces an earlier backup. Settings can hold secrets, so only the user may read it.
func backUp(path string, content []byte) (string, error) {
	for n, name := 2, path+".bak"; ; n, name = n+1, fmt.Sprint(path, ".", n, ".bak") {
		if err := safefile.Write(name, content, safefile.WriteOptions{Private: true}); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

func (c Client) rewrite(text []byte, entry *Entry) ([]byte, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8")
	}
	syntax := c.syntax()
	before, err := syntax.parse(text)
	if err != nil {
		return nil, fmt.Errorf("it cannot be parsed (%w)", err)
	}
	ours, err := takeEntry(before, c.servers)
	if err != nil {
		return nil, err
	}
	if entry != nil && (ours["url"] != nil || ours["serverUrl"] != nil || ours["httpUrl"] != nil) {
		return nil, errors.New("its entry for assay is a remote server, which assay mcp uninstall removes")
	}
	members := c.missingMembers(ours, entry)
	if entry == nil && ours == nil || entry != nil && members == nil {
		return text, nil
	}
	updated, err := syntax.edit(text, c.servers, members)
	if err != nil {
		return nil, err
	}

	after, err := syntax.parse(updated)
	if err == nil {
		ours, err = takeEntry(after, c.servers)
	}
	if err != nil || !reflect.DeepEqual(before, after) || (ours == nil) != (entry == nil) || c.missingMembers(ours, entry) != nil {
		return nil, errors.New("its servers are written in a form that assay cannot edit safely")
	}
	return updated, nil
}

// takeEntry removes our entry from all and returns it, so that the rest can be compared.
func takeEntry(all settings, key string) (settings, error) {
	servers, isTable := all[key].(settings)
	ours, isEntry := servers[serverKey].(settings)
	if _, present := all[key]; present && !isTable {
		return nil, fmt.Errorf("its %s is not a table of servers", key)
	}
	if _, present := servers[serverKey]; present && !isEntry {
		return nil, fmt.Errorf("its %s.%s is not a server's entry", key, serverKey)
	}
	if delete(servers, serverKey); len(servers) == 0 {
		delete(all, key)
	}
	return ours, nil
}

// missingMembers lists what must be set for ours to be the entry. All else in it stays.
func (c Client) missingMembers(ours settings, entry *Entry) (members []member) {
	if entry == nil {
		return nil
	}
	want := func(name string, value any) {
		if text := encode(value); !bytes.Equal(text, encode(ours[name])) {
			members = append(members, member{name, text})
		}
	}
	if c.statesType {
		want("type", "stdio")
	}
	want("command", entry.Command)
	want("args", mergedArgs(ours, entry.Args))
	return members
}

func encode(value any) []byte {
	return bytes.TrimSpace(strictjson.MarshalForTerminal(value, strictjson.Compact))
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
