package cli

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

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

// text is empty for a flag that was not given. An empty flag counts as absent too, so
// that a variable left unset in a script cannot loosen the file's own terms.
func (f sealFlags) text(name string) string {
	value, _ := f.Flags().GetString(name)
	return value
}

// gives reports whether a flag takes the place of a frontmatter field.
func (f sealFlags) gives(field string) bool {
	switch field {
	case "author", "sources", "attribution":
		return f.text("author") != "" || f.text("sources") != ""
	case "tags":
		return f.Flag("tag").Changed
	case "created_date":
		return f.text("date") != ""
	}
	return field != "output" && field != "extra_fields" && f.text(strings.ReplaceAll(field, "_", "-")) != ""
}

// draft lays the flags over the manuscript's own defaults.
func (f sealFlags) draft(m *markdown.Manuscript) (knobe.Draft, error) {
	var inherited []json.RawMessage
	if m.Seal != nil {
		inherited = m.Inherit()
	}
	d := m.Draft
	for name, field := range map[string]*string{
		"title": &d.Title, "summary": &d.Summary, "license": &d.License, "author": &d.Author, "language": &d.Language,
		"privacy-level": &d.PrivacyLevel, "quarantine-status": &d.QuarantineStatus, "content-type": &d.ContentType,
	} {
		*field = cmp.Or(f.text(name), *field)
	}
	for name, field := range map[string]*json.RawMessage{"sources": &d.Sources, "use-conditions": &d.UseConditions, "fidelity-limits": &d.FidelityLimits} {
		if f.text(name) != "" {
			*field = json.RawMessage(f.text(name))
			delete(m.Extra, strings.ReplaceAll(name, "-", "_"))
		}
	}
	if f.Flag("contribution").Changed {
		d.Contribution = new(f.text("contribution"))
	}
	if inherited != nil && d.Sources == nil {
		if d.Author != "" {
			inherited = append(inherited, strictjson.Marshal(map[string]string{"author": d.Author, "contribution": cmp.Or(f.text("contribution"), "editor")}, strictjson.Compact))
		}
		d.Sources = strictjson.Marshal(inherited, strictjson.Compact)
	}
	if tags, _ := f.Flags().GetStringArray("tag"); len(tags) > 0 {
		d.Tags = tags
	}
	if err := f.addExtraFields(m.Extra); err != nil {
		return d, err
	}
	if d.Title == "" && !f.Flag("title").Changed && m.Extra["title"] == nil {
		return d, usageError(f.Command, "title: is required: pass --title, or start the text with a # heading")
	}
	d.ExtraFields = strictjson.Marshal(m.Extra, strictjson.Compact)
	return d, nil
}

func (f sealFlags) addExtraFields(fields map[string]json.RawMessage) error {
	if date := f.text("date"); date != "" {
		if _, err := time.Parse(time.DateOnly, date); err != nil {
			return usageError(f.Command, "--date must be a day written as YYYY-MM-DD, not %q", date)
		}
		fields["created_date"] = strictjson.AppendQuote(nil, []byte(date))
	}
	extra, err := strictjson.Decode([]byte(cmp.Or(f.text("extra-fields"), "{}")), 400)
	if err != nil {
		return usageError(f.Command, "--extra-fields is not sound JSON: %v", err)
	} else if extra.Kind() != strictjson.Object {
		return usageError(f.Command, "--extra-fields must be an object, not %s", extra.Kind())
	}
	for name, value := range extra.Members() {
		fields[name.Text()] = value.Raw()
	}
	return nil
}
