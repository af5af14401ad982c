package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/sys/printable"
)

func (o *operator) apiKeyCommand() *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "Describe the API keys",
		Args:  takes(0, 0, "no arguments"),
		RunE:  o.onRegistry(toRead, o.listAPIKeys),
	}
	revoke := &cobra.Command{
		Use:   "revoke ID",
		Short: "Refuse an API key from now on",
		Args:  takes(1, 1, "the ID that list shows"),
		RunE:  o.onRegistry(toChange, o.revokeAPIKey),
	}
	return group("api-key", "Manage who may ask and issue", o.createAPIKeyCommand(), list, revoke)
}

func (o *operator) createAPIKeyCommand() *cobra.Command {
	var name, role string
	var rateLimit int
	command := &cobra.Command{
		Use:   "create --role ROLE",
		Short: "Make an API key and print it, this once",
		Args:  takes(0, 0, "no arguments"),
		RunE: o.onRegistry(toChangeOrCreate, func(ctx context.Context, r *registry.Registry, _ []string) error {
			secret, key, err := r.CreateAPIKey(ctx, name, registry.Role(role), rateLimit)
			if err != nil {
				return err
			}
			fmt.Fprintln(o.stdout, secret)
			o.note("made the %s key %s; only its hash is stored, so it cannot be shown again", key.Role, key.ID)
			return nil
		}),
	}
	flags := command.Flags()
	flags.StringVar(&role, "role", string(registry.Verifier),
		"the `ROLE`: verifier looks up; issuer and admin also attest; registrar also issues and revokes records")
	flags.IntVar(&rateLimit, "rate-limit", registry.DefaultRateLimit, "requests `PER_MINUTE`")
	flags.StringVar(&name, "name", "", "a `NAME` that says whose it is")
	return command
}

func (o *operator) listAPIKeys(ctx context.Context, r *registry.Registry, _ []string) error {
	keys, err := r.APIKeys(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tROLE\tPER MINUTE\tCREATED\tSTATE\tNAME")
	for _, key := range keys {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\n",
			key.ID, key.Role, key.RateLimit, key.CreatedAt, key.State(), printable.Escape(key.Name))
	}
	return table.Flush()
}

func (o *operator) revokeAPIKey(ctx context.Context, r *registry.Registry, args []string) error {
	if err := r.RevokeAPIKey(ctx, args[0]); err != nil {
		return err
	}
	fmt.Fprintln(o.stdout, "revoked", args[0])
	return nil
}
