package markdown

import (
	"encoding/json"
	"maps"

	"github.com/assay/assay/internal/format/strictjson"
)

// stated returns the fields that have been read so far, in the form of a seal's. Call it before
// any field is filled in from another key or from the text.
func (r *reader) stated() map[string]json.RawMessage {
	fields := maps.Clone(r.note.Extra)
	for name := range r.read {
		if text := TextField(&r.note.Draft, name); text != nil && *text != "" {
			fields[name] = strictjson.AppendQuote(nil, []byte(*text))
		}
	}
	if tags := r.note.Draft.Tags; tags != nil {
		fields["tags"] = strictjson.Marshal(tags, strictjson.Compact)
	}
	return fields
}

// Gives reports whether the note has its own value for a field of the seal.
func (n *Note) Gives(field string) bool {
	switch field {
	case "author", "sources", "attribution":
		return len(n.Sources) > 0 || n.Extra["attribution"] != nil
	case "contribution":
		return n.Draft.Contribution != nil && *n.Draft.Contribution != ""
	}
	if text := TextField(&n.Draft, field); text != nil {
		return *text != ""
	}
	return n.Stated[field] != nil || n.Extra[field] != nil
}
