// Package author makes files for both front ends: it seals KNOBEs, revises them and repairs them.
//
// It names no command, flag or argument. Its errors and warnings have types, and
// each front end adds the advice that suits its user.
package author

import (
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/license"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// A Sealed is a new KNOBE, which has been verified but not yet written.
type Sealed struct {
	File     *knobe.File
	Warnings []Warning
	// AwaitsReview means that nobody chose a quarantine status, and the default is all that forbids publishing.
	AwaitsReview bool
}

// A Warning is something that the author should know before relying on a seal.
type Warning struct {
	Kind    WarningKind
	Message string
}

// A WarningKind tells a front end which advice to add to a [Warning].
type WarningKind int

const (
	// Misread means that a note may not have been read as its author meant it. The message has the fix.
	Misread WarningKind = iota
	// Replaced means that a term or an author in a note gave way to another.
	Replaced
	// UnknownLicense means that a licence is not recognised, and so grants nothing.
	UnknownLicense
	// MoreOpen means that a derivative is more open than one of its originals allows.
	MoreOpen
	// FrontmatterInBody means that a draft's body holds fields, which do not apply there.
	FrontmatterInBody
	// Reformatted means that a note's frontmatter could not be kept as it was written.
	Reformatted
	// Loosened means that an override made a revision more open than the earlier version.
	Loosened
	// AuthorKept means that a revision credits an author whom its frontmatter does not show.
	AuthorKept
	// OptOutMissing means that an opt-out was asked for, but a note does not have it.
	OptOutMissing
	// GuessedEncoding means that a note is not UTF-8, and nobody named its encoding.
	GuessedEncoding
	// StaleSignature means that a signature lies beside a note, and is not of its new content.
	StaleSignature
	// NotSealed means that a note among those to revise has no seal.
	NotSealed
	// LinkNotFollowed means that a symbolic link in a folder was passed over.
	LinkNotFollowed
	// OutsideVocabulary means that a field has a value which the protocol does not list.
	OutsideVocabulary
)

// ErrNoLicense is the error for a draft without a licence, for which there is no default.
var ErrNoLicense = errors.New(`license: is required: name one, such as "CC BY 4.0" or "All rights reserved"`)

// An OriginalError says why a file cannot be a parent, with the findings that explain its state.
type OriginalError struct {
	knobe.OriginalError
	Findings []verify.Finding
}

// Seal seals a draft as a derivative of the originals, or as new work if there are none.
// The error is [ErrNoLicense], an [*OriginalError] or a [*knobe.FieldError].
func Seal(draft knobe.Draft, from knobe.Derivation) (Sealed, error) {
	var file *knobe.File
	var err error
	if len(from.Originals) == 0 {
		file, err = knobe.Create(draft)
	} else {
		file, err = knobe.Transform(draft, from)
	}
	if refused, ok := errors.AsType[*knobe.OriginalError](err); ok {
		return Sealed{}, &OriginalError{*refused, verify.ExplainKnobe(from.Originals[refused.Index])}
	}
	if refused, ok := errors.AsType[*knobe.FieldError](err); ok && refused.Field == "license" && draft.License == "" {
		return Sealed{}, ErrNoLicense
	}
	if err != nil {
		return Sealed{}, err
	}
	sealed := Sealed{File: file}
	sealed.warnOfUnknownLicenses()
	sealed.warnOfLooserTerms(from.Originals)
	return sealed, nil
}

func (s *Sealed) warn(kind WarningKind, format string, args ...any) {
	s.Warnings = append(s.Warnings, Warning{kind, fmt.Sprintf(format, args...)})
}

func (s *Sealed) warnOfUnknownLicenses() {
	const consequence = "is not recognised, so it grants nothing: the file may be read, but not adapted or published"
	payload := payloadOf(s.File)
	own := payload.Get("license").Text()
	if !license.Read(own).Recognised() {
		s.warn(UnknownLicense, "the licence %.120q %s", own, consequence)
	}
	second := payload.Get("use_conditions").Get("license")
	if second.Kind() == strictjson.String && !second.Is(own) && !license.Read(second.Text()).Recognised() {
		s.warn(UnknownLicense, "the licence %.120q in use_conditions %s", second.Text(), consequence)
	}
}

func (s *Sealed) warnOfLooserTerms(originals []*knobe.File) {
	if len(originals) == 0 {
		return
	}
	nodes := []knobe.Node{s.File.Node("")}
	for _, original := range originals {
		nodes = append(nodes, original.Node(""))
	}
	for _, link := range knobe.Trace(nodes).Files[0].Parents {
		for _, way := range link.MoreOpen {
			s.warn(MoreOpen, "the new file is more open than %q allows: %s", link.Title, way)
		}
	}
}

func payloadOf(file *knobe.File) strictjson.Value { return parse(file.Metadata()) }

// parse reads JSON that is known to be sound. No text gives the zero Value.
func parse(text []byte) strictjson.Value { return strictjson.Parse(text, strictjson.Limits{}).Root() }
