package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/trust"
)

const databaseVariable = "ASSAY_DATABASE_URL"

// An operator is one run of a registry command.
type operator struct {
	*app
	place registry.Options
}

func (a *app) registryCommand() *cobra.Command {
	o := &operator{app: a}
	command := group("registry", "Run a registry of your own",
		o.serveCommand(), o.importCommand(), o.exportCommand(), o.listCommand(), o.attestCommand(), o.revokeCommand(),
		o.apiKeyCommand(), o.keyCommand(), o.auditCommand())
	command.Long = command.Short + ".\n\nStart with: assay registry serve --demo"
	flags := command.PersistentFlags()
	flags.StringVar(&o.place.Data, "data", "", "the `DIR` of the private keys and the SQLite file (default: in assay's own folder)")
	flags.StringVar(&o.place.Database, "database", "", "keep records in the PostgreSQL database at `URL` (or set "+databaseVariable+")")
	return command
}

// An opening says whether a command may start a new registry. One that only makes
// sense on an existing registry must not, or a mistyped path would look like an empty one.
type opening int

const (
	existing opening = iota
	orCreate
	// orScratch stands in for a missing registry with an empty one that is not kept.
	orScratch
)

// with runs work on the registry that the flags name.
func (o *operator) with(ctx context.Context, how opening, work func(*registry.Registry) error) error {
	place := o.place
	if place.Create = how == orCreate; place.Database == "" && !place.Demo {
		place.Database = os.Getenv(databaseVariable)
	}
	if place.Data == "" {
		home, err := trust.Home()
		if err != nil {
			return err
		}
		if place.Data = filepath.Join(home, "registry"); place.Demo {
			place.Data = filepath.Join(home, "demo")
		}
	}
	r, err := registry.Open(ctx, place)
	if how == orScratch && errors.Is(err, registry.ErrNoRegistry) {
		o.note("there is no registry in %s yet, so this is checked against an empty one", describePlace(place))
		return withScratchRegistry(ctx, work)
	} else if err != nil {
		return err
	}
	defer r.Close()
	if r.IsNew() && !place.Demo {
		o.note("made a new registry in %s", describePlace(place))
	}
	return work(r)
}

// describePlace leaves out a database's URL, which may hold a password.
func describePlace(place registry.Options) string {
	if place.Database != "" {
		return "the database"
	}
	return place.Data
}

func withScratchRegistry(ctx context.Context, work func(*registry.Registry) error) error {
	folder, err := os.MkdirTemp("", "assay-dry-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	r, err := registry.Open(ctx, registry.Options{Data: folder, Create: true})
	if err != nil {
		return err
	}
	defer r.Close()
	return work(r)
}

// running makes a command's RunE from work on an open registry.
func (o *operator) running(how opening, work func(context.Context, *registry.Registry, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		return o.with(command.Context(), how, func(r *registry.Registry) error { return work(command.Context(), r, args) })
	}
}

// parseKind accepts "" for no kind.
func parseKind(word string) (record.Kind, error) {
	switch kind := record.Kind(word); kind {
	case "", record.KindCredential, record.KindProduct, record.KindAgent, record.KindAttestation:
		return kind, nil
	}
	return "", fmt.Errorf("%.60q is not a kind of record; use credential, product, agent or attestation", word)
}
