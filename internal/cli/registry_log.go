package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/sys/printable"
)

const newLogKeyAdvice = "give the new verifier key to each witness, and to each client whose policy names the log; " +
	"it is shown by: assay registry log show"

func (o *operator) logCommand() *cobra.Command {
	show := &cobra.Command{
		Use:   "show",
		Short: "Show the log's name, size and verifier key, which a witness needs",
		Args:  takes(0, 0, "no arguments"),
		RunE:  o.onRegistry(toChange, o.showLog),
	}
	return group("log", "Manage the log of all changes", show, o.restartLogCommand())
}

func (o *operator) showLog(ctx context.Context, r *registry.Registry, _ []string) error {
	published, checkpoint, err := r.Log(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintln(o.stdout, "Origin:", published.Origin)
	fmt.Fprintln(o.stdout, "Verifier key:", published.VerifierKey)
	fmt.Fprintln(o.stdout, "Size:", checkpoint.Size)
	fmt.Fprintln(o.stdout, "Root:", checkpoint.Root)
	for _, ended := range published.Replaces {
		line := fmt.Sprintf("Replaces: %s, which ended on %s: %s", ended.Origin, ended.EndedAt, ended.Reason)
		fmt.Fprintln(o.stdout, printable.Escape(line))
	}
	return nil
}

func (o *operator) restartLogCommand() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:   "restart --reason TEXT",
		Short: "Start a new log openly, after a restore that lost entries",
		Long: `Give up the log, and start a new one from the records that the database holds.
Use it only when the newest database is lost. The reason is published, and every
client withholds the registry's answers until its user approves the new log.

Repeat the lost revocations afterwards, before you ask anyone to approve it.`,
		Args: takes(0, 0, "no arguments"),
		RunE: o.onRegistry(toChange, func(ctx context.Context, r *registry.Registry, _ []string) error {
			return o.restartLog(ctx, r, reason)
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "the `TEXT` that tells clients what happened; it is public")
	return command
}

func (o *operator) restartLog(ctx context.Context, r *registry.Registry, reason string) error {
	// A signal must not come between retiring the old key and destroying it.
	ctx, stop := cancelOnFirstSignal(ctx)
	defer stop()
	if err := r.RestartLog(ctx, reason); err != nil {
		return err
	}
	if err := o.showLog(ctx, r, nil); err != nil {
		return err
	}
	o.note("started a new log; repeat any revocation or erasure that was lost, and make a new backup")
	o.note("assay clients withhold answers until they approve it, with: assay pins approve-log URL ORIGIN")
	o.note("%s", newLogKeyAdvice)
	return o.audit(ctx, r, nil)
}
