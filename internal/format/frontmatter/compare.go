package frontmatter

import (
	"bytes"
	"slices"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// Shows reports whether a visible value is the sealed one. Both are JSON.
func Shows(visible, sealed []byte) bool {
	return isSameValue(inSealedForm(visible), inSealedForm(sealed))
}

func inSealedForm(text []byte) strictjson.Value {
	value := strictjson.Parse(text, strictjson.Limits{}).Root()
	// A value that cannot be sealed differs from every one that is.
	canonical, _ := strictjson.Canonical{Normalize: nfc.Bytes, QuoteNumbers: true}.Append(nil, value)
	return strictjson.Parse(canonical, strictjson.Limits{}).Root()
}

// isSameValue compares two values in their sealed form. A number from TOML or JSON
// is sealed as it was spelt there, but is visible as YAML spells it.
func isSameValue(visible, sealed strictjson.Value) bool {
	switch {
	case visible.Kind() != sealed.Kind():
		return false
	case visible.Kind() == strictjson.String:
		return visible.Is(sealed.Text()) || visible.Is(Respell(sealed.Text()))
	case visible.Kind() == strictjson.Array || visible.Kind() == strictjson.Object:
		return slices.EqualFunc(contentsOf(visible), contentsOf(sealed), isSameValue)
	}
	return bytes.Equal(visible.Raw(), sealed.Raw())
}

// contentsOf returns the items of a list, or the keys and values of a mapping.
func contentsOf(container strictjson.Value) (parts []strictjson.Value) {
	for _, item := range container.Elements() {
		parts = append(parts, item)
	}
	for key, value := range container.Members() {
		parts = append(parts, key, value)
	}
	return parts
}
