package author

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/license"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// A Change is a field that differs between two seals of a note.
type Change struct {
	Field string
	// before and after are the zero Value where the field is absent.
	before, after strictjson.Value
}

// changesBetween returns the changes in the order of their fields. It leaves out the hashes.
func changesBetween(before, after fields) (changes []Change) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, field := range all.names() {
		if isBookkeeping(field) || bytes.Equal(before[field], after[field]) {
			continue
		}
		change := Change{field, before.get(field), after.get(field)}
		if !change.before.Exists() || !bytes.Equal(asSealed(change.before), asSealed(change.after)) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (c Change) String() string {
	field := printable.Cut(c.Field, 60)
	switch {
	case !c.before.Exists():
		return fmt.Sprintf("%s added as %s", field, c.show(c.after))
	case !c.after.Exists():
		return fmt.Sprintf("%s removed, which was %s", field, c.show(c.before))
	case c.show(c.before) == c.show(c.after):
		return field // the difference lies in a detail, or past the cut
	}
	return fmt.Sprintf("%s from %s to %s", field, c.show(c.before), c.show(c.after))
}

func (c Change) show(value strictjson.Value) string {
	if c.Field == "attribution" {
		return fmt.Sprintf("%.80q", namesOf(sourcesIn(value)))
	}
	return printable.Cut(string(asSealed(value)), 80)
}

// IsOptOut reports whether the field forbade training before the change.
func (c Change) IsOptOut() bool { return optout.ReadJSON([]byte(c.Field), c.before) == optout.Forbids }

// loosens reports whether the change could allow something that the earlier seal did not. Where assay
// cannot tell, as with terms in an author's own words, it does. payload is the whole of the later seal.
func (c Change) loosens(payload fields) bool {
	switch {
	case c.Field == "license":
		return loosensLicense(c.before.Text(), c.after.Text())
	case c.Field == "privacy_level":
		return loosensScale(c.before.Text(), c.after.Text(),
			knobe.PrivacyPublic, knobe.PrivacyInternal, knobe.PrivacySensitive, knobe.PrivacyRestricted)
	case c.Field == "quarantine_status":
		return loosensScale(c.before.Text(), c.after.Text(),
			knobe.StatusTrusted, knobe.StatusQuarantine, knobe.StatusRejected)
	case c.Field == "attribution":
		return namesOf(notAmong(sourcesIn(c.before), sourcesIn(c.after))) != ""
	case optout.IsKey(c.Field):
		return c.before.Exists() && len(payload.optOuts()) == 0
	}
	return isCondition(c.Field) && c.before.Exists()
}

func loosensLicense(beforeName, afterName string) bool {
	before := license.Read(beforeName)
	after := license.Read(afterName)
	if !after.Recognised() {
		return true // a person may read a grant in it
	}
	if !after.Redistribute {
		return false
	}
	if before.ShareAlike && !after.IsSameFamily(before) {
		return true // "the same licence" now means another, as from the GPL to the LGPL
	}
	return !before.Redistribute || (after.Derive && !before.Derive) || len(after.Drops(before)) > 0
}

// loosensScale takes a field's values from the most open. Any other value lies somewhere between the two ends.
func loosensScale(before, after string, scale ...string) bool {
	from := slices.Index(scale, before)
	to := slices.Index(scale, after)
	if from == 0 || to == len(scale)-1 {
		return false
	}
	return from < 0 || to < from
}

// A LoosenedError means that edits to a note's frontmatter would loosen its terms, and no override asked for that.
type LoosenedError struct{ Changes []Change }

func (e *LoosenedError) Error() string {
	return "an edit to the frontmatter would loosen a sealed term: " + e.Edits()
}

// Edits puts the changes in words.
func (e *LoosenedError) Edits() string {
	var words []string
	for _, change := range e.Changes {
		words = append(words, change.String())
	}
	return strings.Join(words, "; ")
}
