package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

func (o *operator) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export",
		Short: "Print every record as JSON Lines that import reads",
		Long: `Print every record as JSON Lines that import reads. The output includes private
holders' names, and no keys.`,
		Args: takes(0, 0, "no arguments; redirect the output to a file"),
		RunE: o.onRegistry(toRead, func(ctx context.Context, r *registry.Registry, _ []string) error {
			return r.Export(ctx, o.stdout)
		}),
	}
}

func (o *operator) listCommand() *cobra.Command {
	var filter registry.Filter
	var asJSON bool
	command := &cobra.Command{
		Use:   "list [KIND [ID]]",
		Short: "Show records and their present state",
		Args:  takes(0, 2, "at most a KIND and an ID"),
		PreRunE: func(command *cobra.Command, _ []string) error {
			// An empty variable in a script must not list everyone.
			if command.Flags().Changed("holder") && record.FoldName(filter.Holder) == "" {
				return usageError(command, "--holder needs a part of a name")
			}
			return nil
		},
		RunE: o.onRegistry(toRead, func(ctx context.Context, r *registry.Registry, args []string) (err error) {
			if len(args) > 0 {
				if filter.Kind, err = record.ParseKind(args[0]); err != nil {
					return err
				}
			}
			if len(args) > 1 {
				filter.ID = args[1]
			}
			return o.listRecords(ctx, r, filter, asJSON)
		}),
	}
	command.Flags().BoolVar(&filter.History, "history", false, "show every version and revocation, as it was stored")
	command.Flags().StringVar(&filter.Holder, "holder", "",
		"show only credentials with `TEXT` in their holder's name, and that name, even a private one")
	command.Flags().BoolVar(&filter.Revoked, "revoked", false, "show only revoked records")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines")
	return command
}

func (o *operator) listRecords(ctx context.Context, r *registry.Registry, filter registry.Filter, asJSON bool) error {
	found := false
	err := r.List(ctx, filter, func(line registry.Listing) error {
		found = true
		if asJSON {
			_, err := o.stdout.Write(strictjson.MarshalForTerminal(line, strictjson.Compact))
			return err
		}
		text := fmt.Sprintf("%s  %-11s  %-28s  %-12s  ", line.StoredAt, line.Kind, line.ID, line.State)
		if line.Holder != "" {
			text += fmt.Sprintf("%-24s  ", line.Holder)
		}
		text += printable.Cut(line.Title, 70)
		_, err := fmt.Fprintln(o.stdout, printable.Escape(text))
		return err
	})
	if err == nil && !found {
		o.note("no records found")
	}
	return err
}
