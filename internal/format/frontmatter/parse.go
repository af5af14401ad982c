// Package frontmatter reads and writes the YAML at the top of a Markdown file.
// Values stay as they are written: nothing is turned into a number or a date.
package frontmatter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxSize bounds what goes to the YAML parser, which needs about 100 times as much memory.
const maxSize = 256 << 10

// An Entry is one key and its value.
type Entry struct {
	Key string
	// Value is a scalar's text. It is empty for a list or a mapping.
	Value string
	// Written is the rest of the key's line, as a reader sees it.
	Written string
	// Line counts from the opening delimiter, which is line 1.
	Line    int
	node    *yaml.Node
	isAlias bool
}

// A Problem is the reason why frontmatter is not one YAML mapping with different keys.
type Problem struct {
	Line    int
	Message string
}

func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// Parse returns the top-level entries of the text between the delimiters. If it is
// not YAML, there are none. A repeated key is a problem too, but keeps its entries.
func Parse(text []byte) ([]Entry, *Problem) {
	mapping, problem := decode(text)
	if mapping == nil {
		return nil, problem
	}
	lines := bytes.Split(text, []byte("\n"))
	var entries []Entry
	expanded := 0
	seen, merged := map[string]bool{}, map[*yaml.Node]bool{}
	for queue := []*yaml.Node{mapping}; len(queue) > 0; queue = queue[1:] {
		node := resolve(queue[0])
		if merged[node] {
			continue
		}
		if merged[node] = true; node.Kind == yaml.SequenceNode {
			queue = append(queue, node.Content...)
			continue
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key, value := node.Content[i], resolve(node.Content[i+1])
			if key.Tag == "!!merge" {
				queue = append(queue, value)
				continue
			}
			entry := Entry{Key: resolve(key).Value, Value: value.Value, Line: key.Line + 1, node: value, isAlias: value != node.Content[i+1]}
			if expanded += len(entry.Key) + len(entry.Value); expanded > 4*maxSize {
				return nil, &Problem{entry.Line, "aliases repeat more than a megabyte of text"}
			}
			if key.Line <= len(lines) && key.Column == 1 {
				entry.Written = splitLine(lines[key.Line-1]).Written
			}
			if seen[entry.Key] && problem == nil {
				problem = &Problem{entry.Line, fmt.Sprintf("the key %.60q is repeated", entry.Key)}
			}
			seen[entry.Key] = true
			entries = append(entries, entry)
		}
	}
	return entries, problem
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func decode(text []byte) (*yaml.Node, *Problem) {
	if len(text) > maxSize {
		return nil, &Problem{2, fmt.Sprintf("the frontmatter is larger than the limit of %d KiB", maxSize>>10)}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, describe(err)
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, &Problem{second.Line + 1, "a second YAML document starts here"}
	} else if !errors.Is(err, io.EOF) {
		return nil, describe(err)
	}
	if top := document.Content[0]; top.Kind != yaml.MappingNode {
		return nil, &Problem{top.Line + 1, `this is not a "key: value" line`}
	}
	return document.Content[0], nil
}

func describe(err error) *Problem {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if place, rest, ok := strings.Cut(message, ": "); ok {
		if n, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			message, line = rest, n
		}
	}
	return &Problem{line + 1, "this is not YAML (" + message + ")"}
}

// Visible yields whatever a person or a program could take for a top-level entry:
// those of [Parse], and every other line that looks like one.
func Visible(text []byte) (iter.Seq[Entry], *Problem) {
	parsed, problem := Parse(text)
	return func(yield func(Entry) bool) {
		covered := make(map[int]string, len(parsed))
		for _, entry := range parsed {
			if covered[entry.Line] = entry.Key; !yield(entry) {
				return
			}
		}
		for entry := range apparent(text, parsed != nil) {
			if covered[entry.Line] != entry.Key && !yield(entry) {
				return
			}
		}
	}, problem
}

// apparent reads entries as a person would, without YAML's rules. If the text is sound
// YAML, only lines at the margin count, since any other belongs to another key.
func apparent(text []byte, sound bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		number := 1
		var last Entry // held back, in case its value goes on
		for line := range bytes.Lines(text) {
			number++
			hasKey := bytes.IndexByte(line, ':') >= 0
			if !sound && !hasKey && last.Line == number-1 && (line[0] == ' ' || line[0] == '\t') {
				last.Value = strings.TrimSpace(strings.Trim(last.Value, "|>-") + " " + strings.TrimSpace(string(line)))
			}
			if !hasKey || sound && strings.IndexByte(" \t-{", line[0]) >= 0 {
				continue
			}
			separators := "\r"
			if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
				separators = "\r{,}"
			}
			for part := range bytes.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				if last.Line > 0 && !yield(last) {
					return
				}
				if last = (Entry{}); bytes.IndexByte(part, ':') >= 0 && part[0] != '#' {
					last = splitLine(part)
					last.Line = number
				}
			}
		}
		if last.Line > 0 {
			yield(last)
		}
	}
}

func splitLine(line []byte) Entry {
	key, written, _ := strings.Cut(string(line), ":")
	entry := Entry{Key: strings.Trim(key, " \t\r\"'-"), Written: strings.TrimSpace(written)}
	value, _, _ := strings.Cut(entry.Written, " #")
	entry.Value = strings.Trim(value, " \"'")
	return entry
}
