package knobe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Derivation names the works that a draft derives from.
type Derivation struct {
	Originals []*File
	// AllowAltered accepts an original that has a [File.Flaw], as long as its payload matches.
	AllowAltered bool
}

// An OriginalError says why a file cannot be a parent.
type OriginalError struct {
	// Index is the file's place in [Derivation.Originals].
	Index   int
	Problem string
	// Altered means that [Derivation.AllowAltered] would accept it.
	Altered bool
}

func (e *OriginalError) Error() string { return fmt.Sprintf("original %d: %s", e.Index+1, e.Problem) }

// Transform seals a draft with the originals as its parents. A broken seal never
// anchors a chain. It does not ask [File.Permits], since the caller may own the
// originals. The error is a [*FieldError] or an [*OriginalError].
func Transform(d Draft, from Derivation) (*File, error) {
	if len(from.Originals) == 0 {
		return nil, &FieldError{"originals", "name at least one"}
	}
	recorded := map[Optional]bool{}
	var added []json.RawMessage
	strictest := PrivacyPublic
	for i, original := range from.Originals {
		v := original.Verdict
		if !v.PayloadMatches() {
			return nil, &OriginalError{i, "a broken seal cannot anchor a chain (" + v.String() + ")", false}
		}
		if flaw := original.Flaw(); flaw != "" && !from.AllowAltered {
			return nil, &OriginalError{i, "it is altered: " + flaw, true}
		}
		if level := original.privacyLevel(); privacyRank(level) > privacyRank(strictest) {
			strictest = level
		}
		if recorded[v.Computed] {
			continue
		}
		title, named := original.Field("title")
		if !named {
			title = "Untitled"
		}
		// The caller cannot correct a parent's title, so what cannot be sealed in it is replaced.
		title = strings.Map(func(r rune) rune {
			if nfc.Assigned(r) {
				return r
			}
			return utf8.RuneError
		}, title)
		recorded[v.Computed] = true
		added = append(added, fmt.Appendf(nil, `{"title":%s,"payload_hash":"%s"}`, strictjson.AppendQuote(nil, []byte(title)), v.Computed))
	}

	d.PrivacyLevel = cmp.Or(d.PrivacyLevel, strictest)
	p, err := d.fields()
	if err != nil {
		return nil, err
	}
	// As in the reference, this default wins even over the extra fields.
	if d.ContentType == "" && len(added) > 1 {
		p.setText("content_type", ContentSynthesis)
	} else if d.ContentType == "" {
		p.setText("content_type", ContentAdaptation)
	}
	given := p.get("parents")
	if given.IsSet() && given.Kind() != strictjson.Array {
		return nil, &FieldError{"extra_fields", "parents must be an array, not " + given.Kind().String()}
	}
	var parents []json.RawMessage
	for _, parent := range given.Elements() {
		parents = append(parents, parent.Raw())
	}
	p["parents"] = jsonArray(append(parents, added...))
	return seal(p, d.Body)
}

// privacyLevel takes a missing level for the strictest, and so too one such as
// " public" that sealing it again would change.
func (f *File) privacyLevel() string {
	if level, _ := f.Field("privacy_level"); level != "" && level == oneLine(level) {
		return level
	}
	return PrivacyRestricted
}

// privacyRank orders levels from the most open. A custom one could mean anything,
// so only restricted ranks above it.
func privacyRank(level string) int {
	const custom = ""
	order := []string{PrivacyPublic, PrivacyInternal, PrivacySensitive, custom, PrivacyRestricted}
	if !slices.Contains(order, level) {
		level = custom
	}
	return slices.Index(order, level)
}
