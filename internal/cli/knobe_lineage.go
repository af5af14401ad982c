package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

func (a *app) knobeLineageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lineage PATH...",
		Short: "Show what derives from what",
		Long: `Follow the parents of every KNOBE in some folders and files, by payload hash.

Exits 0 if every file is intact and every link resolves to a parent that allows
its derivative's terms, 1 if not, and 2 if a path cannot be read or holds no KNOBE.
An earlier revision that "assay knobe revise" replaced is shown as such, and is no fault.`,
		Example: "  assay knobe lineage examples\n  assay knobe lineage --format mermaid examples",
		Args:    takes(1, -1, "a folder"),
	}
	asJSON := jsonFlag(command)
	format := command.Flags().String("format", "tree", "`FORMAT`: tree, json or mermaid")
	exclude := excludeFlag(command)
	command.MarkFlagsMutuallyExclusive("json", "format")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if *asJSON {
			*format = "json"
		}
		if *format != "tree" && *format != "json" && *format != "mermaid" {
			return usageError(command, "--format must be tree, json or mermaid, not %q", *format)
		}
		items, err := walk(command, paths, *exclude)
		if err != nil {
			return err
		}
		lineage, unread, err := scan.Lineage(command.Context(), safefile.FS{}, items)
		if err != nil {
			return err
		}
		if len(lineage.Files) == 0 {
			return errors.Join(append(unread, errors.New("no KNOBE was found; check the path"))...)
		}
		a.printLineage(lineage, *format)
		if !lineage.Sound() {
			a.exitCode = exitDoesNotHold
		}
		return errors.Join(unread...)
	}
	return command
}

func (a *app) printLineage(lineage *knobe.Lineage, format string) {
	switch format {
	case "json":
		a.printJSON(lineage)
	case "mermaid":
		render.LineageMermaid(a.stdout, lineage)
	default:
		render.LineageTree(a.stdout, lineage)
		fmt.Fprintf(a.stdout, "\n%s\n", render.LineageCounts(lineage))
	}
}
