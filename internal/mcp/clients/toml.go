package clients

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parseTOML(text []byte) (settings, error) {
	all := settings{}
	err := toml.Unmarshal(text, &all)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return all, err
}

// A statement is a header, a key with its value, or a line with neither.
type statement struct {
	text     string
	isHeader bool
	keys     []string // the dotted name of a header, or the first key of a value
}

// endsValue reports whether a value of several lines could end on this one.
func endsValue(line []byte) bool {
	return bytes.ContainsAny(line, "]}") || bytes.Contains(line, []byte(`"""`)) || bytes.Contains(line, []byte("'''"))
}

// statements splits valid TOML. A value can span lines, so lines are gathered until they parse.
func statements(text []byte) (list []statement) {
	var pending []byte
	for line := range bytes.Lines(text) {
		continues := len(pending) > 0
		if pending = append(pending, line...); continues && !endsValue(line) {
			continue
		}
		parsed, err := parseTOML(pending)
		if err != nil {
			continue
		}
		s := statement{text: string(pending), isHeader: bytes.HasPrefix(bytes.TrimSpace(pending), []byte("["))}
		for len(parsed) == 1 {
			for key, value := range parsed {
				s.keys = append(s.keys, key)
				parsed, _ = value.(settings)
			}
		}
		list, pending = append(list, s), nil
	}
	return list
}

func editTOML(text []byte, servers string, members []member) ([]byte, error) {
	end, table := lineEnd(text), []string{servers, serverKey}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(end))
	}
	list := statements(text)
	if members == nil {
		return joinStatements(withoutTable(list, table)), nil
	}
	header := slices.IndexFunc(list, func(s statement) bool { return s.isHeader && slices.Equal(s.keys, table) })
	if header < 0 {
		if len(list) > 0 {
			list = append(list, statement{text: end})
		}
		header, list = len(list), append(list, statement{text: "[" + strings.Join(table, ".") + "]" + end, isHeader: true})
	}
	for _, m := range slices.Backward(members) {
		line := statement{text: fmt.Sprintf("%s = %s%s", m.name, m.value, end), keys: []string{m.name}}
		body := list[header+1:]
		if at := slices.IndexFunc(body, func(s statement) bool { return s.isHeader || slices.Equal(s.keys, line.keys) }); at >= 0 && !body[at].isHeader {
			line.text = strings.TrimSuffix(line.text, end) + trailingComment(body[at].text) + end
			body[at] = line
		} else {
			list = slices.Insert(list, header+1, line)
		}
	}
	return joinStatements(list), nil
}

// trailingComment returns the comment after a value: the first # at which the statement can end.
func trailingComment(text string) string {
	for at, c := range text {
		if c == '#' {
			if _, err := parseTOML([]byte(text[:at])); err == nil {
				return " " + strings.TrimSpace(text[at:])
			}
		}
	}
	return ""
}

// withoutTable drops a table and those inside it. Comment lines stay, since they may be about the next.
func withoutTable(list []statement, table []string) (kept []statement) {
	inside := false
	for _, s := range list {
		if s.isHeader {
			inside = len(s.keys) >= len(table) && slices.Equal(s.keys[:len(table)], table)
			if last := len(kept) - 1; inside && last >= 0 && strings.TrimSpace(kept[last].text) == "" {
				kept = kept[:last]
			}
		}
		if !inside || s.keys == nil {
			kept = append(kept, s)
		}
	}
	return kept
}

func joinStatements(list []statement) (text []byte) {
	for _, s := range list {
		text = append(text, s.text...)
	}
	return text
}
