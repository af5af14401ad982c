package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// listFlags are the flags by which verify prints paths in place of a report.
type listFlags struct {
	which string
	null  bool
}

func addListFlags(command *cobra.Command) *listFlags {
	list := &listFlags{}
	command.Flags().StringVar(&list.which, "list", "",
		"print only the paths of the files that `WHICH`: passed, or failed (which includes the unchecked)")
	command.Flags().BoolVarP(&list.null, "null", "0", false, "with --list, end each path with NUL, as for xargs -0")
	return list
}

func (f *listFlags) check(command *cobra.Command) error {
	isAsked := command.Flag("list").Changed
	switch {
	case isAsked && f.which != "passed" && f.which != "failed":
		return usageError(command, "--list must be passed or failed, not %q", f.which)
	case isAsked && command.Flag("format").Changed:
		return usageError(command, "--list prints only paths, so it takes no --format")
	case f.null && !isAsked:
		return usageError(command, "--null needs --list")
	}
	return nil
}

// listPaths prints paths on standard output. Whatever else the user should know goes to standard error.
func (a *app) listPaths(ctx context.Context, verifier *scan.Verifier, items []scan.Item, flags *listFlags) error {
	verifier.Policy.OmitSHA256 = true
	list := &render.PathList{
		Out:           a.stdout,
		Failed:        flags.which == "failed",
		NeedsTerms:    verifier.Policy.Permits != "",
		NULSeparated:  flags.null,
		IsForTerminal: isTerminal(os.Stdout),
	}
	if err := a.verifyInto(ctx, list, verifier, items); err != nil {
		return err
	}
	if list.Summary.Gate() != verify.Pass {
		a.note("%s Run it without --list to see why.", render.Counts(list.Summary))
	}
	if list.WithoutTerms > 0 {
		a.note("not listed, for lack of terms that could allow the action: %s",
			printable.Count(list.WithoutTerms, "file"))
	}
	for _, path := range list.Unlistable {
		a.note("%s: not listed, as its name has a line break; pass --null", path)
		a.exitCode = exitUnchecked
	}
	return nil
}
