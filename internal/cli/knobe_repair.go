package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/verify"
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
	command.Flag("output").Usage = "leave the file as it is, and write the restored one to `FILE`, or - for standard output"
	command.RunE = func(command *cobra.Command, paths []string) error {
		if len(paths) > 1 && out.path != "" {
			return usageError(command, "--output takes one FILE to repair, not %d", len(paths))
		}
		var errs []error
		for _, path := range paths {
			errs = append(errs, a.repair(command, path, out))
		}
		return errors.Join(errs...)
	}
	return command
}

func (a *app) repair(command *cobra.Command, path string, out *output) error {
	data, report, err := a.checkFile(command, path)
	if err != nil {
		return err
	}
	if report.Format != verify.Knobe {
		return fmt.Errorf("%s is not a KNOBE", path)
	}
	if report.Gate != verify.Pass || report.SealedHash == "" {
		a.refuse(report, "not repaired: no restored form can be proven to be the sealed file")
		return nil
	}
	outcome := "needs no repair"
	if report.Damage != nil {
		data, outcome = report.Content.Bytes, "repaired: undid "+strings.Join(report.Damage, ", ")
	}
	if out.path != "" || path == scan.Stdin {
		err = a.deliver(out, data)
	} else if report.Damage != nil {
		err = writeFile(path, data, true)
	}
	if err == nil {
		a.note("%s: %s", path, outcome)
	}
	return err
}
