package clients

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits whole lines, because go-toml cannot write a file back with its comments.
// It knows the entry only as a table with a header, such as [mcp_servers.assay].
type tomlSyntax struct{}

func (tomlSyntax) parse(text []byte) (settings, error) {
	all := settings{}
	err := toml.Unmarshal(text, &all)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return all, err
}

func (tomlSyntax) setMembers(text []byte, serversKey string, members []member) ([]byte, error) {
	statements, err := splitStatements(text)
	if err != nil {
		return nil, err
	}
	lineEnd := lineEndOf(text)
	table := []string{serversKey, entryName}
	header := slices.IndexFunc(statements, func(s statement) bool { return s.isHeader && slices.Equal(s.key, table) })
	if header < 0 {
		if len(statements) > 0 {
			statements = append(statements, statement{text: lineEnd})
		}
		header = len(statements)
		statements = append(statements, statement{text: "[" + strings.Join(table, ".") + "]" + lineEnd, isHeader: true})
	}

	// A new key goes right below the header, so going backwards keeps the members in order.
	for _, m := range slices.Backward(members) {
		line := fmt.Sprintf("%s = %s", m.name, m.value)
		existing := findKey(statements[header+1:], m.name)
		if existing == nil {
			statements = slices.Insert(statements, header+1, statement{text: line + lineEnd})
			continue
		}
		if existing.comment != "" {
			line += " " + existing.comment
		}
		existing.text = line + lineEnd
	}
	return joinStatements(statements), nil
}

// findKey looks no further than the next header. It returns nil if the key is not there.
func findKey(statements []statement, key string) *statement {
	for i, s := range statements {
		if s.isHeader {
			break
		}
		if slices.Equal(s.key, []string{key}) {
			return &statements[i]
		}
	}
	return nil
}

// removeEntry drops the entry's table and those inside it. Lines of comment stay, because
// they may be about the next table.
func (tomlSyntax) removeEntry(text []byte, serversKey string) ([]byte, error) {
	statements, err := splitStatements(text)
	if err != nil {
		return nil, err
	}
	var kept []statement
	inEntry := false
	for _, s := range statements {
		if s.isHeader {
			inEntry = len(s.key) >= 2 && s.key[0] == serversKey && s.key[1] == entryName
		}
		switch {
		case !inEntry || s.key == nil:
			kept = append(kept, s)
		case s.isHeader && len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1].text) == "":
			kept = kept[:len(kept)-1] // the blank line above the header goes with it
		}
	}
	return joinStatements(kept), nil
}

// A statement is a table's header, a key with its value, or a line with neither.
type statement struct {
	// text is one or more whole lines.
	text     string
	isHeader bool
	// key holds the parts of a dotted name. It is nil for a blank line or a line of comment.
	key []string
	// comment is the one after a value.
	comment string
}

// splitStatements cuts a file into statements. It ends the last line if the file does not.
func splitStatements(text []byte) ([]statement, error) {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(lineEndOf(text)))
	}
	var statements []statement
	addOtherLines := func(lines []byte) {
		for line := range bytes.Lines(lines) {
			statements = append(statements, statement{text: string(line)})
		}
	}
	var parser unstable.Parser
	parser.Reset(text)
	done := 0
	for parser.NextExpression() {
		next, start := statementOf(text, parser.Expression())
		addOtherLines(text[done:start])
		statements = append(statements, next)
		done = start + len(next.text)
	}
	addOtherLines(text[done:])
	return statements, parser.Error()
}

// statementOf widens an expression to whole lines, and also returns the offset of the first.
func statementOf(text []byte, expression *unstable.Node) (statement, int) {
	s := statement{isHeader: expression.Kind != unstable.KeyValue}
	span := expression.Raw
	for parts := expression.Key(); parts.Next(); {
		s.key = append(s.key, string(parts.Node().Data))
		if s.isHeader {
			span = parts.Node().Raw // a header is one line, so any part of its name places it
		}
	}
	spanEnd := int(span.Offset + span.Length)
	start := bytes.LastIndexByte(text[:span.Offset], '\n') + 1
	end := spanEnd + bytes.IndexByte(text[spanEnd:], '\n') + 1
	s.text = string(text[start:end])
	if !s.isHeader {
		s.comment = string(bytes.TrimSpace(text[spanEnd:end]))
	}
	return s, start
}

func joinStatements(statements []statement) []byte {
	var text []byte
	for _, s := range statements {
		text = append(text, s.text...)
	}
	return text
}
