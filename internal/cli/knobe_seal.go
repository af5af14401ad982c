package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

const sealHelp = `

Each field comes from its flag, or else from the file's own frontmatter, which may
be YAML, TOML or JSON. Other frontmatter keys are sealed as extra fields, and all
stay visible. The result is verified before it is written.`

const sealFolderHelp = `

With --output-dir or --in-place, PATH may be a folder. Each Markdown file in it is
sealed under its own name, and hidden files and folders are left out. The flags
are then defaults, over which a note's own values win. A note that has a seal is
never sealed anew: if it was edited it is listed, for "assay knobe revise". Such
a run exits 0 if every note is sealed afterwards, 1 if one was edited or its seal
is broken, and 2 if one could not be sealed.`

func (a *app) knobeCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "create PATH",
		Short: "Seal a Markdown file, or a folder of them",
		Long: "Seal a Markdown file, which may be - for standard input. A licence is required." +
			sealHelp + sealFolderHelp,
		Example: `  assay knobe create memo.md --license "CC BY 4.0" --author "Example Lab" -o memo.knobe.md
  assay knobe create notes --license "CC BY 4.0" --no-training --output-dir sealed`,
		Args: takes(1, 1, "one FILE or FOLDER, or - for standard input"),
	}
	flags := addSealFlags(command, "original", "public")
	flags.output = outputFlags(command)
	command.Flag("overwrite").Usage = "replace the output file, or the files in --output-dir that differ"
	where := addFolderFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := where.check(command, args[0]); err != nil {
			return err
		}
		if where.hasDestination() {
			return a.sealFolder(args[0], flags, where)
		}
		return a.sealNote(args[0], flags, knobe.Derivation{})
	}
	return command
}

func (a *app) knobeTransformCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "transform FILE --from ORIGINAL...",
		Short: "Seal a Markdown file as a derivative of others",
		Long: `Seal a Markdown file as a derivative, with each original as a parent. FILE may be
an edited copy of an original: its sources and conditions then carry over.
A licence is required.` + sealHelp,
		Example: `  assay knobe transform brief.md --from examples/notes.knobe.md --license "CC BY 4.0"` +
			` -o brief.knobe.md`,
		Args: takesOneFile,
	}
	var from knobe.Derivation
	paths := command.Flags().StringArray("from", nil,
		"an `ORIGINAL` that this derives from (repeat it for a synthesis)")
	command.Flags().BoolVar(&from.AllowAltered, "allow-altered", false,
		"accept an original whose body was changed, that does not conform, or that has more than its one seal")
	flags := addSealFlags(command, "adaptation, or synthesis", "the strictest of the originals'")
	flags.output = outputFlags(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		if len(*paths) == 0 {
			return usageError(command, "name the original with --from")
		}
		for _, path := range *paths {
			original, err := a.readKnobe(path)
			if err != nil {
				return err
			}
			from.Originals = append(from.Originals, original)
		}
		err := a.sealNote(args[0], flags, from)
		if refused, ok := errors.AsType[*author.OriginalError](err); ok {
			a.refuseOriginal((*paths)[refused.Index], refused)
			return nil
		}
		return err
	}
	return command
}

func (a *app) refuseOriginal(path string, refused *author.OriginalError) {
	fix := "use a sound copy"
	if refused.Altered {
		fix = "use the unaltered original, or pass --allow-altered"
	}
	a.note("%s: %s; %s", path, refused.Problem, fix)
	a.explain(refused.Findings)
	a.exitCode = exitDoesNotHold
}

// sealNote seals the note at path, and delivers the result.
func (a *app) sealNote(path string, flags *sealFlags, from knobe.Derivation) error {
	overrides, err := flags.overrides()
	if err != nil {
		return err
	}
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return err
	}
	name := path
	if path == scan.Stdin {
		name = "standard input"
	}
	sealed, err := author.SealNote(author.NoteRequest{
		Path: path, Data: data, Decoding: a.decoding(flags.encoding, name), Overrides: overrides, From: from,
	})
	for _, warning := range sealed.Warnings {
		a.note("warning: %s: %s%s", name, warning.Message, adviceOnSealWarning(warning.Kind))
	}
	if err != nil {
		return safefile.Describe(name, withSealAdvice(err))
	}
	return a.deliverSealed(sealed, from.Originals, flags)
}

func adviceOnSealWarning(kind author.WarningKind) string {
	if kind == author.UnknownLicense {
		return `; to grant more, pass --license with a standard name, such as "CC BY 4.0"`
	}
	return ""
}

func withSealAdvice(err error) error {
	switch {
	case errors.Is(err, author.ErrNoLicense):
		return fmt.Errorf("%w, with --license or in the frontmatter", err)
	case errors.Is(err, author.ErrNoTitle):
		return fmt.Errorf("%w: pass --title, or start the text with a # heading", err)
	case errors.Is(err, author.ErrAlreadySealed):
		return fmt.Errorf("%w; to seal your edits in place, run: assay knobe revise FILE; "+
			"to seal a changed copy, run: assay knobe transform FILE --from ORIGINAL", err)
	case errors.Is(err, author.ErrOtherSeal):
		return fmt.Errorf("%w; name the file that it is a copy of with --from", err)
	}
	return err
}

// sealJSON is what sealing prints under --json.
type sealJSON struct {
	PayloadHash knobe.Optional `json:"payload_hash"`
	Verdict     knobe.Verdict  `json:"verdict"`
	// Originals has what each original says about being transformed.
	Originals []knobe.Answer `json:"originals,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
	// Path is where the file was written. Without one, Text is the file.
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

func newSealJSON(sealed author.Sealed, originals []*knobe.File, path string) sealJSON {
	result := sealJSON{PayloadHash: sealed.File.Verdict.Computed, Verdict: sealed.File.Verdict, Path: path}
	if path == "" {
		result.Text = string(sealed.File.Bytes())
	}
	for _, original := range originals {
		result.Originals = append(result.Originals, original.Permits(knobe.ActionTransform))
	}
	for _, warning := range sealed.Warnings {
		result.Warnings = append(result.Warnings, warning.Message)
	}
	return result
}

// deliverSealed writes the file, then the JSON if that is asked for, and then a summary for the user.
func (a *app) deliverSealed(sealed author.Sealed, originals []*knobe.File, flags *sealFlags) error {
	var path string
	if flags.output.isFile() {
		path = flags.output.path
	}
	// Under --json, standard output is for the JSON alone.
	if path != "" || !*flags.asJSON {
		if err := a.deliver(flags.output, sealed.File.Bytes()); err != nil {
			return err
		}
	}
	if *flags.asJSON {
		a.printJSON(newSealJSON(sealed, originals, path))
	}
	_ = a.stdout.Flush() // an error stays in the writer, for Main
	fmt.Fprintln(a.stderr, render.Sealed(sealed.File, path, originals, nil))
	if sealed.AwaitsReview {
		a.note("only the default quarantine keeps this from being published; " +
			"if you have reviewed it, pass --quarantine-status trusted")
	}
	return nil
}
