package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/handout"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

type linksFlags struct {
	baseURL, from, qrFolder string
	replace                 bool
	encoding                *encodingFlag
}

func (o *operator) linksCommand() *cobra.Command {
	var f linksFlags
	command := &cobra.Command{
		Use:   "links KIND [ID...] --base-url URL",
		Short: "Give records links that anyone can check in a browser",
		Long: `Give records links that anyone can check in a browser, and print them as CSV for a
mail merge. KIND is credential, product or agent. Without ids, every record of the
kind gets one.

Whoever has a link sees that record, but never a private holder's name. Asking
again gives the same link.`,
		Example: `  assay registry links credential --base-url https://college.example/verify --qr codes > links.csv
  assay registry links credential w-104 --base-url https://college.example/verify --replace`,
		Args: takes(1, -1, "a KIND"),
		RunE: func(command *cobra.Command, args []string) error {
			request, err := o.linkRequest(command, args, f)
			if err != nil {
				return err
			}
			return o.withRegistry(command.Context(), toChange, func(r *registry.Registry) error {
				return withLinksAdvice(o.printLinks(command.Context(), r, request, f.qrFolder))
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` at which the public reaches this registry")
	flags.StringVar(&f.qrFolder, "qr", "", "also write each link's QR code, as a PNG file in `DIR`")
	flags.StringVar(&f.from, "from", "", "read ids from `FILE`, one a line, or from standard input for -")
	flags.BoolVar(&f.replace, "replace", false, "give the named records new links, and kill their old ones")
	f.encoding = addEncodingFlag(command, "the list of ids")
	return command
}

func (o *operator) linkRequest(command *cobra.Command, args []string, f linksFlags) (registry.LinkRequest, error) {
	request := registry.LinkRequest{Kind: record.Kind(args[0]), IDs: args[1:], Replace: f.replace}
	if f.baseURL == "" {
		return request, usageError(command, "give --base-url, the address at which the public reaches this registry")
	}
	var err error
	request.BaseURL, err = registry.ParseBaseURL(f.baseURL)
	if err != nil {
		return request, usageError(command, "--base-url: %v", err)
	}
	if !command.Flags().Changed("from") {
		return request, nil
	}
	listed, err := o.readIDs(f.from, f.encoding)
	request.IDs = append(request.IDs, listed...)
	return request, err
}

func (o *operator) printLinks(
	ctx context.Context, r *registry.Registry, request registry.LinkRequest, qrFolder string,
) (err error) {
	table := handout.NewTable(o.stdout)
	handOut := table.Add
	if qrFolder != "" {
		codes, err := handout.OpenCodeFolder(qrFolder)
		if err != nil {
			return fmt.Errorf("--qr: %w", err)
		}
		codes.OnRenamed = func(link store.Link, name string) {
			o.note("warning: the code of %s is in %s, because another id differs from it only in case", link.ID, name)
		}
		handOut = func(link store.Link) error { return errors.Join(codes.Add(link), table.Add(link)) }
	}
	if err := r.Links(ctx, request, handOut); err != nil {
		return err
	}
	if err := table.Finish(); err != nil {
		return err
	}
	o.noteLinks(request, table.Rows())
	return nil
}

func (o *operator) noteLinks(request registry.LinkRequest, count int) {
	switch {
	case count == 0:
		o.note("the registry holds no %s, so there are no links", request.Kind)
	case request.Replace:
		o.note("replaced %s; restoring an earlier backup would bring the old ones back, so make a new one",
			printable.Count(count, "link"))
	default:
		o.note("%s; make a backup before you give new ones out, since only the database holds them",
			printable.Count(count, "link"))
	}
	if npcwire.IsExposed(request.BaseURL) {
		o.note("warning: with http://, anyone on the way can read these links and change their pages; use https://")
	}
}

func withLinksAdvice(err error) error {
	if absent, ok := errors.AsType[*registry.AbsentError](err); ok {
		return fmt.Errorf("no link was made: %w; see: assay registry list %s", err, absent.Kind)
	}
	if errors.Is(err, registry.ErrNotLinkable) {
		return fmt.Errorf("%w; name the kind first, as in: assay registry links credential ID --base-url URL", err)
	}
	return err
}
