package author

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// fields are the members of a payload, as JSON by name.
type fields map[string]json.RawMessage

func fieldsOf(file *knobe.File) fields {
	all := fields{}
	for name, value := range payloadOf(file).Members() {
		all[nfc.String(name.Text())] = value.Raw()
	}
	return all
}

func (f fields) get(name string) strictjson.Value { return parse(f[name]) }
func (f fields) names() []string                  { return slices.Sorted(maps.Keys(f)) }

// optOuts returns the names of the fields that forbid training.
func (f fields) optOuts() (names []string) {
	for name := range f {
		if optout.IsKey(name) && optout.ReadJSON([]byte(name), f.get(name)) == optout.Forbids {
			names = append(names, name)
		}
	}
	return names
}

// forbidTraining adds an opt-out, unless there is one.
func (f fields) forbidTraining() {
	if len(f.optOuts()) == 0 {
		f[optout.Key] = json.RawMessage("true")
	}
}

// isBookkeeping is true of the fields that sealing sets itself, whatever a note says.
func isBookkeeping(field string) bool {
	return field == "spec_version" || field == "payload_hash" || field == "body_hash"
}

// isOnlyAddedTo is true of the fields in which the frontmatter can add to the seal, but never take from it.
func isOnlyAddedTo(field string) bool { return field == "attribution" || field == "parents" }

// statedIn returns the fields of a note's frontmatter that are each sealed as one value.
func statedIn(note *markdown.Note) fields {
	stated := fields{}
	for name, value := range note.Stated {
		if !isBookkeeping(name) && !isOnlyAddedTo(name) {
			stated[nfc.String(name)] = value
		}
	}
	return stated
}

// shows reports whether the value that a frontmatter states for a field is the sealed one.
func shows(field string, stated, sealed json.RawMessage) bool {
	if bytes.Equal(stated, sealed) {
		return true
	}
	if markdown.TextField(&knobe.Draft{}, field) != nil {
		return singleSpaced(parse(stated).Text()) == singleSpaced(parse(sealed).Text())
	}
	return sealed != nil && frontmatter.Shows(stated, sealed)
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(nfc.String(text)), " ") }

// listOf returns the items of a list. Any other value is one item, unless it is absent or null.
func listOf(value strictjson.Value) (items []json.RawMessage) {
	if value.IsSet() && value.Kind() != strictjson.Array {
		return []json.RawMessage{value.Raw()}
	}
	for _, item := range value.Elements() {
		items = append(items, item.Raw())
	}
	return items
}

func jsonOf[Value any](value Value) json.RawMessage {
	return bytes.TrimSpace(strictjson.Marshal(value, strictjson.Compact))
}

// addParents adds the entries that the payload's parents lack.
func (f fields) addParents(entries ...json.RawMessage) {
	if len(entries) == 0 {
		return
	}
	parents := listOf(f.get("parents"))
	isListed := map[string]bool{}
	for _, parent := range parents {
		isListed[string(asSealed(parse(parent)))] = true
	}
	before := len(parents)
	for _, entry := range entries {
		if !isListed[string(asSealed(parse(entry)))] {
			parents = append(parents, entry)
		}
	}
	if len(parents) > before {
		f["parents"] = jsonOf(parents)
	}
}
