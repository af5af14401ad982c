package cli

import (
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/knobe"
)

// sealFlags are the flags that knobe create, transform and revise share.
type sealFlags struct {
	command *cobra.Command
	// draft holds the flags that need no more reading.
	draft              knobe.Draft
	contribution, date string
	noTraining         bool
	// These four hold JSON.
	sources, useConditions, fidelityLimits, extraFields string

	encoding *encodingFlag
	// output is set by the commands that write a new file.
	output *output
	asJSON *bool
}

// addSealFlags adds the flags. It takes, in words, the two defaults that differ between the commands.
func addSealFlags(command *cobra.Command, contentType, privacyLevel string) *sealFlags {
	f := &sealFlags{command: command}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.draft.Title, "title", "", "the `TITLE` (default: the first heading, or else the file's name)")
	flags.StringVar(&f.draft.Summary, "summary", "", "a `SENTENCE` on what this is")
	flags.StringVar(&f.draft.License, "license", "", "the `LICENCE`, such as \"CC BY 4.0\" or \"All rights reserved\"")
	flags.StringVar(&f.draft.Author, "author", "", "the author's `NAME` (default: Anonymous)")
	flags.StringVar(&f.contribution, "contribution", "", "the author's `ROLE` (default: author)")
	flags.StringVar(&f.draft.PrivacyLevel, "privacy-level", "",
		"`LEVEL`: public, internal, sensitive or restricted (default: "+privacyLevel+")")
	flags.StringVar(&f.draft.QuarantineStatus, "quarantine-status", "",
		"`STATUS`: quarantine, trusted or rejected (default: quarantine, which forbids distribution)")
	flags.BoolVar(&f.noTraining, "no-training", false, "forbid training a model on the text, and nothing else")
	flags.StringVar(&f.draft.ContentType, "content-type", "",
		"`TYPE`, such as compression or translation (default: "+contentType+")")
	flags.StringVar(&f.draft.Language, "language", "", "a language `TAG`, such as en")
	flags.StringVar(&f.date, "date", "", "the creation `DATE`, as YYYY-MM-DD (default: today)")
	flags.StringVar(&f.sources, "sources", "", "a `JSON` array of sources, in place of --author")
	flags.StringVar(&f.useConditions, "use-conditions", "", "a `JSON` object of conditions of use")
	flags.StringVar(&f.fidelityLimits, "fidelity-limits", "", "a `JSON` object of what may and may not be inferred")
	flags.StringVar(&f.extraFields, "extra-fields", "", "a `JSON` object to merge over all other fields")
	flags.StringArrayVar(&f.draft.Tags, "tag", nil, "a `TAG` (repeatable)")
	f.encoding = addEncodingFlag(command, "a note")
	f.asJSON = jsonFlag(command)
	return f
}

// overrides checks the flags, and returns them as values that take the place of a note's own.
func (f *sealFlags) overrides() (author.Overrides, error) {
	o := author.Overrides{Draft: f.draft, CreatedDate: f.date, AllowUntitled: f.command.Flag("title").Changed}
	o.Sources = json.RawMessage(f.sources)
	o.UseConditions = json.RawMessage(f.useConditions)
	o.FidelityLimits = json.RawMessage(f.fidelityLimits)
	if f.command.Flag("contribution").Changed {
		o.Contribution = &f.contribution
	}
	if f.command.Flag("no-training").Changed {
		o.NoTraining = &f.noTraining
	}
	if _, err := time.Parse(time.DateOnly, f.date); err != nil && f.date != "" {
		return o, usageError(f.command, "--date must be a day written as YYYY-MM-DD, not %q", f.date)
	}
	var err error
	o.Extra, err = f.readExtraFields()
	return o, err
}

func (f *sealFlags) readExtraFields() (map[string]json.RawMessage, error) {
	if f.extraFields == "" {
		return nil, nil
	}
	const maxDepth = 400 // within what a payload can hold
	object, err := strictjson.Decode([]byte(f.extraFields), maxDepth)
	if err != nil {
		return nil, usageError(f.command, "--extra-fields is not sound JSON: %v", err)
	}
	if object.Kind() != strictjson.Object {
		return nil, usageError(f.command, "--extra-fields must be an object, not %s", object.Kind())
	}
	fields := map[string]json.RawMessage{}
	for name, value := range object.Members() {
		fields[name.Text()] = value.Raw()
	}
	return fields, nil
}
