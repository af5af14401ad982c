package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

func (o *operator) moveCommand() *cobra.Command {
	var to string
	command := &cobra.Command{
		Use:   "move --to URL",
		Short: "Move the records to PostgreSQL, with the same keys, API keys and log",
		Long: `Move the records from the data folder's SQLite file to an empty PostgreSQL
database, and audit them. The keys, API keys and log stay the same, so clients
notice nothing. The folder remembers the URL, but not its password.

The old file takes no more reads or writes, so restart any running server.
If the move is interrupted, run it again.`,
		// The arguments are not quoted, because one may be a URL with a password.
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 0 || to == "" {
				return usageError(command, "name the database with --to postgres://USER@HOST/NAME")
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error { return o.move(command.Context(), to) },
	}
	command.Flags().StringVar(&to, "to", "", "the `URL` of the PostgreSQL database")
	return command
}

func (o *operator) move(ctx context.Context, to string) error {
	place, err := o.placeWithDefaults()
	if err != nil {
		return err
	}
	moved, err := registry.Move(ctx, place, to)
	if err != nil {
		return withMoveAdvice(err)
	}
	if moved.Copied {
		fmt.Fprintln(o.stdout, "moved the registry to PostgreSQL, with its keys, API keys and log")
	} else {
		fmt.Fprintln(o.stdout, "the registry is in that database already")
	}
	o.noteRemembered(moved.Remembered)
	o.note("restart any running server; one that has the old file open answers only 503")
	if err := o.stdout.Flush(); err != nil {
		return err
	}

	o.place.Database = to
	return o.withRegistry(ctx, toRead, func(r *registry.Registry) error { return o.audit(ctx, r, nil) })
}

func withMoveAdvice(err error) error {
	switch {
	case errors.Is(err, store.ErrNotEmpty):
		return fmt.Errorf("%w; give an empty database with --to", err)
	case errors.Is(err, registry.ErrNotPostgres):
		return fmt.Errorf("%w; to go back to SQLite, use backup and restore", err)
	case errors.Is(err, registry.ErrNoFileToMove):
		return fmt.Errorf("%w; use backup and restore, or if the records are in the file, leave out --database and %s",
			err, databaseVariable)
	}
	return withRegistryAdvice(err)
}

func (o *operator) noteRemembered(remembered registry.Remembered) {
	if remembered.Database == "" {
		return
	}
	fmt.Fprintln(o.stdout, "the data folder remembers", printable.Escape(remembered.Database))
	if remembered.LacksPassword {
		o.note("the password is not stored; give it to each command and server in PGPASSWORD or ~/.pgpass, "+
			"or with the whole URL in %s", databaseVariable)
	}
}
