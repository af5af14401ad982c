package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/trust"
)

const databaseVariable = "ASSAY_DATABASE_URL"

// An operator is one run of a registry command.
type operator struct {
	*app
	// place is what the flags say of where the registry is.
	place registry.Options
}

func (a *app) registryCommand() *cobra.Command {
	o := &operator{app: a}
	command := group("registry", "Run a registry of your own",
		o.serveCommand(), o.importCommand(), o.exportCommand(), o.listCommand(), o.attestCommand(), o.revokeCommand(),
		o.editCommand(), o.linksCommand(), o.apiKeyCommand(), o.keyCommand(), o.logCommand(), o.auditCommand(),
		o.backupCommand(), o.restoreCommand(), o.moveCommand(), o.eraseCommand())
	command.Long = command.Short + ".\n\nStart with: assay registry serve --demo"
	flags := command.PersistentFlags()
	flags.StringVar(&o.place.Data, "data", "",
		"the `DIR` of the private keys and the SQLite file (default: in assay's own folder)")
	flags.StringVar(&o.place.Database, "database", "",
		"keep records in the PostgreSQL database at `URL` (or set "+databaseVariable+")")
	return command
}

// An access says what a command opens a registry for.
type access int

const (
	// toRead changes nothing, not even the database of an earlier release.
	toRead access = iota
	// toChange fails where there is no registry, so that a mistyped path does not look like an empty one.
	toChange
	toChangeOrCreate
	// toRehearse is for a dry run. Where there is no registry, it uses an empty one that is not kept.
	toRehearse
)

// withRegistry runs work on the registry that the flags name, and adds advice to any error.
func (o *operator) withRegistry(ctx context.Context, need access, work func(*registry.Registry) error) error {
	r, err := o.openRegistry(ctx, need)
	if err != nil {
		return withRegistryAdvice(err)
	}
	defer r.Close()
	return withRegistryAdvice(work(r))
}

// registryWork is what a command does with an open registry.
type registryWork func(ctx context.Context, r *registry.Registry, args []string) error

// onRegistry makes a command's RunE.
func (o *operator) onRegistry(need access, work registryWork) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return o.withRegistry(ctx, need, func(r *registry.Registry) error { return work(ctx, r, args) })
	}
}

func (o *operator) openRegistry(ctx context.Context, need access) (*registry.Registry, error) {
	place, err := o.placeWithDefaults()
	if err != nil {
		return nil, err
	}
	place.ReadOnly = need == toRead
	place.Create = need == toChangeOrCreate
	r, err := registry.Open(ctx, place)
	if need == toRehearse && errors.Is(err, registry.ErrNoRegistry) {
		o.note("there is no registry in %s yet, so this is checked against an empty one", place.Place())
		return registry.OpenScratch(ctx)
	}
	if err == nil && r.IsNew() && !place.Demo {
		o.note("made a new registry in %s", place.Place())
	}
	return r, err
}

// placeWithDefaults fills in from the environment what the flags leave open.
func (o *operator) placeWithDefaults() (registry.Options, error) {
	place := o.place
	place.Warn = func(warning error) { o.note("warning: %v", withRegistryAdvice(warning)) }
	folder := "demo"
	if !place.Demo {
		folder = "registry"
		place.Database = cmp.Or(place.Database, os.Getenv(databaseVariable))
	}
	if place.Data != "" {
		return place, nil
	}
	home, err := trust.Home()
	place.Data = filepath.Join(home, folder)
	return place, err
}
