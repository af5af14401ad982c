package author

import (
	"cmp"
	"errors"
	"slices"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/knobe"
)

// The reasons, besides those of [Seal], why a note that could be read is not sealed.
var (
	ErrNoTitle       = errors.New("title: is required")
	ErrAlreadySealed = errors.New("already has a seal")
	// ErrOtherSeal means that the note is an edited copy of a file that is not among the originals.
	ErrOtherSeal = errors.New("has a seal of its own, whose terms would be lost")
)

// A NoteRequest asks for a Markdown file to be sealed.
type NoteRequest struct {
	// Path is where Data came from, if anywhere.
	Path      string
	Data      []byte
	Decoding  charset.Options
	Overrides Overrides
	// From has no originals for new work.
	From knobe.Derivation
	// IsOneOfMany is for a note in a folder. The overrides are then only defaults, over which the note's
	// own values win. A note without text has that sealed too, so that the whole folder verifies cleanly.
	IsOneOfMany bool
}

// SealNote seals a Markdown file. Each field comes from the overrides, or else from the note's frontmatter,
// which stays visible. With an error, the result still has the warnings so far, since they may explain it.
func SealNote(request NoteRequest) (Sealed, error) {
	note, overrides, err := request.read()
	if err != nil {
		return Sealed{}, err
	}
	var result Sealed
	result.warnOfMisreadings(note)

	var inherited []markdown.Source
	if note.Seal != nil {
		if err := checkIsCopy(note.Seal, request.From.Originals); err != nil {
			return Sealed{}, err
		}
		inherited = inherit(note)
	} else if note.HasKnobeFrontmatter() {
		result.warn(Misread, "it has a KNOBE's frontmatter but no seal; a term that only its old seal held is lost")
	}
	draft, err := overrides.applyTo(note, inherited)
	if err != nil {
		return result, err
	}
	sealed, err := Seal(draft, request.From)
	if err != nil {
		return result, err
	}
	result.File = sealed.File
	result.warnOfReplacements(note, inherited)
	result.Warnings = append(result.Warnings, sealed.Warnings...)
	if request.Overrides.LacksOptOut(result.File) {
		result.warn(OptOutMissing, "its own frontmatter allows training, so it has no opt-out")
	}
	hasDefaultStatus := draft.QuarantineStatus == "" && overrides.Extra["quarantine_status"] == nil
	result.AwaitsReview = hasDefaultStatus && result.File.Permits(knobe.ActionPublish).AwaitsReview()
	err = result.keepFrontmatter(note, request.showsTitle(note, overrides))
	return result, err
}

// showsTitle reports whether the title goes into a frontmatter that lacks one. A folder may be a site, which
// would print the title and make an address from it. So there, only a title that was asked for is added.
func (r NoteRequest) showsTitle(note *markdown.Note, overrides Overrides) bool {
	if r.IsOneOfMany {
		return overrides.has("title")
	}
	return !overrides.needsFallbackTitle(note)
}

// read returns the note, and the overrides that apply to it.
func (r NoteRequest) read() (*markdown.Note, Overrides, error) {
	options := markdown.Options{Path: r.Path, Decoding: r.Decoding}
	if !r.IsOneOfMany {
		options.Overridden = r.Overrides.has
	}
	note, err := markdown.Read(r.Data, options)
	if err != nil || !r.IsOneOfMany {
		return note, r.Overrides, err
	}
	note.Draft.Body = withSealableText(note.Draft.Body)
	return note, r.Overrides.asDefaultsFor(note), nil
}

// withSealableText returns a blank line for an empty body. The protocol leaves an empty one unsealed.
func withSealableText(body string) string { return cmp.Or(body, "\n") }

func (s *Sealed) warnOfMisreadings(note *markdown.Note) {
	for _, message := range note.Warnings {
		s.warn(Misread, "%s", message)
	}
}

// checkIsCopy allows a note to have a seal only if it is an edited copy of one of the originals.
func checkIsCopy(seal *knobe.File, originals []*knobe.File) error {
	if len(originals) == 0 {
		return ErrAlreadySealed
	}
	isSame := func(original *knobe.File) bool { return original.Verdict.Computed == seal.Verdict.Computed }
	if !slices.ContainsFunc(originals, isSame) {
		return ErrOtherSeal
	}
	return nil
}
