package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/sys/printable"
)

func (o *operator) auditCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "audit",
		Short: "Check every stored record against its signature and the log",
		Long: `Check the log against the last signed checkpoint, every key and stored record
against the log, every stored signature, and that no retired private key is
still on disk. It changes nothing, and needs no private key. Exits 1 on any
problem.`,
		Args: takes(0, 0, "no arguments"),
		RunE: o.onRegistry(toRead, o.audit),
	}
}

func (o *operator) audit(ctx context.Context, r *registry.Registry, _ []string) error {
	result, err := r.Audit(ctx, func(problem error) {
		// The advice for a mismatch starts with running this command.
		if !errors.Is(problem, log.ErrMismatch) {
			problem = withRegistryAdvice(problem)
		}
		fmt.Fprintln(o.stdout, printable.Escape(problem.Error()))
	})
	if err != nil {
		return err
	}
	if err := r.DoubtfulLinks(ctx, func(warning string) { o.note("warning: %s", warning) }); err != nil {
		return err
	}
	o.noteAuditLimits(result)
	if result.Problems > 0 {
		o.exitCode = exitDoesNotHold
	}
	fmt.Fprintf(o.stdout, "checked %s and %s: %s\n", printable.Count(result.Keys, "key"),
		printable.Count(result.Entries, "stored record"), printable.Count(result.Problems, "problem"))
	return nil
}

// noteAuditLimits says what an audit had no means to check.
func (o *operator) noteAuditLimits(result registry.AuditResult) {
	if !result.HasPrivateKeys {
		o.note("the data folder holds none of the private keys, so they were not checked, and it cannot serve")
	}
	switch {
	case !result.HasLog:
		o.note("the database has no log, so only signatures were checked")
	case !result.HasCheckpoint:
		o.note("the data folder holds no signed checkpoint, so an older copy of the database would pass too")
	}
}
