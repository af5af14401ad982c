package mcp

import (
	"encoding/json"
	"strconv"

	"github.com/assay/assay/internal/format/strictjson"
)

// A param describes one argument of a tool.
type param struct {
	name        string
	kind        paramKind
	description string
	required    bool
}

func optional(name string, kind paramKind, description string) param {
	return param{name: name, kind: kind, description: description}
}

func required(name string, kind paramKind, description string) param {
	return param{name: name, kind: kind, description: description, required: true}
}

// A paramKind is the type of an argument.
type paramKind struct {
	// schemaType is a JSON Schema type. For an array, itemType is that of its items.
	schemaType string
	itemType   string
	// inWords completes the sentence "It must be …".
	inWords string
}

var (
	stringParam  = paramKind{schemaType: "string", inWords: "a string"}
	boolParam    = paramKind{schemaType: "boolean", inWords: "true or false"}
	countParam   = paramKind{schemaType: "integer", inWords: "a whole number from 0"}
	objectParam  = paramKind{schemaType: "object", inWords: "an object"}
	stringsParam = paramKind{schemaType: "array", itemType: "string", inWords: "an array of strings"}
	objectsParam = paramKind{schemaType: "array", itemType: "object", inWords: "an array of objects"}
)

func (k paramKind) matches(value strictjson.Value) bool {
	for _, item := range value.Elements() {
		if !hasSchemaType(item, k.itemType) {
			return false
		}
	}
	return hasSchemaType(value, k.schemaType)
}

func hasSchemaType(value strictjson.Value, schemaType string) bool {
	switch value.Kind() {
	case strictjson.String:
		return schemaType == "string"
	case strictjson.Bool:
		return schemaType == "boolean"
	case strictjson.Object:
		return schemaType == "object"
	case strictjson.Array:
		return schemaType == "array"
	case strictjson.Number:
		// Every integer argument is a count, which must fit an int on any system.
		_, err := strconv.ParseUint(strictjson.FormatNumber(value.Float()), 10, 31)
		return schemaType == "integer" && err == nil
	}
	return false
}

// A schema is the part of JSON Schema that every client accepts: one type for each
// value, no unions and no references.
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
		if p.kind.itemType != "" {
			property.Items = &schema{Type: p.kind.itemType}
		}
		input.Properties[p.name] = property
		if p.required {
			input.Required = append(input.Required, p.name)
		}
	}
	if !t.ignoresOthers {
		input.AdditionalProperties = new(false)
	}
	return strictjson.Marshal(input, strictjson.Compact)
}
