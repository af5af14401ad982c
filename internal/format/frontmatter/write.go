package frontmatter

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

func needsEscape(r rune) bool {
	return r != '\t' && printable.Unsafe(r) || r == '\uFEFF' || r == '\uFFFE' || r == '\uFFFF'
}

// Quote writes text as a double-quoted YAML scalar on one line.
func Quote(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case !needsEscape(r):
			out = append(out, string(r)...)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = fmt.Appendf(out, `\U%08X`, r)
		}
	}
	return string(append(out, '"'))
}

// Scalar writes text bare if YAML reads that back as the same string, and quoted otherwise.
func Scalar(text string) string {
	entries, problem := Parse([]byte("key: " + text + "\n"))
	readsBack := problem == nil && len(entries) == 1 && entries[0].Value == text && entries[0].node.Tag == "!!str"
	// YAML 1.1, which many readers still follow, has more booleans and base-60 numbers.
	otherIn11 := slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "="}, strings.ToLower(text)) ||
		strings.Trim(strings.NewReplacer("0x", "", "0b", "").Replace(text), "0123456789:._+-") == ""
	if !readsBack || otherIn11 || strings.ContainsFunc(text, needsEscape) || strings.Contains(text, "\t") {
		return Quote(text)
	}
	return text
}

// JSON returns the value of an entry from [Parse]. Scalars other than true, false
// and null become strings of their own spelling.
func (e Entry) JSON() ([]byte, error) {
	if e.isAlias && e.node.Kind != yaml.ScalarNode {
		return nil, &Problem{e.Line, noAliases}
	}
	return appendJSON(nil, e.node)
}

const noAliases = "an alias or a merge of a list or a mapping, or inside one, cannot be sealed; write the value out"

func appendJSON(out []byte, node *yaml.Node) (_ []byte, err error) {
	switch {
	case node.Kind == yaml.AliasNode:
		return nil, &Problem{node.Line + 1, noAliases}
	case node.Tag == "!!null":
		return append(out, "null"...), nil
	case node.Tag == "!!bool" && (strings.EqualFold(node.Value, "true") || strings.EqualFold(node.Value, "false")):
		return append(out, strings.ToLower(node.Value)...), nil
	case node.Kind == yaml.ScalarNode:
		return strictjson.AppendQuote(out, []byte(node.Value)), nil
	}
	isMapping, brackets := node.Kind == yaml.MappingNode, "[]"
	if isMapping {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range node.Content {
		isKey := isMapping && i%2 == 0
		if i > 0 && (isKey || !isMapping) {
			out = append(out, ',')
		}
		if child.Tag == "!!merge" && isKey {
			return nil, &Problem{child.Line + 1, noAliases}
		} else if isKey && child.Kind == yaml.ScalarNode {
			out = append(strictjson.AppendQuote(out, []byte(child.Value)), ':')
		} else if isKey {
			return nil, &Problem{child.Line + 1, "a key must be plain text"}
		} else if out, err = appendJSON(out, child); err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}
