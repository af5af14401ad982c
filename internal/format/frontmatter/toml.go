package frontmatter

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/internal/format/strictjson"
)

// maxTOMLSize is low because the library compares each key with all those before it.
const maxTOMLSize = 32 << 10

// decodeTOML is the [decoder] for TOML. The library's decoder checks the text, but its result has lost
// the order, the lines and the spelling of numbers. So the nodes are built from the library's syntax tree.
func decodeTOML(text []byte) (*yaml.Node, *Problem) {
	if len(text) > maxTOMLSize {
		return nil, tooLarge(maxTOMLSize)
	}
	var checked map[string]any
	if err := toml.Unmarshal(text, &checked); err != nil {
		return nil, tomlProblem(err)
	}
	b := tomlBuilder{locator: strictjson.NewLocator(text), members: map[tomlMember]*yaml.Node{}}
	root := newMapping(1)
	table := root // the table of the last header, which the next keys belong to
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			b.addKeyValue(table, expression)
		case unstable.Table:
			table = b.openTable(root, expression)
		case unstable.ArrayTable:
			table = b.appendTable(root, expression)
		}
	}
	return root, nil
}

func tomlProblem(err error) *Problem {
	line := 1
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	return &Problem{line, "this is not TOML (" + strings.TrimPrefix(err.Error(), "toml: ") + ")"}
}

// A tomlBuilder builds nodes from TOML that is known to be valid.
type tomlBuilder struct {
	locator *strictjson.Locator
	// line is that of the last key read.
	line    int
	members map[tomlMember]*yaml.Node
}

// A tomlMember is a name inside a table.
type tomlMember struct {
	table *yaml.Node
	name  string
}

func (b *tomlBuilder) addKeyValue(table *yaml.Node, keyValue *unstable.Node) {
	table, name := b.follow(table, keyValue.Key())
	key := newScalar("!!str", name, b.line)
	table.Content = append(table.Content, key, b.value(keyValue.Value()))
}

// openTable returns the table that a [header] names.
func (b *tomlBuilder) openTable(root *yaml.Node, header *unstable.Node) *yaml.Node {
	parent, name := b.follow(root, header.Key())
	return b.container(parent, name, newMapping)
}

// appendTable adds a table to the array that a [[header]] names, and returns that table.
func (b *tomlBuilder) appendTable(root *yaml.Node, header *unstable.Node) *yaml.Node {
	parent, name := b.follow(root, header.Key())
	list := b.container(parent, name, newList)
	table := newMapping(b.line)
	list.Content = append(list.Content, table)
	return table
}

// follow goes down a dotted key. It returns the last part, and the table that holds it.
func (b *tomlBuilder) follow(table *yaml.Node, parts unstable.Iterator) (_ *yaml.Node, name string) {
	for parts.Next() {
		name = string(parts.Node().Data)
		b.line = b.locator.Locate(int(parts.Node().Raw.Offset)).Line
		if parts.IsLast() {
			break
		}
		table = b.container(table, name, newMapping)
		if table.Kind == yaml.SequenceNode {
			table = table.Content[len(table.Content)-1] // the name of an array of tables stands for its latest
		}
	}
	return table, name
}

// container returns the table or the array of tables with a name, and creates it on first use.
func (b *tomlBuilder) container(table *yaml.Node, name string, create func(line int) *yaml.Node) *yaml.Node {
	member := tomlMember{table, name}
	if b.members[member] == nil {
		b.members[member] = create(b.line)
		table.Content = append(table.Content, newScalar("!!str", name, b.line), b.members[member])
	}
	return b.members[member]
}

func (b *tomlBuilder) value(node *unstable.Node) *yaml.Node {
	switch node.Kind {
	case unstable.Array:
		list := newList(b.line)
		for items := node.Children(); items.Next(); {
			list.Content = append(list.Content, b.value(items.Node()))
		}
		return list
	case unstable.InlineTable:
		table := newMapping(b.line)
		for keyValues := node.Children(); keyValues.Next(); {
			b.addKeyValue(table, keyValues.Node())
		}
		return table
	}
	return newScalar(yamlTagOf(node.Kind), string(node.Data), b.line)
}

func yamlTagOf(kind unstable.Kind) string {
	switch kind {
	case unstable.Bool:
		return "!!bool"
	case unstable.Integer:
		return "!!int"
	case unstable.Float:
		return "!!float"
	case unstable.LocalDate, unstable.LocalDateTime, unstable.DateTime:
		return "!!timestamp"
	}
	return "!!str"
}
