package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/folder"
	"github.com/assay/assay/internal/scan"
)

func (a *app) knobeReviseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "revise PATH...",
		Short: "Seal edited notes again, in place",
		Long: `Seal edited notes again, in place. A PATH is a note or a folder of them.

The new seal keeps every term, author and status, and records the earlier version
as a parent. An edit to the frontmatter is sealed too, but one that loosens a term
needs that term's flag. A flag changes its field in every note, edited or not.
Other notes that are unchanged are left alone.

Exits 0 if every note is sealed afterwards, 1 if one was refused, and 2 if one
could not be read or written.`,
		Example: "  assay knobe revise notes\n  assay knobe revise notes/pond.md --quarantine-status trusted",
		Args:    takes(1, -1, "a note or a folder"),
	}
	flags := addSealFlags(command, "", "")
	describeRevisionFlags(command)
	exclude := excludeFlag(command)
	var dryRun bool
	addDryRunFlag(command, &dryRun)

	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := checkReviseUsage(command, paths); err != nil {
			return err
		}
		options, err := flags.folderOptions(dryRun)
		if err != nil {
			return err
		}
		items, err := listNotes(command, paths, *exclude)
		if err != nil {
			return err
		}
		report := a.newNotesReport(folder.Revised, len(items), flags, dryRun)
		if err := folder.Revise(command.Context(), items, options, report.add); err != nil {
			return err
		}
		return report.end()
	}
	return command
}

// describeRevisionFlags words the flags whose default or effect differs, since a revision starts from a seal.
func describeRevisionFlags(command *cobra.Command) {
	for name, usage := range map[string]string{
		"title":             "a new `TITLE`",
		"author":            "the `NAME` of an author to add to those who are credited",
		"contribution":      "that author's `ROLE` (default: editor)",
		"privacy-level":     "a new `LEVEL`: public, internal, sensitive or restricted",
		"quarantine-status": "a new `STATUS`: quarantine, trusted or rejected",
		"no-training":       "forbid training a model on the text; --no-training=false lifts that",
		"content-type":      "a new `TYPE`, such as compression or translation",
		"date":              "a new creation `DATE`, as YYYY-MM-DD",
		"sources":           "a `JSON` array of sources, in place of all who are credited",
		"extra-fields":      "a `JSON` object to merge over all other fields; null removes a field",
	} {
		command.Flag(name).Usage = usage
	}
}

func checkReviseUsage(command *cobra.Command, paths []string) error {
	switch {
	case slices.Contains(paths, scan.Stdin):
		return usageError(command, "a note is revised in place, so it cannot be standard input")
	case command.Flag("title").Changed && (len(paths) > 1 || folder.IsFolder(paths[0])):
		return usageError(command, "--title is for one note")
	case command.Flag("contribution").Changed && !command.Flag("author").Changed:
		return usageError(command, "--contribution needs --author, to say whose it is")
	}
	return nil
}
