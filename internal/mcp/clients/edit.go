package clients

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
)

// This file edits the text of a client's settings, and checks each edit.

// settings are the values of a file, or of a table in it. Their shape is the client's own.
type settings = map[string]any

// A member is one setting of assay's entry.
type member struct {
	name string
	// value is JSON. It is a string or an array of strings, and so it is TOML too.
	value []byte
}

// A syntax is one kind of settings file. The text to edit has passed [Client.parse].
type syntax interface {
	parse(text []byte) (settings, error)
	// setMembers adds the entry if it is absent. The entry's other members stay.
	setMembers(text []byte, serversKey string, members []member) ([]byte, error)
	// removeEntry needs the entry to be present.
	removeEntry(text []byte, serversKey string) ([]byte, error)
}

var errCannotEdit = errors.New("its servers are written in a form that assay cannot edit safely")

// A parsedFile is a file's settings, split so that an edit can be checked.
type parsedFile struct {
	// entry is assay's, or nil.
	entry  settings
	others settings
}

// Snippet returns the text of a file that holds only the entry.
func (c Client) Snippet(entry Entry) ([]byte, error) {
	text, _, err := c.withEntry(nil, entry)
	return text, err
}

// withEntry returns text with the entry in it, and the arguments that the entry then has.
func (c Client) withEntry(text []byte, entry Entry) (updated []byte, args []string, err error) {
	before, err := c.parse(text)
	if err != nil {
		return nil, nil, err
	}
	if isRemote(before.entry) {
		return nil, nil, errors.New("its entry for assay is a remote server, which assay mcp uninstall removes")
	}
	entry.Args = mergeArgs(before.entry, entry.Args)
	members := c.membersToSet(before.entry, entry)
	if len(members) == 0 {
		return text, entry.Args, nil
	}
	updated, err = c.syntax.setMembers(text, c.serversKey, members)
	if err != nil {
		return nil, nil, err
	}
	after, err := c.parse(updated)
	if err != nil || !reflect.DeepEqual(before.others, after.others) || len(c.membersToSet(after.entry, entry)) > 0 {
		return nil, nil, errCannotEdit
	}
	return updated, entry.Args, nil
}

// withoutEntry returns text without assay's entry.
func (c Client) withoutEntry(text []byte) ([]byte, error) {
	before, err := c.parse(text)
	if err != nil || before.entry == nil {
		return text, err
	}
	updated, err := c.syntax.removeEntry(text, c.serversKey)
	if err != nil {
		return nil, err
	}
	after, err := c.parse(updated)
	if err != nil || !reflect.DeepEqual(before.others, after.others) || after.entry != nil {
		return nil, errCannotEdit
	}
	return updated, nil
}

func (c Client) parse(text []byte) (parsedFile, error) {
	if !utf8.Valid(text) {
		return parsedFile{}, errors.New("it is not UTF-8")
	}
	all, err := c.syntax.parse(text)
	if err != nil {
		return parsedFile{}, fmt.Errorf("it cannot be parsed (%w)", err)
	}
	servers, isTable := all[c.serversKey].(settings)
	if _, present := all[c.serversKey]; present && !isTable {
		return parsedFile{}, fmt.Errorf("its %s is not a table of servers", c.serversKey)
	}
	entry, isTable := servers[entryName].(settings)
	if _, present := servers[entryName]; present && !isTable {
		return parsedFile{}, fmt.Errorf("its %s.%s is not a server's entry", c.serversKey, entryName)
	}
	delete(servers, entryName)
	if len(servers) == 0 {
		// An edit may add or remove the table, so an empty one must equal an absent one.
		delete(all, c.serversKey)
	}
	return parsedFile{entry: entry, others: all}, nil
}

// isRemote knows each client's name for the address of a remote server.
func isRemote(entry settings) bool {
	return entry["url"] != nil || entry["serverUrl"] != nil || entry["httpUrl"] != nil
}

// membersToSet lists the members in which an existing entry differs from the wanted one.
func (c Client) membersToSet(existing settings, wanted Entry) []member {
	var members []member
	want := func(name string, value []byte) {
		if !bytes.Equal(value, encode(existing[name])) {
			members = append(members, member{name: name, value: value})
		}
	}
	if c.needsType {
		want("type", encode("stdio"))
	}
	want("command", encode(wanted.Command))
	want("args", encode(wanted.Args))
	return members
}

func encode(value any) []byte {
	return bytes.TrimSpace(strictjson.MarshalForTerminal(value, strictjson.Compact))
}

// lineEndOf returns the line end that new lines in a file should have.
func lineEndOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
