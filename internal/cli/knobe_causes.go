package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/author/folder"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/safefile"
)

// This file words the causes under which a run over many notes groups its problems, each with its fix.

var (
	causeEdited = render.Cause{
		What: "edited since sealing, and left alone",
		Fix:  "if the edits are yours, seal them with: assay knobe revise PATH",
	}
	causeResaved = render.Cause{
		What: "only re-saved since sealing, and left alone",
		Fix:  "restore each with: assay knobe repair FILE",
	}
)

// A noteProblem is why one note was not sealed.
type noteProblem struct {
	cause render.Cause
	// detail is what is particular to the note, if anything is.
	detail   string
	exitCode int
}

func problemOf(path string, err error) noteProblem {
	if broken, ok := errors.AsType[*author.BrokenSealError](err); ok {
		cause := render.Cause{
			What: "refused, as the seal is broken",
			Fix:  "restore a sound copy; assay verify FILE says more",
		}
		return noteProblem{cause, broken.Reason, exitDoesNotHold}
	}
	if loosened, ok := errors.AsType[*author.LoosenedError](err); ok {
		cause := render.Cause{
			What: "refused, as an edit would loosen a sealed term",
			Fix:  "undo the edit, or confirm it with " + flagsToLoosen(loosened.Changes),
		}
		return noteProblem{cause, loosened.Edits(), exitDoesNotHold}
	}
	if cause, isKnown := causeWithoutDetail(err); isKnown {
		return noteProblem{cause, "", exitUnchecked}
	}
	return noteProblem{causeWithDetail(err), strings.TrimPrefix(err.Error(), path+": "), exitUnchecked}
}

// causeWithoutDetail knows the errors that are the same for every note.
func causeWithoutDetail(err error) (cause render.Cause, isKnown bool) {
	for _, known := range []struct {
		err       error
		what, fix string
	}{
		{author.ErrNoLicense, "without a licence",
			`pass a default, such as --license "CC BY 4.0", or add license: to the frontmatter`},
		{author.ErrNotSealed, "without a seal to revise", "seal it first: assay knobe create FILE --in-place"},
		{folder.ErrTargetDiffers, "not written, as the output folder has other content under the same name",
			"choose another folder, or pass --overwrite, which discards any edits and terms that were added there"},
		{folder.ErrLinkOutside, "not copied, as a symbolic link leads out of the folder, or nowhere",
			"put the note itself in the folder, or name the link with --exclude"},
		{safefile.ErrChanged, "saved by another program meanwhile, and left alone", "run the command again"},
	} {
		if errors.Is(err, known.err) {
			return render.Cause{What: known.what, Fix: known.fix}, true
		}
	}
	return render.Cause{}, false
}

func causeWithDetail(err error) render.Cause {
	const orExclude = ", or name the file with --exclude"
	if _, ok := errors.AsType[*charset.Error](err); ok {
		return render.Cause{What: "not in UTF-8", Fix: "name the encoding with --encoding, or save the note as UTF-8"}
	}
	if _, ok := errors.AsType[*frontmatter.Problem](err); ok {
		return render.Cause{What: "with frontmatter that cannot be read", Fix: "correct the line" + orExclude}
	}
	if _, ok := errors.AsType[*safefile.Error](err); ok {
		return render.Cause{What: "not read, or not written", Fix: "check the path and its permissions" + orExclude}
	}
	return render.Cause{What: "with content that cannot be sealed", Fix: "correct it" + orExclude}
}

// flagsToLoosen names the flags that confirm some changes.
func flagsToLoosen(changes []author.Change) string {
	var flags []string
	for _, change := range changes {
		if flag := flagToLoosen(change); !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return strings.Join(flags, " and ")
}

func flagToLoosen(change author.Change) string {
	if change.IsOptOut() {
		return "--no-training=false"
	}
	switch change.Field {
	case "license", "privacy_level", "quarantine_status", "use_conditions", "fidelity_limits":
		return "--" + strings.ReplaceAll(change.Field, "_", "-")
	case "attribution":
		return "--sources"
	}
	return "--extra-fields, where null removes a term"
}

func causeOfWarning(kind author.WarningKind) render.Cause {
	switch kind {
	case author.UnknownLicense:
		return render.Cause{What: "under a licence that grants nothing", Fix: `use a name such as "CC BY 4.0"`}
	case author.Loosened:
		return render.Cause{What: "more open than before"}
	case author.AuthorKept:
		return render.Cause{What: "crediting more authors than it shows", Fix: "to replace the authors, pass --sources"}
	case author.OptOutMissing:
		return render.Cause{What: "without the opt-out", Fix: "add it with: assay knobe revise PATH --no-training"}
	case author.GuessedEncoding:
		return render.Cause{What: "not in UTF-8", Fix: "if the guess is wrong, name the encoding with --encoding"}
	case author.StaleSignature:
		return render.Cause{What: "no longer matching a signature", Fix: "sign again with: assay sign PATH --key KEY"}
	case author.NotSealed:
		return render.Cause{What: "skipped for lack of a seal", Fix: "run: assay knobe create PATH --in-place"}
	case author.LinkNotFollowed:
		return render.Cause{What: "skipped as a symbolic link"}
	case author.OutsideVocabulary:
		return render.Cause{
			What: "with a value that the protocol does not list",
			Fix:  "use a listed value, or start your own with ext-; then run: assay knobe revise PATH",
		}
	case author.Misread:
		return render.Cause{What: "perhaps not read as its author meant"}
	}
	return render.Cause{What: "with a part that was replaced"}
}
