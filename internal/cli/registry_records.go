package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/source"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
)

func (o *operator) importCommand() *cobra.Command {
	var kind string
	var reading source.Options
	var options registry.ImportOptions
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Load records from JSON Lines, a JSON array or CSV",
		Long: `Load records from JSON Lines, a JSON array or CSV. If any line is bad, each bad
line is named and nothing is stored. Importing a file again changes nothing.

A record has a kind, and at least these members or columns:

  credential   id, status (valid, revoked, expired), title, issuer, issued_at
  product      tag_id, status (authentic, counterfeit, unknown), name, creator
  agent        agent_id, verdict, valid_from
  attestation  claim_text, verdict, tested_at, findings_summary`,
		Args: takesOneFile,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.Kind, err = parseKind(kind); err != nil {
				return usageError(command, "--kind: %v", err)
			}
			if order := reading.DateOrder; order != "" && order != source.DayFirst && order != source.MonthFirst {
				return usageError(command, "--date-order is dmy or mdy")
			}
			input := o.stdin
			if args[0] != scan.Stdin {
				file, _, err := safefile.FS{}.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				input = file
			}
			options.OnProblem = func(problem string) { o.note("%s: %s", args[0], problem) }
			options.OnWarning = func(warning string) { o.note("%s: warning: %s", args[0], warning) }
			how := orCreate
			if options.DryRun {
				how = orScratch
			}
			return o.with(command.Context(), how, func(r *registry.Registry) error {
				result, err := r.Import(command.Context(), source.Rows(input, reading), options)
				if err == nil {
					o.reportImport(result, options.DryRun)
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&kind, "kind", "", "the `KIND` of records that state none")
	flags.StringVar((*string)(&reading.DateOrder), "date-order", "", "the `ORDER` of a CSV date such as 01/02/2026: dmy or mdy")
	flags.StringArrayVar(&reading.Ignore, "ignore", nil, "leave out the column or member `NAME` (repeatable)")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check the file, and store nothing")
	return command
}

func (o *operator) reportImport(result registry.ImportResult, dryRun bool) {
	verb := "imported"
	if dryRun {
		verb = "would import"
	}
	fmt.Fprintf(o.stdout, "%s %s: %d new, %d updated, %d unchanged\n", verb,
		printable.Count(result.Added+result.Updated+result.Unchanged, "record"), result.Added, result.Updated, result.Unchanged)
	if result.SignedAnew > 0 {
		fmt.Fprintf(o.stdout, "signed anew with the current issuer key: %s\n", printable.Count(result.SignedAnew, "record"))
	}
	if result.StillRevoked > 0 {
		o.note("still revoked: %s of this file; a revocation is final, so issue a new id instead", printable.Count(result.StillRevoked, "record"))
	}
}

func (o *operator) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export",
		Short: "Print every record as JSON Lines that import reads",
		Long: `Print every record as JSON Lines that import reads. The output includes private
holders' names, and no keys.`,
		Args: takes(0, 0, "no arguments; redirect the output to a file"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, _ []string) error {
			return r.Export(ctx, o.stdout)
		}),
	}
}

func (o *operator) listCommand() *cobra.Command {
	var filter registry.Filter
	var asJSON bool
	command := &cobra.Command{
		Use: "list [KIND [ID]]", Short: "Show records and their present state", Args: takes(0, 2, "at most a KIND and an ID"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, args []string) (err error) {
			args = append(args, "", "")
			if filter.Kind, err = parseKind(args[0]); err != nil {
				return err
			}
			filter.ID = args[1]
			listed := 0
			err = r.List(ctx, filter, func(line registry.Listing) error {
				listed++
				return writeListing(o.stdout, line, asJSON)
			})
			if err == nil && listed == 0 {
				o.note("no records found")
			}
			return err
		}),
	}
	command.Flags().BoolVar(&filter.History, "history", false, "show every version and revocation, as it was stored")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines")
	return command
}

func writeListing(w io.Writer, line registry.Listing, asJSON bool) (err error) {
	if asJSON {
		_, err = w.Write(strictjson.MarshalForTerminal(line, strictjson.Compact))
		return err
	}
	_, err = fmt.Fprintln(w, printable.Escape(fmt.Sprintf("%s  %-11s  %-28s  %-12s  %s",
		line.StoredAt, line.Kind, line.ID, line.State, printable.Cut(line.Title, 70))))
	return err
}

func (o *operator) auditCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "audit",
		Short: "Check every stored signature again",
		Long:  "Check every stored signature again, and that the history's numbering has no gap. Exits 1 on any problem.",
		Args:  takes(0, 0, "no arguments"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, _ []string) error {
			result, err := r.Audit(ctx, func(problem string) { fmt.Fprintln(o.stdout, problem) })
			if err == nil {
				err = r.DoubtfulLinks(ctx, func(warning string) { o.note("warning: %s", warning) })
			}
			if err != nil {
				return err
			}
			if result.Problems > 0 {
				o.exitCode = exitDoesNotHold
			}
			fmt.Fprintf(o.stdout, "checked %s and %s: %s\n", printable.Count(result.Keys, "key"),
				printable.Count(result.Entries, "stored record"), printable.Count(result.Problems, "problem"))
			return nil
		}),
	}
}
