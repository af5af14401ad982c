package frontmatter

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/internal/format/strictjson"
)

// decodeJSON is the [decoder] for JSON. YAML's own would refuse some JSON, such as a surrogate pair.
func decodeJSON(text []byte) (*yaml.Node, *Problem) {
	root, err := strictjson.Decode(text, maxDepth)
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		return nil, &Problem{fault.Position().Line, "this is not sound JSON (" + fault.Detail + ")"}
	}
	if root.Kind() != strictjson.Object {
		return nil, &Problem{1, "the frontmatter is " + root.Kind().String() + ", not an object"}
	}
	return nodeOfJSON(root, strictjson.NewLocator(text)), nil
}

func nodeOfJSON(value strictjson.Value, locator *strictjson.Locator) *yaml.Node {
	line := locator.Locate(value.Offset()).Line
	switch value.Kind() {
	case strictjson.Object:
		mapping := newMapping(line)
		for name, member := range value.Members() {
			mapping.Content = append(mapping.Content, nodeOfJSON(name, locator), nodeOfJSON(member, locator))
		}
		return mapping
	case strictjson.Array:
		list := newList(line)
		for _, element := range value.Elements() {
			list.Content = append(list.Content, nodeOfJSON(element, locator))
		}
		return list
	case strictjson.String:
		return newScalar("!!str", value.Text(), line)
	case strictjson.Null:
		return newScalar("!!null", "null", line)
	case strictjson.Bool:
		return newScalar("!!bool", string(value.Raw()), line)
	}
	if value.IsInteger() {
		return newScalar("!!int", string(value.Raw()), line)
	}
	return newScalar("!!float", string(value.Raw()), line)
}

func newMapping(line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: line}
}
func newList(line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: line}
}

func newScalar(tag, text string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text, Line: line}
}
