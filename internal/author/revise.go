package author

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// A Revision is a note that was sealed again. Its File is nil if there was nothing to seal.
type Revision struct {
	Sealed
	// Changes says in words what differs from the earlier seal.
	Changes []string
}

// Revise seals a note's edits and the overrides. It keeps every other field of the seal, and records
// the earlier version as a parent. The error is a [*LoosenedError] or a [*knobe.FieldError].
func (n *SealedNote) Revise(overrides Overrides) (Revision, error) {
	var revision Revision
	revision.warnOfMisreadings(n.note)
	payload := maps.Clone(n.edited)
	overridden, err := overrides.applyToPayload(payload)
	if err != nil {
		return revision, err
	}
	overrides.applyTraining(payload, n.sealed, overridden)
	if len(n.Edits()) == 0 && len(changesBetween(n.sealed, payload)) == 0 {
		return revision, nil
	}

	revision.dropSignature(payload, n.note)
	payload.addParents(n.entryAsParent())
	sealed, err := Seal(knobe.Draft{Body: withSealableText(n.note.Draft.Body), ExtraFields: jsonOf(payload)},
		knobe.Derivation{})
	if err != nil {
		return revision, err
	}
	revision.Warnings = append(revision.Warnings, sealed.Warnings...)

	// Sealing trims some values, so the terms are judged as they were really sealed.
	resealed := fieldsOf(sealed.File)
	changes := slices.DeleteFunc(changesBetween(n.sealed, resealed), isRoutine)
	if err := revision.checkLoosening(changes, resealed, overridden); err != nil {
		return revision, err
	}
	revision.File = sealed.File
	revision.warnOfOverriddenEdits(n, payload)
	revision.warnOfHiddenAuthors(n.note, resealed, changes)
	revision.Changes = n.describe(changes)
	if len(revision.Changes) == 0 {
		revision.Changes = []string{"the frontmatter"}
	}
	hasNewTitle := slices.ContainsFunc(changes, func(change Change) bool { return change.Field == "title" })
	err = revision.keepFrontmatter(n.note, hasNewTitle)
	return revision, err
}

// isRoutine is true of the changes that every revision may make.
func isRoutine(change Change) bool {
	return change.Field == "parents" || (change.Field == "identity_status" && !change.before.Exists())
}

// entryAsParent returns the entry of parents by which a revision names this version.
func (n *SealedNote) entryAsParent() json.RawMessage {
	return jsonOf(fields{
		"title":        n.sealed["title"],
		"payload_hash": n.sealed["payload_hash"],
		"relationship": jsonOf(knobe.RelationshipSupersedes),
	})
}

// dropSignature removes the fields by which another tool signed the earlier payload. They cannot hold for a new one.
func (r *Revision) dropSignature(payload fields, note *markdown.Note) {
	before := len(payload)
	maps.DeleteFunc(payload, func(field string, _ json.RawMessage) bool {
		return strings.HasPrefix(field, "identity:") && note.Stated[field] == nil
	})
	if len(payload) < before {
		r.warn(Replaced, "the identity: fields signed the earlier version, so they are not kept")
	}
}

// checkLoosening warns of each term that an override loosens, and refuses any that only an edit does.
func (r *Revision) checkLoosening(changes []Change, payload fields, overridden map[string]bool) error {
	var refused []Change
	for _, change := range changes {
		switch {
		case !change.loosens(payload):
		case overridden[change.Field]:
			r.warn(Loosened, "this loosens a term: %s", change)
		default:
			refused = append(refused, change)
		}
	}
	if refused != nil {
		return &LoosenedError{refused}
	}
	return nil
}

// warnOfOverriddenEdits names each value that was typed in the frontmatter and then gave way to an override.
// It may be stricter than the override, and yet no sealed term is loosened.
func (r *Revision) warnOfOverriddenEdits(n *SealedNote, payload fields) {
	isTyped := map[string]bool{}
	for _, edit := range changesBetween(n.sealed, n.edited) {
		isTyped[edit.Field] = edit.after.Exists()
	}
	stated := statedIn(n.note)
	for _, override := range changesBetween(n.edited, payload) {
		dropsAuthor := override.Field == "attribution" && override.loosens(payload)
		if isTyped[override.Field] && (stated[override.Field] != nil || dropsAuthor) {
			r.warn(Replaced, "this overrides an edit to the frontmatter: %s", override)
		}
	}
}

// warnOfHiddenAuthors says when an author was written over in the frontmatter, since the seal still credits them.
func (r *Revision) warnOfHiddenAuthors(note *markdown.Note, payload fields, changes []Change) {
	at := slices.IndexFunc(changes, func(change Change) bool { return change.Field == "attribution" })
	visible := visibleSources(note)
	if at < 0 || len(notAmong(visible, sourcesIn(changes[at].before))) == 0 {
		return
	}
	if hidden := namesOf(notAmong(sourcesIn(payload.get("attribution")), visible)); hidden != "" {
		r.warn(AuthorKept, "%.200q is not in the frontmatter, but stays credited in the seal", hidden)
	}
}

// applyToPayload puts the overrides in the payload of a revision, and returns the fields that they name.
// An author joins those who are credited, and an extra field that is null is removed.
func (o Overrides) applyToPayload(payload fields) (overridden map[string]bool, err error) {
	given, err := o.asFields()
	if err != nil {
		return nil, err
	}
	if len(o.Sources) > 0 {
		attribution := membersOf(payload["attribution"])
		attribution["sources"] = given["sources"]
		delete(given, "sources")
		given["attribution"] = jsonOf(attribution)
	} else if o.Author != "" {
		o.creditAuthor(payload)
	}
	maps.Copy(given, o.Extra)

	overridden = map[string]bool{}
	for field, value := range given {
		overridden[field] = true
		payload[field] = value
		if !parse(value).IsSet() {
			payload.reset(field)
		}
	}
	return overridden, nil
}

func (o Overrides) creditAuthor(payload fields) {
	var contribution string
	if o.Contribution != nil {
		contribution = *o.Contribution
	}
	authors := creditsIn(payload)
	authors.add(markdown.Source{Name: o.Author}, contribution, "editor")
	authors.storeIn(payload)
}

// asFields returns the overrides that are each one field, apart from the extra ones.
func (o Overrides) asFields() (fields, error) {
	given := fields{}
	for _, field := range markdown.TextFields {
		if text := *markdown.TextField(&o.Draft, field); text != "" {
			given[field] = strictjson.AppendQuote(nil, []byte(text))
		}
	}
	if o.CreatedDate != "" {
		given["created_date"] = jsonOf(o.CreatedDate)
	}
	if len(o.Tags) > 0 {
		given["tags"] = jsonOf(o.Tags)
	}
	for field, value := range (fields{
		"sources": o.Sources, "use_conditions": o.UseConditions, "fidelity_limits": o.FidelityLimits,
	}) {
		if len(value) > 0 {
			given[field] = value
		}
	}
	return given, o.Check()
}

// applyTraining adds or lifts the opt-out of a revision. sealed is the earlier payload.
func (o Overrides) applyTraining(payload, sealed fields, overridden map[string]bool) {
	if o.NoTraining == nil {
		return
	}
	if *o.NoTraining {
		payload.forbidTraining()
		return
	}
	for _, field := range payload.optOuts() {
		delete(payload, field)
	}
	for field := range sealed {
		overridden[field] = overridden[field] || optout.IsKey(field)
	}
}
