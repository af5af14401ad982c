// Package frontmatter reads the YAML, TOML or JSON at the top of a Markdown file, and writes YAML.
// Values stay as they are written: nothing is turned into a number or a date.
//
// All three syntaxes are read into YAML's nodes, so that one page gives the same entries in each.
package frontmatter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxSize bounds what goes to a parser. YAML's needs about 100 times as much memory.
	maxSize = 256 << 10
	// maxExpandedSize bounds the text of all entries together, which aliases can multiply.
	maxExpandedSize = 4 * maxSize
)

// An Entry is one key and its value.
type Entry struct {
	Key string
	// Value is a scalar's text. It is empty for a list or a mapping.
	Value string
	// Written is the rest of the key's line, as a reader sees it. Only YAML's top-level keys have it.
	Written string
	// Line is the key's line in the file.
	Line int

	node    *yaml.Node
	isAlias bool
	// atMargin is true of a YAML key that starts its line.
	atMargin bool
	// linesAbove turns the line of a node into a line of the file.
	linesAbove int
}

// A Problem is the reason why frontmatter is not one mapping with different keys.
type Problem struct {
	Line    int
	Message string
}

func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// Parse returns the top-level entries of YAML whose opening delimiter is line 1. If it is
// not YAML, there are none. A repeated key is a problem too, but keeps its entries.
func Parse(text []byte) ([]Entry, *Problem) { return parseYAML(text, 1) }

func parseYAML(text []byte, linesAbove int) ([]Entry, *Problem) {
	entries, problem := parse(text, linesAbove, decodeYAML)
	lines := bytes.Split(text[:min(len(text), maxSize)], []byte("\n"))
	for i, entry := range entries {
		if at := entry.Line - linesAbove - 1; entry.atMargin && at < len(lines) {
			entries[i].Written = splitLine(lines[at]).Written
		}
	}
	return entries, problem
}

// A decoder returns the mapping that a text holds, or nil if the text is empty or has a problem.
// It counts lines from the start of the text.
type decoder func(text []byte) (*yaml.Node, *Problem)

func parse(text []byte, linesAbove int, decode decoder) ([]Entry, *Problem) {
	var mapping *yaml.Node
	var problem *Problem
	if len(text) > maxSize {
		problem = tooLarge(maxSize)
	} else {
		mapping, problem = decode(text)
	}
	if problem != nil {
		problem.Line += linesAbove
	}
	if mapping == nil {
		return nil, problem
	}
	entries := entriesOf(mapping, linesAbove)
	if problem := checkExpandedSize(entries); problem != nil {
		return nil, problem
	}
	return entries, firstRepeatedKey(entries)
}

func tooLarge(limit int) *Problem {
	return &Problem{1, fmt.Sprintf("the frontmatter is larger than the limit of %d KiB", limit>>10)}
}

// entriesOf returns a mapping's own entries, and then those that it merges with "<<".
func entriesOf(mapping *yaml.Node, linesAbove int) (entries []Entry) {
	visited := map[*yaml.Node]bool{} // a mapping can merge itself
	for queue := []*yaml.Node{mapping}; len(queue) > 0; queue = queue[1:] {
		node := resolve(queue[0])
		if visited[node] {
			continue
		}
		visited[node] = true
		if node.Kind == yaml.SequenceNode {
			queue = append(queue, node.Content...)
			continue
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key, value := node.Content[i], node.Content[i+1]
			if key.Tag == "!!merge" {
				queue = append(queue, value)
			} else {
				entries = append(entries, newEntry(key, value, linesAbove))
			}
		}
	}
	return entries
}

func newEntry(key, value *yaml.Node, linesAbove int) Entry {
	return Entry{
		Key:        resolve(key).Value,
		Value:      resolve(value).Value,
		Line:       key.Line + linesAbove,
		node:       resolve(value),
		isAlias:    value.Kind == yaml.AliasNode,
		atMargin:   key.Column == 1,
		linesAbove: linesAbove,
	}
}

// Text returns the value as one piece of text. A list of one counts as its item, and null as no text.
// It is empty for any other list, and for a mapping.
func (e Entry) Text() string {
	node := e.node
	if node == nil {
		return e.Value // the entry was read by eye
	}
	// Aliases are not followed, since a list can hold itself.
	for node.Kind == yaml.SequenceNode && len(node.Content) == 1 {
		node = node.Content[0]
	}
	if node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return node.Value
}

// IsBlank reports whether the value is null, "" or [], as a template leaves it.
func (e Entry) IsBlank() bool { return e.Text() == "" && (e.node == nil || len(e.node.Content) == 0) }

// Members returns the entries of an entry whose value is a mapping.
func (e Entry) Members() []Entry {
	if e.node == nil || e.node.Kind != yaml.MappingNode {
		return nil
	}
	return entriesOf(e.node, e.linesAbove)
}

// Nested is [Entry.Members], and for a list it returns the members of each mapping in it.
func (e Entry) Nested() []Entry {
	if e.node == nil || e.node.Kind != yaml.SequenceNode {
		return e.Members()
	}
	return entriesOf(e.node, e.linesAbove)
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func checkExpandedSize(entries []Entry) *Problem {
	size := 0
	for _, entry := range entries {
		size += len(entry.Key) + len(entry.Value)
		if size > maxExpandedSize {
			return &Problem{entry.Line, "aliases repeat more than a megabyte of text"}
		}
	}
	return nil
}

func firstRepeatedKey(entries []Entry) *Problem {
	seen := map[string]bool{}
	for _, entry := range entries {
		if seen[entry.Key] {
			return repeatedKey(entry.Key, entry.Line)
		}
		seen[entry.Key] = true
	}
	return nil
}

func decodeYAML(text []byte) (*yaml.Node, *Problem) {
	documents := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	err := documents.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, yamlProblem(err)
	}
	err = documents.Decode(&second)
	if err == nil {
		return nil, &Problem{second.Line, "a second YAML document starts here"}
	}
	if !errors.Is(err, io.EOF) {
		return nil, yamlProblem(err)
	}
	top := first.Content[0]
	if top.Kind != yaml.MappingNode {
		return nil, &Problem{top.Line, `this is not a "key: value" line`}
	}
	return top, nil
}

// yamlProblem takes the line out of the library's message, which is the only place that has it.
func yamlProblem(err error) *Problem {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	place, rest, _ := strings.Cut(message, ": ")
	line, err := strconv.Atoi(strings.TrimPrefix(place, "line "))
	if err != nil {
		return &Problem{1, "this is not YAML (" + message + ")"}
	}
	return &Problem{line, "this is not YAML (" + rest + ")"}
}
