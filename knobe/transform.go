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
// originals. The derivative inherits an original's training opt-out.
// The error is a [*FieldError] or an [*OriginalError].
func Transform(d Draft, from Derivation) (*File, error) {
	if err := from.check(); err != nil {
		return nil, err
	}
	d.PrivacyLevel = cmp.Or(d.PrivacyLevel, from.strictestPrivacyLevel())
	payload, err := d.fields()
	if err != nil {
		return nil, err
	}

	from.inheritOptOut(payload)

	added := from.parentEntries()
	// As in the reference, the default content type wins even over the extra fields.
	if d.ContentType == "" && len(added) > 1 {
		payload.setText("content_type", ContentSynthesis)
	} else if d.ContentType == "" {
		payload.setText("content_type", ContentAdaptation)
	}

	given := payload.get("parents")
	if given.IsSet() && given.Kind() != strictjson.Array {
		return nil, &FieldError{"extra_fields", "parents must be an array, not " + given.Kind().String()}
	}
	var parents []json.RawMessage
	for _, parent := range given.Elements() {
		parents = append(parents, parent.Raw())
	}
	payload["parents"] = jsonArray(append(parents, added...))
	return seal(payload, d.Body)
}

// check refuses the first original that cannot be a parent.
func (from Derivation) check() error {
	if len(from.Originals) == 0 {
		return &FieldError{"originals", "name at least one"}
	}
	for i, original := range from.Originals {
		if !original.Verdict.PayloadMatches() {
			problem := "a broken seal cannot anchor a chain (" + original.Verdict.String() + ")"
			return &OriginalError{Index: i, Problem: problem}
		}
		if flaw := original.Flaw(); flaw != "" && !from.AllowAltered {
			return &OriginalError{Index: i, Problem: "it is altered: " + flaw, Altered: true}
		}
	}
	return nil
}

// parentEntries returns an entry of parents for each original. An original that is named twice gets one.
func (from Derivation) parentEntries() (entries []json.RawMessage) {
	recorded := map[Optional]bool{}
	for _, original := range from.Originals {
		hash := original.Verdict.Computed
		if recorded[hash] {
			continue
		}
		recorded[hash] = true
		title := jsonString(original.titleAsParent())
		entries = append(entries, fmt.Appendf(nil, `{"title":%s,"payload_hash":"%s"}`, title, hash))
	}
	return entries
}

// titleAsParent returns the title under which a derivative records this file. The caller
// cannot correct that title, so a character that cannot be sealed is replaced instead of refused.
func (f *File) titleAsParent() string {
	title, found := f.Field("title")
	if !found {
		return "Untitled"
	}
	return strings.Map(func(r rune) rune {
		if nfc.Assigned(r) {
			return r
		}
		return utf8.RuneError
	}, title)
}

func (from Derivation) strictestPrivacyLevel() string {
	strictest := PrivacyPublic
	for _, original := range from.Originals {
		if level := original.privacyLevel(); privacyRank(level) > privacyRank(strictest) {
			strictest = level
		}
	}
	return strictest
}

// privacyLevel returns the level that a derivative inherits. A missing level counts as
// restricted. So does one such as " public", which sealing would trim to a more open level.
func (f *File) privacyLevel() string {
	level, _ := f.Field("privacy_level")
	if level == "" || level != oneLine(level) {
		return PrivacyRestricted
	}
	return level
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
