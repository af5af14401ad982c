package author

import (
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
}

// SealNote seals a Markdown file. Each field comes from the overrides, or else from the note's frontmatter.
// With an error, the result still has the warnings so far, since they may explain it.
func SealNote(request NoteRequest) (Sealed, error) {
	note, err := markdown.Read(request.Data, markdown.Options{
		Path: request.Path, Decoding: request.Decoding, Overridden: request.Overrides.has,
	})
	if err != nil {
		return Sealed{}, err
	}
	var result Sealed
	for _, message := range note.Warnings {
		result.warn(Misread, "%s", message)
	}

	var inherited []markdown.Source
	if note.Seal != nil {
		if err := checkIsCopy(note.Seal, request.From.Originals); err != nil {
			return Sealed{}, err
		}
		inherited = inherit(note)
	}
	draft, err := request.Overrides.applyTo(note, inherited)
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
	return result, nil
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
