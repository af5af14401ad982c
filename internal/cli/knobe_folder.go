package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/folder"
	"github.com/assay/assay/internal/scan"
)

// folderFlags are the flags by which knobe create seals a whole folder.
type folderFlags struct {
	outputDir       string
	inPlace, dryRun bool
	exclude         *[]string
}

func addFolderFlags(command *cobra.Command) *folderFlags {
	f := &folderFlags{}
	command.Flags().StringVar(&f.outputDir, "output-dir", "",
		"write the sealed notes, and a copy of all other files, to `DIR`")
	command.Flags().BoolVar(&f.inPlace, "in-place", false, "replace each note with its sealed form")
	f.exclude = excludeFlag(command)
	addDryRunFlag(command, &f.dryRun)
	return f
}

func addDryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVar(dryRun, "dry-run", false, "show what would be done, and write nothing")
}

func (f *folderFlags) hasDestination() bool { return f.inPlace || f.outputDir != "" }

// check refuses the combinations that leave it unclear where the sealed files go.
func (f *folderFlags) check(command *cobra.Command, path string) error {
	if err := refuseEmpty(command, "output-dir"); err != nil {
		return err
	}
	isFolder := path != scan.Stdin && folder.IsFolder(path)
	switch {
	case f.inPlace && f.outputDir != "":
		return usageError(command, "give --output-dir or --in-place, not both")
	case f.hasDestination() && command.Flag("output").Changed:
		return usageError(command, "--output names one file, so it cannot go with --output-dir or --in-place")
	case f.hasDestination() && path == scan.Stdin:
		return usageError(command, "standard input has no name to keep; use --output")
	case isFolder && !f.hasDestination():
		return usageError(command, "%s is a folder; pass --output-dir DIR for a sealed copy, or --in-place", path)
	case isFolder && command.Flag("title").Changed:
		return usageError(command, "--title is for one file; in a folder, each note has its own")
	case !f.hasDestination() && (f.dryRun || len(*f.exclude) > 0):
		return usageError(command, "--dry-run and --exclude need --output-dir or --in-place")
	}
	return nil
}

// sealFolder seals the notes under a path, in place or into another folder.
func (a *app) sealFolder(path string, flags *sealFlags, where *folderFlags) error {
	ctx := flags.command.Context()
	options, err := flags.folderOptions(where.dryRun)
	if err != nil {
		return err
	}
	items, err := listNotes(flags.command, []string{path}, *where.exclude)
	if err != nil {
		return err
	}

	report := a.newNotesReport(folder.Sealed, len(items), flags, where.dryRun)
	if where.inPlace {
		err = folder.SealInPlace(ctx, items, options, report.add)
	} else {
		place := folder.Copy{From: path, To: where.outputDir, Overwrite: flags.output.overwrite}
		err = folder.SealInto(ctx, items, place, options, report.add)
	}
	if errors.Is(err, folder.ErrOverlap) {
		return fmt.Errorf("%w; choose another, or pass --in-place", err)
	}
	if err != nil {
		return err
	}
	return report.end()
}

func listNotes(command *cobra.Command, paths, exclude []string) ([]scan.Item, error) {
	if err := scan.CheckPatterns(exclude); err != nil {
		return nil, usageError(command, "--exclude: %v", err)
	}
	return folder.List(command.Context(), paths, exclude), nil
}

// folderOptions checks the flags once, so that a fault in one is not reported for every note.
func (f *sealFlags) folderOptions(dryRun bool) (folder.Options, error) {
	overrides, err := f.overrides()
	if err == nil {
		err = overrides.Check()
	}
	return folder.Options{Overrides: overrides, Encoding: f.encoding.named, DryRun: dryRun}, err
}
