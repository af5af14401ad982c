package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

const sealHelp = `

Each field comes from its flag, or else from the file's own frontmatter. Other
frontmatter keys are sealed as extra fields. The result is verified before it is
written, and FILE is not changed.`

func (a *app) knobeCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "create FILE",
		Short:   "Seal a Markdown file",
		Long:    "Seal a Markdown file, which may be - for standard input. A licence is required." + sealHelp,
		Example: `  assay knobe create memo.md --license "CC BY 4.0" --author "Example Lab" -o memo.knobe.md`,
		Args:    takesOneFile,
	}
	flags := newSealFlags(command, "original", "public")
	command.RunE = func(_ *cobra.Command, args []string) error {
		m, err := a.readManuscript(args[0], flags)
		if err != nil {
			return err
		}
		if m.Seal != nil {
			return fmt.Errorf("%s already has a seal; to seal a changed copy, run: assay knobe transform FILE --from ORIGINAL", args[0])
		}
		return a.seal(flags, m, nil, knobe.Create)
	}
	return command
}

func (a *app) knobeTransformCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "transform FILE --from ORIGINAL...",
		Short: "Seal a Markdown file as a derivative of others",
		Long: "Seal a Markdown file as a derivative, with each original as a parent. FILE may be\n" +
			"an edited copy of an original: its sources and conditions then carry over.\nA licence is required." + sealHelp,
		Example: `  assay knobe transform brief.md --from examples/notes.knobe.md --license "CC BY 4.0" -o brief.knobe.md`,
		Args:    takesOneFile,
	}
	var from knobe.Derivation
	paths := command.Flags().StringArray("from", nil, "an `ORIGINAL` that this derives from (repeat it for a synthesis)")
	command.Flags().BoolVar(&from.AllowAltered, "allow-altered", false, "accept an original whose body was changed, that does not conform, or that has more than its one seal")
	flags := newSealFlags(command, "adaptation, or synthesis", "the strictest of the originals'")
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
		m, err := a.readManuscript(args[0], flags)
		if err != nil {
			return err
		}
		if m.Seal != nil && !slices.ContainsFunc(from.Originals, func(original *knobe.File) bool { return original.Verdict.Computed == m.Seal.Verdict.Computed }) {
			return fmt.Errorf("%s has a seal of its own, whose terms would be lost; name the file that it is a copy of with --from", args[0])
		}
		err = a.seal(flags, m, from.Originals, func(d knobe.Draft) (*knobe.File, error) { return knobe.Transform(d, from) })
		if refused, ok := errors.AsType[*knobe.OriginalError](err); ok {
			fix := "use a sound copy"
			if refused.Altered {
				fix = "use the unaltered original, or pass --allow-altered"
			}
			a.note("%s: %s; %s", (*paths)[refused.Index], refused.Problem, fix)
			a.explain(verify.ExplainKnobe(from.Originals[refused.Index]))
			a.exitCode = exitDoesNotHold
			return nil
		}
		return err
	}
	return command
}

func (a *app) readManuscript(path string, flags sealFlags) (*markdown.Manuscript, error) {
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return nil, err
	}
	m, err := markdown.Read(data, flags.gives)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, note := range m.Notes {
		a.note("%s: %s", path, note)
	}
	return m, nil
}

func (a *app) seal(flags sealFlags, m *markdown.Manuscript, originals []*knobe.File, seal func(knobe.Draft) (*knobe.File, error)) error {
	draft, err := flags.draft(m)
	if err != nil {
		return err
	}
	file, err := seal(draft)
	if refused, ok := errors.AsType[*knobe.FieldError](err); ok && refused.Field == "license" && draft.License == "" {
		return fmt.Errorf("%w, with --license or in the frontmatter", err)
	} else if err != nil {
		return err
	}

	result := struct {
		PayloadHash knobe.Optional `json:"payload_hash"`
		Verdict     knobe.Verdict  `json:"verdict"`
		Originals   []knobe.Answer `json:"originals,omitempty"`
		Warnings    []string       `json:"warnings,omitempty"`
		Path        string         `json:"path,omitempty"`
		Text        string         `json:"text,omitempty"`
	}{PayloadHash: file.Verdict.Computed, Verdict: file.Verdict}
	if flags.output.isFile() {
		result.Path = flags.output.path
	}
	if *flags.asJSON && result.Path == "" {
		result.Text = string(file.Bytes())
	} else if err := a.deliver(flags.output, file.Bytes()); err != nil {
		return err
	}
	if *flags.asJSON {
		result.Warnings = render.MoreOpen(file, originals)
		for _, original := range originals {
			result.Originals = append(result.Originals, original.Permits("transform"))
		}
		a.printJSON(result)
	}
	_ = a.stdout.Flush()
	fmt.Fprintln(a.stderr, render.Sealed(file, result.Path, originals))
	return nil
}
