package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/manuscript"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/strictjson"
	"github.com/assay/assay/knobe"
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
		m, err := a.readManuscript(args[0])
		if err != nil {
			return err
		}
		if m.WasSealed {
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
			"an edited copy of an original: its old seal is dropped. A licence is required." + sealHelp,
		Example: `  assay knobe transform brief.md --from examples/notes.knobe.md --license "CC BY 4.0" -o brief.knobe.md`,
		Args:    takesOneFile,
	}
	var from knobe.Derivation
	paths := command.Flags().StringArray("from", nil, "an `ORIGINAL` that this derives from (repeat it for a synthesis)")
	command.Flags().BoolVar(&from.AllowAltered, "allow-altered", false, "accept an original whose body was changed, that does not conform or that has several seals")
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
		m, err := a.readManuscript(args[0])
		if err != nil {
			return err
		}
		if m.WasSealed { // these described the original
			delete(m.Extra, "created_date")
			m.Draft.ContentType, m.Draft.QuarantineStatus = "", ""
		}
		err = a.seal(flags, m, from.Originals, func(d knobe.Draft) (*knobe.File, error) { return knobe.Transform(d, from) })
		if refused, ok := errors.AsType[*knobe.OriginalError](err); ok {
			fix := "run assay verify on it"
			if refused.Altered {
				fix = "use the unaltered original, or pass --allow-altered"
			}
			return exitError{exitDoesNotHold, fmt.Errorf("%s: %s; %s", (*paths)[refused.Index], refused.Problem, fix)}
		}
		return err
	}
	return command
}

func (a *app) readManuscript(path string) (*manuscript.Manuscript, error) {
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return nil, err
	}
	m, err := manuscript.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

type sealFlags struct {
	*cobra.Command
	output *output
	asJSON *bool
}

func newSealFlags(command *cobra.Command, contentType, privacyLevel string) sealFlags {
	flags := command.Flags()
	flags.SortFlags = false
	for _, flag := range [][2]string{
		{"title", "the `TITLE` (default: a heading on the first line)"},
		{"summary", "a `SENTENCE` on what this is"},
		{"license", "the `LICENCE`, such as \"CC BY 4.0\" or \"All rights reserved\""},
		{"author", "the author's `NAME` (default: Anonymous)"},
		{"contribution", "the author's `ROLE` (default: author)"},
		{"privacy-level", "`LEVEL`: public, internal, sensitive or restricted (default: " + privacyLevel + ")"},
		{"quarantine-status", "`STATUS`: quarantine, trusted or rejected (default: quarantine, which forbids distribution)"},
		{"content-type", "`TYPE`, such as compression or translation (default: " + contentType + ")"},
		{"language", "a language `TAG`, such as en"},
		{"date", "the creation `DATE`, as YYYY-MM-DD (default: today)"},
		{"sources", "a `JSON` array of sources, in place of --author"},
		{"use-conditions", "a `JSON` object of conditions of use"},
		{"fidelity-limits", "a `JSON` object of what may and may not be inferred"},
		{"extra-fields", "a `JSON` object to merge over all other fields"},
	} {
		flags.String(flag[0], "", flag[1])
	}
	flags.StringArray("tag", nil, "a `TAG` (repeatable)")
	return sealFlags{command, outputFlags(command), jsonFlag(command)}
}

// draft lays the flags that were given over the manuscript's own defaults.
func (f sealFlags) draft(m *manuscript.Manuscript) (knobe.Draft, error) {
	d := m.Draft
	given := func(name string) (string, bool) { return f.Flag(name).Value.String(), f.Flag(name).Changed }
	for name, field := range map[string]*string{
		"title": &d.Title, "summary": &d.Summary, "license": &d.License, "author": &d.Author, "language": &d.Language,
		"privacy-level": &d.PrivacyLevel, "quarantine-status": &d.QuarantineStatus, "content-type": &d.ContentType,
	} {
		if value, ok := given(name); ok {
			*field = value
		}
	}
	if f.Flag("author").Changed || f.Flag("sources").Changed {
		d.Sources = nil
		delete(m.Extra, "attribution")
	}
	for name, field := range map[string]*json.RawMessage{"sources": &d.Sources, "use-conditions": &d.UseConditions, "fidelity-limits": &d.FidelityLimits} {
		if value, ok := given(name); ok {
			*field = json.RawMessage(value)
			delete(m.Extra, strings.ReplaceAll(name, "-", "_"))
		}
	}
	if value, ok := given("contribution"); ok {
		d.Contribution = &value
	}
	if tags, _ := f.Flags().GetStringArray("tag"); len(tags) > 0 {
		d.Tags = tags
	}
	if date, ok := given("date"); ok {
		if _, err := time.Parse(time.DateOnly, date); err != nil {
			return d, usageError(f.Command, "--date must be a day written as YYYY-MM-DD, not %q", date)
		}
		m.Extra["created_date"] = strictjson.AppendQuote(nil, []byte(date))
	}
	if text, ok := given("extra-fields"); ok {
		extra, err := strictjson.Decode([]byte(text), 400)
		if err != nil {
			return d, usageError(f.Command, "--extra-fields is not sound JSON: %v", err)
		} else if extra.Kind() != strictjson.Object {
			return d, usageError(f.Command, "--extra-fields must be an object, not %s", extra.Kind())
		}
		for name, value := range extra.Members() {
			m.Extra[name.Text()] = value.Raw()
		}
	}
	if d.Title == "" && !f.Flag("title").Changed && m.Extra["title"] == nil {
		return d, usageError(f.Command, "title: is required: pass --title, or start the text with a # heading")
	}
	d.ExtraFields = strictjson.Marshal(m.Extra, strictjson.Compact)
	return d, nil
}

func (a *app) seal(flags sealFlags, m *manuscript.Manuscript, originals []*knobe.File, seal func(knobe.Draft) (*knobe.File, error)) error {
	draft, err := flags.draft(m)
	if err != nil {
		return err
	}
	file, err := seal(draft)
	if refused, ok := errors.AsType[*knobe.FieldError](err); ok && refused.Field == "license" {
		return fmt.Errorf("%w, with --license or in the frontmatter", err)
	} else if err != nil {
		return err
	}

	result := struct {
		PayloadHash knobe.Optional `json:"payload_hash"`
		Verdict     knobe.Verdict  `json:"verdict"`
		Originals   []knobe.Answer `json:"originals,omitempty"`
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
		for _, original := range originals {
			result.Originals = append(result.Originals, original.Permits("transform"))
		}
		a.printJSON(result)
	}
	_ = a.stdout.Flush()
	fmt.Fprintln(a.stderr, render.Sealed(file, result.Path, originals))
	return nil
}
