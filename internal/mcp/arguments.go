package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/mcp/limits"
)

// arguments are a call's values by name, each of its param's kind. An argument that is
// absent or null has the zero value, which reads as "", false or 0.
type arguments map[string]strictjson.Value

func (a arguments) text(name string) string { return a[name].Text() }
func (a arguments) flag(name string) bool   { return a[name].True() }
func (a arguments) count(name string) int   { return int(a[name].Float()) }

// isFilled reports whether a string argument was given and is not empty.
func (a arguments) isFilled(name string) bool { return a[name].Exists() && !a[name].Is("") }

func (a arguments) texts(name string) []string {
	var texts []string
	for _, item := range a[name].Elements() {
		texts = append(texts, item.Text())
	}
	return texts
}

// decode reads a call's arguments, and checks them against the tool's params.
// Even with an error, it returns the ignored arguments that it has seen.
func (t tool) decode(raw json.RawMessage) (args arguments, ignored ignoredArguments, err error) {
	object, err := parseArguments(raw)
	if err != nil {
		return nil, ignored, err
	}
	args = arguments{}
	for name, value := range object.Members() {
		at := slices.IndexFunc(t.params, func(p param) bool { return name.Is(p.name) })
		switch {
		case at >= 0:
			p := t.params[at]
			if args[p.name], err = p.accept(value); err != nil {
				return nil, ignored, err
			}
		case name.Is(clientArgument):
		case t.ignoresOthers:
			ignored.add(name.Text())
		default:
			return nil, ignored, t.unknownArgument(name.Text())
		}
	}
	if t.unused != nil {
		if name := t.unused(args); name != "" {
			ignored.add(name)
		}
	}
	return args, ignored, t.checkRequired(args)
}

func (t tool) checkRequired(args arguments) error {
	for _, p := range t.params {
		if p.required && !args[p.name].Exists() {
			return fmt.Errorf("%s is required: %s", p.name, p.description)
		}
	}
	return nil
}

// parseArguments is strict. A lenient parser would repair bad text, and assay would
// then vouch for something that the caller never sent.
func parseArguments(raw json.RawMessage) (strictjson.Value, error) {
	if len(raw) == 0 {
		return strictjson.Value{}, nil
	}
	root, err := strictjson.Decode(raw, limits.ArgumentDepth)
	if err != nil {
		return root, fmt.Errorf(
			"the arguments are not sound JSON (%w); correct them, or name the file by its path", err)
	}
	if root.IsSet() && root.Kind() != strictjson.Object {
		return root, fmt.Errorf("the arguments must be an object, not %s", root.Kind())
	}
	return root, nil
}

func (t tool) unknownArgument(name string) error {
	var known []string
	for _, p := range t.params {
		known = append(known, p.name)
	}
	return fmt.Errorf("%.60q is not an argument of %s, which takes: %s", name, t.name, strings.Join(known, ", "))
}

// accept returns a value of the param's kind, or the zero value if none was given.
func (p param) accept(value strictjson.Value) (strictjson.Value, error) {
	value, err := p.unquote(value)
	if err != nil || !value.IsSet() {
		return strictjson.Value{}, err
	}
	isContainer := value.Kind() == strictjson.Array || value.Kind() == strictjson.Object
	if p.kind == stringParam && isContainer {
		return value, fmt.Errorf("%s must be a string, not %s: parsed JSON has already lost its exact bytes, "+
			"so send the text itself, or the file's path", p.name, value.Kind())
	}
	if !p.kind.matches(value) {
		return value, fmt.Errorf("%s must be %s", p.name, p.kind.inWords)
	}
	return value, nil
}

// unquote serves the clients that send a value of any other type as a string that holds its JSON.
func (p param) unquote(value strictjson.Value) (strictjson.Value, error) {
	if p.kind == stringParam || value.Kind() != strictjson.String {
		return value, nil
	}
	if strings.TrimSpace(value.Text()) == "" {
		return strictjson.Value{}, nil
	}
	inner, err := strictjson.Decode(value.Bytes(), limits.ArgumentDepth)
	if err != nil {
		return inner, fmt.Errorf("%s must be %s, and its text is not JSON (%w)", p.name, p.kind.inWords, err)
	}
	return inner, nil
}
