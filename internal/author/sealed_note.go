package author

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// ErrNotSealed is the error of [OpenSealed] for a note that has no seal.
var ErrNotSealed = errors.New("has no seal")

// A BrokenSealError means that a note has a seal whose terms cannot be relied on, so no new seal can keep them.
type BrokenSealError struct{ Reason string }

func (e *BrokenSealError) Error() string { return "its seal cannot be relied on: " + e.Reason }

// A SealedNote is a note whose payload matches its hash. Its text or its frontmatter may have been edited since.
type SealedNote struct {
	// Seal is the file as it was given, with any re-save undone.
	Seal *knobe.File
	// Resaves names the harmless damage, such as CRLF line ends, that was undone to prove the text.
	Resaves []string

	note *markdown.Note
	// sealed is the payload, and edited is the same with the edits to the frontmatter made.
	sealed, edited fields
	// textEdit says how the text differs from the sealed one, or is empty.
	textEdit string
	// failsCheck means that the file as a whole does not pass verification.
	failsCheck bool
}

// OpenSealed compares a note with its seal. It does not use the request's Overrides or From.
// The error is [ErrNotSealed], a [*BrokenSealError], or says why the note cannot be read.
func OpenSealed(ctx context.Context, request NoteRequest) (*SealedNote, error) {
	if verify.Detect(request.Path, request.Data) != verify.Knobe {
		return nil, ErrNotSealed
	}
	result := verify.Bytes(ctx, request.Path, request.Data, verify.Policy{OmitSHA256: true})
	n := &SealedNote{Seal: result.Content.Knobe, failsCheck: result.Gate != verify.Pass}
	if err := checkSeal(n.Seal, request); err != nil {
		return nil, err
	}

	// A guess at how the file was re-saved counts only if the text's hash proves it.
	data := request.Data
	if result.SealedHash != "" {
		data = result.Content.Bytes
		n.Resaves = result.Damage
	}
	var err error
	n.note, err = markdown.Read(data, markdown.Options{
		Path: request.Path, Decoding: request.Decoding, TakeTextAfterSeal: true,
	})
	if err != nil {
		return nil, err
	}
	if n.note.Seal == nil {
		return nil, &BrokenSealError{"the file was changed on its way, and edited too"}
	}
	n.sealed = fieldsOf(n.Seal)
	n.edited = withVisibleEdits(n.sealed, n.note)
	n.textEdit = n.describeTextEdit()
	return n, nil
}

// checkSeal returns nil if a file has one seal, whose terms are complete and as they were sealed.
func checkSeal(file *knobe.File, request NoteRequest) error {
	if file == nil {
		return &BrokenSealError{"it could not be checked"}
	}
	verdict := file.Verdict
	switch {
	case verdict.MultipleBlocks:
		return &BrokenSealError{"the file has several seals"}
	case verdict.PayloadMatches() && slices.Contains(verdict.IssueCodes, knobe.IssueFieldMissing):
		return &BrokenSealError{"it lacks a field that every seal must have"}
	case verdict.PayloadMatches():
		return nil
	}

	note, err := markdown.Read(request.Data, markdown.Options{Decoding: request.Decoding})
	if err == nil && note.Seal != nil {
		verdict = note.Seal.Verdict // this one was read with LF line ends
	}
	switch {
	case verdict.State == knobe.Failed:
		return &BrokenSealError{"its terms were changed after sealing"}
	case verdict.BlockCount > 0:
		return &BrokenSealError{cmp.Or(string(verdict.Reason), "the file was changed on its way")}
	case err != nil:
		return err
	case note.HasRemainsOfSeal():
		return &BrokenSealError{"its BEGIN or END line is damaged"}
	}
	return ErrNotSealed
}

func (n *SealedNote) describeTextEdit() string {
	body := n.note.Draft.Body
	sealedHash := n.sealed.get("body_hash")
	switch {
	case n.note.HadTextAfterSeal:
		return "the text, with what followed the seal moved above it"
	case !sealedHash.Exists() && body != "":
		return "the text, which was not sealed"
	case sealedHash.Exists() && !sealedHash.Is(envelope.HashBody([]byte(body))):
		return "the text"
	}
	return ""
}

// Edits says what differs from the seal, such as "the text". It is empty for a note that is unchanged.
func (n *SealedNote) Edits() []string {
	edits := n.describe(changesBetween(n.sealed, n.edited))
	if len(edits) == 0 && n.failsCheck {
		return []string{"the frontmatter"} // such as a term that was blanked, or a lost spec_version
	}
	return edits
}

// describe puts some changes to the fields in words, after any change to the text.
func (n *SealedNote) describe(changes []Change) (words []string) {
	if n.textEdit != "" {
		words = append(words, n.textEdit)
	}
	for _, change := range changes {
		words = append(words, change.String())
	}
	return words
}
