package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

// A param is one argument of a tool. Its schema is kept to what every client
// accepts: one type, no unions and no references.
type param struct {
	name        string
	kind        paramKind
	description string
	required    bool
}

// A paramKind is a JSON Schema type, with that of its items if it is an array.
type paramKind struct{ schemaType, items string }

var (
	stringParam  = paramKind{schemaType: "string"}
	boolParam    = paramKind{schemaType: "boolean"}
	countParam   = paramKind{schemaType: "integer"}
	objectParam  = paramKind{schemaType: "object"}
	stringsParam = paramKind{"array", "string"}
	objectsParam = paramKind{"array", "object"}
)

func optional(name string, kind paramKind, description string) param {
	return param{name, kind, description, false}
}

func required(name string, kind paramKind, description string) param {
	return param{name, kind, description, true}
}

type schema struct {
	Type                 string             `json:"type"`
	Description          string             `json:"description,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Properties           map[string]*schema `json:"properties,omitzero"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
}

func (t tool) inputSchema() json.RawMessage {
	input := schema{Type: "object", Properties: map[string]*schema{}}
	for _, p := range t.params {
		property := &schema{Type: p.kind.schemaType, Description: p.description}
		if p.kind.items != "" {
			property.Items = &schema{Type: p.kind.items}
		}
		if input.Properties[p.name] = property; p.required {
			input.Required = append(input.Required, p.name)
		}
	}
	if !t.ignoresOthers {
		input.AdditionalProperties = new(false)
	}
	return strictjson.Marshal(input, strictjson.Compact)
}

// arguments are a call's values by name, each of its param's kind. An absent or
// null one is the zero value, whose text is empty and whose truth is false.
type arguments map[string]strictjson.Value

func (a arguments) text(name string) string { return a[name].Text() }
func (a arguments) flag(name string) bool   { return a[name].True() }
func (a arguments) count(name string) int   { return int(a[name].Float()) }

func (a arguments) texts(name string) (texts []string) {
	for _, item := range a[name].Elements() {
		texts = append(texts, item.Text())
	}
	return texts
}

const maxArgumentDepth = 512

// decode reads arguments strictly. A lenient decoder would repair bad text, and we
// would then vouch for something that the caller never sent.
func (t tool) decode(raw json.RawMessage) (arguments, error) {
	if len(raw) == 0 {
		raw = json.RawMessage("null")
	}
	root, err := strictjson.Decode(raw, maxArgumentDepth)
	if err != nil {
		return nil, fmt.Errorf("the arguments are not sound JSON (%w); correct them, or name the file by its path", err)
	}
	if root.IsSet() && root.Kind() != strictjson.Object {
		return nil, fmt.Errorf("the arguments must be an object, not %s", root.Kind())
	}
	args := arguments{}
	for name, value := range root.Members() {
		at := slices.IndexFunc(t.params, func(p param) bool { return name.Is(p.name) })
		if at < 0 && !t.ignoresOthers {
			var names []string
			for _, p := range t.params {
				names = append(names, p.name)
			}
			return nil, fmt.Errorf("%.60q is not an argument of %s, which takes: %s", name.Text(), t.name, strings.Join(names, ", "))
		}
		if at >= 0 && value.IsSet() {
			if args[t.params[at].name], err = t.params[at].accept(value); err != nil {
				return nil, fmt.Errorf("%s %w", t.params[at].name, err)
			}
		}
	}
	for _, p := range t.params {
		if p.required && !args[p.name].Exists() {
			return nil, fmt.Errorf("%s is required: %s", p.name, p.description)
		}
	}
	return args, nil
}

func (p param) accept(value strictjson.Value) (strictjson.Value, error) {
	if p.kind != stringParam && value.Kind() == strictjson.String {
		// Some clients send every other type as a string that holds it.
		if strings.TrimSpace(value.Text()) == "" {
			return strictjson.Value{}, nil
		}
		inner, err := strictjson.Decode(value.Bytes(), maxArgumentDepth)
		if err != nil {
			return value, fmt.Errorf("must be %s, and its text is not JSON (%w)", p.kind, err)
		}
		if value = inner; !value.IsSet() {
			return strictjson.Value{}, nil
		}
	}
	if p.kind == stringParam && value.Kind() >= strictjson.Array {
		return value, errors.New("must be a string, not " + value.Kind().String() +
			": parsed JSON has already lost its exact bytes, so send the text itself, or the file's path")
	}
	fits := isOfType(value, p.kind.schemaType)
	for _, item := range value.Elements() {
		fits = fits && isOfType(item, p.kind.items)
	}
	if !fits {
		return value, fmt.Errorf("must be %s", p.kind)
	}
	return value, nil
}

func isOfType(value strictjson.Value, schemaType string) bool {
	if schemaType == "integer" {
		_, err := strconv.ParseUint(strictjson.FormatNumber(value.Float()), 10, 31)
		return value.Kind() == strictjson.Number && err == nil
	}
	return value.Kind() == map[string]strictjson.Kind{
		"string": strictjson.String, "boolean": strictjson.Bool, "object": strictjson.Object, "array": strictjson.Array,
	}[schemaType]
}

func (k paramKind) String() string {
	switch k {
	case boolParam:
		return "true or false"
	case countParam:
		return "a whole number from 0"
	case objectParam:
		return "an object"
	case stringParam:
		return "a string"
	}
	return "an array of " + k.items + "s"
}
