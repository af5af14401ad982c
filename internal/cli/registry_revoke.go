package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/vouch"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/npc"
)

func (o *operator) revokeCommand() *cobra.Command {
	var claim claimFlags
	var reason string
	command := &cobra.Command{
		Use:   "revoke [KIND] ID | --claim TEXT | --claim-hash HASH | --file FILE",
		Short: "Withdraw a record, or every attestation of a claim",
		Long: `Withdraw a record, or every attestation of a claim. This cannot be undone.

KIND is credential, product, agent or, by default, attestation.`,
		Args: takes(0, 2, "an ID, with or without a KIND before it"),
		RunE: func(command *cobra.Command, args []string) error {
			if ok, err := claim.takeFile(o.app, command, vouch.ToRevoke); !ok {
				return err
			}
			hash, err := claim.claimHash()
			switch {
			case err != nil:
				return err
			case hash != "" && len(args) == 0:
				return o.revokeClaim(command.Context(), hash, reason)
			case hash == "" && len(args) > 0:
				return o.revokeRecord(command, args, reason)
			}
			return usageError(command, "name either a record or a claim")
		},
	}
	claim.addTo(command)
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` for the history; it is never served")
	return command
}

func (o *operator) revokeClaim(ctx context.Context, hash, reason string) error {
	return o.withRegistry(ctx, failIfMissing, func(r *registry.Registry) error {
		result, err := r.RevokeClaim(ctx, hash, reason)
		if err != nil {
			return err
		}
		o.printRevocation(record.KindAttestation, result)
		return nil
	})
}

// revokeRecord takes the arguments [KIND] ID.
func (o *operator) revokeRecord(command *cobra.Command, args []string, reason string) (err error) {
	id := args[len(args)-1]
	kind := record.KindAttestation
	otherAdvice := ", or put credential, product or agent before the id; for a claim, use --claim TEXT"
	if len(args) == 2 {
		if args[0] == string(npc.Claim) {
			return usageError(command, "name a claim with --claim TEXT or --claim-hash HASH")
		}
		if kind, err = record.ParseKind(args[0]); err != nil {
			return err
		}
		otherAdvice = ""
	}
	return o.withRegistry(command.Context(), failIfMissing, func(r *registry.Registry) error {
		result, err := r.Revoke(command.Context(), kind, id, reason)
		if errors.Is(err, registry.ErrUnknown) {
			return fmt.Errorf("%w; see: assay registry list %s%s", err, kind, otherAdvice)
		} else if err != nil {
			return err
		}
		o.printRevocation(kind, result)
		return nil
	})
}

func (o *operator) printRevocation(kind record.Kind, result registry.RevokeResult) {
	for _, id := range result.Already {
		fmt.Fprintf(o.stdout, "%s %s was revoked already\n", kind, id)
	}
	for _, id := range result.Revoked {
		fmt.Fprintf(o.stdout, "revoked %s %s\n", kind, id)
	}
	for _, id := range result.StillAnswering {
		o.note("the newer attestation %s still answers for this claim; to withdraw them all, use --claim", id)
	}
}
