package frontmatter

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/internal/format/strictjson"
)

// maxDepth is more nesting than a seal can hold.
const maxDepth = 500

// noAliases is the problem with an alias that is not a whole scalar value. Following such aliases
// could multiply the text without limit.
const noAliases = "an alias or a merge of a list or a mapping, or inside one, cannot be sealed; write the value out"

// JSON returns an entry's value. Scalars other than true, false
// and null become strings of their own spelling. The error is a [*Problem].
func (e Entry) JSON() ([]byte, error) {
	if e.node == nil {
		return strictjson.AppendQuote(nil, []byte(e.Value)), nil // the entry was read by eye
	}
	if e.isAlias && e.node.Kind != yaml.ScalarNode {
		return nil, &Problem{e.Line, noAliases}
	}
	var w jsonWriter
	if problem := w.value(e.node, 1); problem != nil {
		problem.Line += e.linesAbove
		return nil, problem
	}
	return w.out, nil
}

type jsonWriter struct{ out []byte }

func (w *jsonWriter) value(node *yaml.Node, depth int) *Problem {
	isTrueOrFalse := strings.EqualFold(node.Value, "true") || strings.EqualFold(node.Value, "false")
	switch {
	case depth > maxDepth:
		return &Problem{node.Line, fmt.Sprintf("the value is nested more than %d levels deep", maxDepth)}
	case node.Kind == yaml.AliasNode:
		return &Problem{node.Line, noAliases}
	case node.Tag == "!!null":
		w.out = append(w.out, "null"...)
	case node.Tag == "!!bool" && isTrueOrFalse:
		w.out = append(w.out, strings.ToLower(node.Value)...)
	case node.Kind == yaml.ScalarNode:
		w.out = strictjson.AppendQuote(w.out, []byte(node.Value))
	case node.Kind == yaml.MappingNode:
		return w.object(node, depth)
	default:
		return w.array(node, depth)
	}
	return nil
}

func (w *jsonWriter) array(list *yaml.Node, depth int) *Problem {
	w.out = append(w.out, '[')
	for i, item := range list.Content {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if problem := w.value(item, depth+1); problem != nil {
			return problem
		}
	}
	w.out = append(w.out, ']')
	return nil
}

func (w *jsonWriter) object(mapping *yaml.Node, depth int) *Problem {
	w.out = append(w.out, '{')
	seen := map[string]bool{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Tag == "!!merge":
			return &Problem{key.Line, noAliases}
		case key.Kind != yaml.ScalarNode:
			return &Problem{key.Line, "a key must be plain text"}
		case seen[key.Value]:
			return repeatedKey(key.Value, key.Line)
		}
		seen[key.Value] = true
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.out = strictjson.AppendQuote(w.out, []byte(key.Value))
		w.out = append(w.out, ':')
		if problem := w.value(value, depth+1); problem != nil {
			return problem
		}
	}
	w.out = append(w.out, '}')
	return nil
}

func repeatedKey(key string, line int) *Problem {
	return &Problem{line, fmt.Sprintf("the key %.60q is repeated", key)}
}
