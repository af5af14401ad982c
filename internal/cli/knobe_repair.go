package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

func (a *app) knobeRepairCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "repair FILE...",
		Short: "Undo transport damage, such as CRLF line ends",
		Long: `Undo transport damage, such as CRLF line ends, another encoding or a code fence.

Each file is replaced by its restored form, and only if that form has one seal that
matches its text and passes "assay verify". Nothing is ever sealed again.

Exits 0 if every file is sound afterwards, and 1 if one is not.`,
		Example: "  assay knobe repair *.knobe.md\n  assay knobe repair pasted.txt -o memo.knobe.md",
		Args:    takes(1, -1, "a FILE, or - for standard input"),
	}
	out := outputFlags(command)
	command.Flag("output").Usage = "leave the file as it is, " +
		"and write the restored one to `FILE`, or - for standard output"
	command.RunE = func(command *cobra.Command, paths []string) error {
		if len(paths) > 1 && out.path != "" {
			return usageError(command, "--output takes one FILE to repair, not %d", len(paths))
		}
		var errs []error
		for _, path := range paths {
			errs = append(errs, a.repair(command.Context(), path, out))
		}
		return errors.Join(errs...)
	}
	return command
}

func (a *app) repair(ctx context.Context, path string, out *output) error {
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return err
	}
	repaired, err := author.Repair(ctx, path, data)
	if unproven, ok := errors.AsType[*author.UnprovenError](err); ok {
		a.refuse(unproven.Result, "not repaired: "+unproven.Error())
		return nil
	}
	if err != nil {
		return safefile.Describe(path, err)
	}

	if path != scan.Stdin && (out.path == "" || out.replaces(path)) {
		err = repaired.Save(safefile.FS{})
	} else {
		err = a.deliver(out, repaired.Content)
	}
	switch {
	case errors.Is(err, safefile.ErrChanged):
		return fmt.Errorf("%w; repair it again once it has been saved", err)
	case err != nil:
		return err
	case len(repaired.Damage) == 0:
		a.note("%s: needs no repair", path)
	default:
		a.note("%s: repaired: undid %s", path, strings.Join(repaired.Damage, ", "))
	}
	return nil
}
