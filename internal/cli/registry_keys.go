package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
)

const signAnewAdvice = "no record that a disowned issuer key signed is confirmed until you import it again, " +
	"from your own files or an export that you trust; assay registry audit names them"

func (o *operator) keyCommand() *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "Show the public keys; clients trust the active api_signing one",
		Args:  takes(0, 0, "no arguments"),
		RunE:  o.onRegistry(toRead, o.listSigningKeys),
	}
	disown := &cobra.Command{
		Use:   "disown ID",
		Short: "Stop publishing a retired key that may have been stolen",
		Args:  takes(1, 1, "the ID that list shows"),
		RunE:  o.onRegistry(toChange, o.disownKey),
	}
	return group("key", "Manage the signing keys", list, o.rotateCommand(), disown)
}

func (o *operator) listSigningKeys(ctx context.Context, r *registry.Registry, _ []string) error {
	keys, err := r.SigningKeys(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PURPOSE\tSTATE\tPUBLIC KEY\tID (FINGERPRINT)\tCREATED")
	for _, key := range keys {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", key.Purpose, key.State(), key.PublicKey, key.ID, key.CreatedAt)
	}
	return table.Flush()
}

func (o *operator) disownKey(ctx context.Context, r *registry.Registry, args []string) error {
	if err := r.Disown(ctx, args[0]); err != nil {
		return err
	}
	fmt.Fprintln(o.stdout, "disowned", args[0])
	o.note("%s", signAnewAdvice)
	return nil
}

func (o *operator) rotateCommand() *cobra.Command {
	var purpose string
	var compromised bool
	command := &cobra.Command{
		Use:   "rotate",
		Short: "Replace a signing key, and print the new public key",
		Long: `Replace a signing key, and print the new public key. Running servers use it from
their next answer on. The old private key endorses the new one and is destroyed.`,
		Args: takes(0, 0, "no arguments"),
		RunE: o.onRegistry(toChange, func(ctx context.Context, r *registry.Registry, _ []string) error {
			return o.rotateKey(ctx, r, npcwire.Purpose(purpose), compromised)
		}),
	}
	command.Flags().StringVar(&purpose, "purpose", string(npcwire.Responses),
		"the key's `PURPOSE`: api_signing signs answers, issuer signs records, and log signs checkpoints")
	command.Flags().BoolVar(&compromised, "compromised", false,
		"the old key is stolen or lost: disown it, and endorse nothing with it")
	return command
}

func (o *operator) rotateKey(
	ctx context.Context, r *registry.Registry, purpose npcwire.Purpose, compromised bool,
) error {
	// A signal must not come between retiring the old key and destroying it.
	ctx, stop := cancelOnFirstSignal(ctx)
	defer stop()
	key, err := r.Rotate(ctx, purpose, compromised)
	if err != nil {
		return err
	}
	fmt.Fprintln(o.stdout, key.PublicKey)
	o.note("the %s key is now %s; back up the key folder", purpose, key.ID)
	switch {
	case purpose == npcwire.Responses && compromised:
		o.note("nothing endorses it, so send it to every client, to approve with: assay pins add --compromised URL %s",
			key.PublicKey)
	case purpose == npcwire.Responses:
		o.note("assay clients follow by themselves; a running npc-verify-mcp client fails until it is restarted")
	case purpose == npcwire.Checkpoints:
		o.note("%s", newLogKeyAdvice)
	case compromised:
		o.note("%s", signAnewAdvice)
	}
	return nil
}
