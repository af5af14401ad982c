package knobe

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/restore"
)

// Resaves names what an editor or a mail program did to a file that fails its check, such as "CRLF line ends".
// It is empty unless undoing just that gives a file without a flaw, whose text matches its seal.
// The verdict and the answers of [File.Permits] are still those on the file as it is.
func (f *File) Resaves() []string {
	f.findResavesOnce.Do(func() { f.resaves = f.findResaves() })
	return slices.Clone(f.resaves)
}

func (f *File) findResaves() []string {
	couldBeResaved := f.Verdict.State == Unreadable || f.Verdict.State == VerifiedBodyModified
	if !couldBeResaved || len(f.data) > MaxSize {
		return nil
	}
	for candidate := range restore.Candidates(f.data) {
		restored := Verify(candidate.Data)
		if restored.Verdict.BodyVerified == BodyMatches && restored.Flaw() == "" {
			return candidate.Damage
		}
	}
	return nil
}

// onlyResaved returns the start of a sentence that says that the file was only re-saved, or "" if it was not.
func (f *File) onlyResaved() string {
	resaves := f.Resaves()
	if len(resaves) == 0 {
		return ""
	}
	return "The file was only re-saved (" + strings.Join(resaves, ", ") + "), not edited, and has yet to be repaired"
}
