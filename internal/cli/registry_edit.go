package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

type editFlags struct {
	set       []string
	dateOrder string
	dryRun    bool
}

func (o *operator) editCommand() *cobra.Command {
	var f editFlags
	command := &cobra.Command{
		Use:   "edit KIND ID --set FIELD=VALUE",
		Short: "Change some fields of a record, and keep the rest",
		Long: `Change some fields of a record, and keep the rest. Each change is shown.

KIND is credential, product or agent. A value is read like a cell of an imported
table, and an empty one clears the field. The status revoked cannot be undone.`,
		Example: `  assay registry edit credential w-104 --set "title=Welding, level 2" --set expires_at=2030-01-05`,
		Args:    takes(2, 2, "a KIND and an ID, and each change in --set FIELD=VALUE"),
		RunE: func(command *cobra.Command, args []string) error {
			return o.editRecord(command, args[0], args[1], f)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.set, "set", nil, "the change to make, as `FIELD=VALUE` (repeatable)")
	flags.StringVar(&f.dateOrder, "date-order", "", "the `ORDER` of a date such as 01/02/2026: dmy or mdy")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would change, and store nothing")
	return command
}

func (f editFlags) edit(command *cobra.Command) (importer.Edit, error) {
	edit := importer.Edit{DateOrder: importer.DateOrder(f.dateOrder)}
	if !edit.DateOrder.IsValid() {
		return edit, usageError(command, "--date-order is dmy or mdy")
	}
	if len(f.set) == 0 {
		return edit, usageError(command, "say what to change with --set FIELD=VALUE")
	}
	for _, change := range f.set {
		field, value, ok := strings.Cut(change, "=")
		if !ok {
			return edit, usageError(command, `--set "%s" has no =; write FIELD=VALUE, or FIELD= to clear the field`,
				printable.Value(change))
		}
		edit.Values = append(edit.Values, importer.NewValue{Header: field, Cell: value})
	}
	return edit, nil
}

func (o *operator) editRecord(command *cobra.Command, kindWord, id string, f editFlags) error {
	kind, err := record.ParseKind(kindWord)
	if err != nil {
		return err
	}
	edit, err := f.edit(command)
	if err != nil {
		return err
	}
	return o.withRegistry(command.Context(), toChange, func(r *registry.Registry) error {
		edited, err := r.Edit(command.Context(), kind, id, edit, modeOf(f.dryRun))
		if err != nil {
			return withEditAdvice(err, kind)
		}
		for _, change := range edited.Changes {
			o.printChange(change, f.dryRun)
		}
		if edited.Updated == 0 {
			fmt.Fprintf(o.stdout, "%s %s is unchanged\n", kind, id)
		}
		o.printWarnings(edited.Warnings)
		return nil
	})
}

func modeOf(dryRun bool) registry.Mode {
	if dryRun {
		return registry.Rehearse
	}
	return registry.Commit
}

func withEditAdvice(err error, kind record.Kind) error {
	if problems, refused := errors.AsType[record.Problems](err); refused {
		return fmt.Errorf("nothing was changed: %w", withImportAdvice(importer.Notice{Problems: problems}))
	}
	switch {
	case errors.Is(err, registry.ErrUnknown):
		return fmt.Errorf("%w; see: assay registry list %s", err, kind)
	case errors.Is(err, registry.ErrUnsigned):
		return fmt.Errorf("nothing was changed: %w; import the whole record again, from your own files", err)
	}
	return err
}
