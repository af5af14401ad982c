package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// mentionLimit is how many other records an erasure names.
const mentionLimit = 20

func (o *operator) eraseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "erase credential ID",
		Short: "Remove a credential's holder and all its other text, for good",
		Long: `Remove the holder's name and all other text from every version of a credential,
and from the database's files. Only its id stays. The erasure is logged, and the
credential is unknown from then on. This cannot be undone.

Earlier backups and exports still hold the name.`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 2 || args[0] != string(record.KindCredential) {
				return usageError(command, "use: erase credential ID; other kinds can only be revoked")
			}
			return nil
		},
		RunE: o.onRegistry(toChange, func(ctx context.Context, r *registry.Registry, args []string) error {
			return o.erase(ctx, r, args[1])
		}),
	}
}

func (o *operator) erase(ctx context.Context, r *registry.Registry, id string) error {
	erased, err := r.Erase(ctx, id)
	if errors.Is(err, registry.ErrUnknown) {
		return fmt.Errorf("%w; see: assay registry list credential", err)
	} else if err != nil {
		return err
	}
	// The names are gone if this is run again, so the search comes before the step that may fail.
	mentionsErr := o.noteMentions(ctx, r, erased)
	remains, err := r.Scrub(ctx, erased)
	if err != nil {
		return fmt.Errorf("%w; run this command again to clear them", err)
	}

	if erased.Already {
		fmt.Fprintf(o.stdout, "credential %s was erased already; cleared the database's files again\n", id)
	} else {
		fmt.Fprintf(o.stdout, "erased credential %s; only its id is kept\n", id)
	}
	fmt.Fprintln(o.stdout, "earlier backups still hold the name, as do exports and the files that you imported; "+
		"make a new backup, and delete those")
	o.noteRemains(remains)
	return mentionsErr
}

func (o *operator) noteMentions(ctx context.Context, r *registry.Registry, erased registry.Erased) error {
	mentions, more, err := r.Mentions(ctx, erased, mentionLimit)
	if err != nil {
		return fmt.Errorf("cannot search the other records for the holder's name: %w", err)
	}
	for _, mention := range mentions {
		o.note("warning: the %s %s has the same name in it or is about this credential, and is not erased",
			mention.Kind, mention.ID)
	}
	if more {
		o.note("warning: more records than these have the name in them")
	}
	return nil
}

func (o *operator) noteRemains(remains store.Remains) {
	if remains.Journal {
		o.note("PostgreSQL's write-ahead log holds the name until it is overwritten, as does any archive of it")
	}
	if remains.Statistics {
		o.note("PostgreSQL's old statistics may hold the name; have the database's owner run: VACUUM FULL pg_statistic")
	}
}
