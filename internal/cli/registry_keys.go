package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/sys/printable"
)

func (o *operator) apiKeyCommand() *cobra.Command {
	var name, role string
	var rateLimit int
	create := &cobra.Command{
		Use: "create --role ROLE", Short: "Make an API key and print it, this once", Args: takes(0, 0, "no arguments"),
		RunE: o.running(orCreate, func(ctx context.Context, r *registry.Registry, _ []string) error {
			secret, key, err := r.CreateAPIKey(ctx, name, registry.Role(role), rateLimit)
			if err == nil {
				fmt.Fprintln(o.stdout, secret)
				o.note("made the %s key %s; only its hash is stored, so it cannot be shown again", key.Role, key.ID)
			}
			return err
		}),
	}
	create.Flags().StringVar(&role, "role", string(registry.Verifier), "the `ROLE`: verifier looks up; issuer and admin also attest")
	create.Flags().IntVar(&rateLimit, "rate-limit", registry.DefaultRateLimit, "requests `PER_MINUTE`")
	create.Flags().StringVar(&name, "name", "", "a `NAME` that says whose it is")

	return group("api-key", "Manage who may ask and issue", create, &cobra.Command{
		Use: "list", Short: "Describe the API keys", Args: takes(0, 0, "no arguments"), RunE: o.running(existing, o.listAPIKeys),
	}, &cobra.Command{
		Use: "revoke ID", Short: "Refuse an API key from now on", Args: takes(1, 1, "the ID that list shows"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, args []string) error {
			err := r.RevokeAPIKey(ctx, args[0])
			if err == nil {
				fmt.Fprintln(o.stdout, "revoked", args[0])
			}
			return err
		}),
	})
}

func (o *operator) listAPIKeys(ctx context.Context, r *registry.Registry, _ []string) error {
	keys, err := r.APIKeys(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tROLE\tPER MINUTE\tCREATED\tSTATE\tNAME")
	for _, key := range keys {
		state := "active"
		if key.RevokedAt != "" {
			state = "revoked"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\n", key.ID, key.Role, key.RateLimit, key.CreatedAt, state, printable.Escape(key.Name))
	}
	return table.Flush()
}

const signAnewAdvice = "no record that a disowned issuer key signed is confirmed until you import it again, " +
	"from your own files or an export that you trust; assay registry audit names them"

func (o *operator) keyCommand() *cobra.Command {
	return group("key", "Manage the signing keys", &cobra.Command{
		Use: "list", Short: "Show the public keys; clients trust the active api_signing one", Args: takes(0, 0, "no arguments"),
		RunE: o.running(existing, o.listSigningKeys),
	}, o.rotateCommand(), &cobra.Command{
		Use: "disown ID", Short: "Stop publishing a retired key that may have been stolen", Args: takes(1, 1, "the ID that list shows"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, args []string) error {
			err := r.Disown(ctx, args[0])
			if err == nil {
				fmt.Fprintln(o.stdout, "disowned", args[0])
				o.note("%s", signAnewAdvice)
			}
			return err
		}),
	})
}

func (o *operator) listSigningKeys(ctx context.Context, r *registry.Registry, _ []string) error {
	keys, err := r.SigningKeys(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PURPOSE\tSTATE\tPUBLIC KEY\tID (FINGERPRINT)\tCREATED")
	for _, key := range keys {
		if key.Disowned {
			key.Status = "disowned"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", key.Purpose, key.Status, key.PublicKey, key.ID, key.CreatedAt)
	}
	return table.Flush()
}

func (o *operator) rotateCommand() *cobra.Command {
	var purpose npcwire.Purpose
	var compromised bool
	command := &cobra.Command{
		Use:   "rotate",
		Short: "Replace a signing key, and print the new public key",
		Long: `Replace a signing key, and print the new public key. Running servers use it from
their next answer on. The old private key endorses the new one and is destroyed.`,
		Args: takes(0, 0, "no arguments"),
		RunE: o.running(existing, func(ctx context.Context, r *registry.Registry, _ []string) error {
			if purpose != npcwire.Responses && purpose != npcwire.Records {
				return fmt.Errorf("--purpose is %s or %s", npcwire.Responses, npcwire.Records)
			}
			key, err := r.Rotate(ctx, purpose, compromised)
			if err != nil {
				return err
			}
			fmt.Fprintln(o.stdout, key.PublicKey)
			o.note("the %s key is now %s; back up the key folder", purpose, key.ID)
			if purpose == npcwire.Responses && compromised {
				o.note("nothing endorses it, so send it to every client, to approve with: assay pins add --compromised URL %s", key.PublicKey)
			} else if purpose == npcwire.Responses {
				o.note("assay clients follow by themselves; a running npc-verify-mcp client fails until it is restarted")
			} else if compromised {
				o.note("%s", signAnewAdvice)
			}
			return nil
		}),
	}
	command.Flags().StringVar((*string)(&purpose), "purpose", string(npcwire.Responses), "the key's `PURPOSE`: api_signing signs answers, and issuer signs records")
	command.Flags().BoolVar(&compromised, "compromised", false, "the old key is stolen or lost: disown it, and endorse nothing with it")
	return command
}
