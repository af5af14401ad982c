package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/vouch"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

type revokeFlags struct {
	claim        claimFlags
	reason, from string
	dryRun       bool
	encoding     *encodingFlag
}

func (o *operator) revokeCommand() *cobra.Command {
	var f revokeFlags
	command := &cobra.Command{
		Use:   "revoke [KIND] ID... | KIND --from FILE | --claim TEXT | --claim-hash HASH | --file FILE",
		Short: "Withdraw records, or every attestation of a claim",
		Long: `Withdraw records, or every attestation of a claim. This cannot be undone. If any
id is unknown, nothing is revoked.

KIND is credential, product, agent or attestation. Before a single attestation's
id, it may be left out.`,
		Example: `  assay registry revoke credential w-104 w-105 --reason "Issued in error"
  assay registry revoke product --from recalled.txt --dry-run`,
		RunE: func(command *cobra.Command, args []string) error { return o.revoke(command, args, f) },
	}
	f.claim.addTo(command)
	flags := command.Flags()
	flags.StringVar(&f.reason, "reason", "", "`TEXT` for the history; it is never served")
	flags.StringVar(&f.from, "from", "", "read ids from `FILE`, one a line, or from standard input for -")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be revoked, and store nothing")
	f.encoding = addEncodingFlag(command, "the list of ids")
	return command
}

func (o *operator) revoke(command *cobra.Command, args []string, f revokeFlags) error {
	if ok, err := f.claim.takeFile(o.app, command, vouch.ToRevoke); !ok {
		return err
	}
	hash, err := f.claim.claimHash()
	if err != nil {
		return err
	}
	namesClaim := hash != ""
	namesRecords := len(args) > 0 || f.from != ""
	if namesClaim == namesRecords {
		return usageError(command, "name either a record or a claim; for a list of ids, use KIND --from FILE")
	}
	asked := record.Withdrawal{Kind: record.KindAttestation, ClaimHash: hash, Reason: f.reason}
	if namesRecords {
		asked.Kind, asked.IDs, err = o.namedRecords(command, args, f)
		if err != nil {
			return err
		}
	}
	return o.withRegistry(command.Context(), toChange, func(r *registry.Registry) error {
		result, err := r.RevokeAll(command.Context(), asked, modeOf(f.dryRun))
		if err != nil {
			return withRevokeAdvice(err, f.omitsKind(args))
		}
		o.printRevocation(asked.Kind, result, f.dryRun)
		if len(asked.IDs) > 1 {
			o.note("%s %s; %d revoked already",
				revokeVerb(f.dryRun), printable.Count(len(result.Revoked), "record"), len(result.Already))
		}
		return nil
	})
}

// omitsKind reports whether the arguments are just one id, which is then an attestation's.
func (f revokeFlags) omitsKind(args []string) bool { return len(args) == 1 && f.from == "" }

// namedRecords reads the arguments [KIND] ID..., and the list in --from.
func (o *operator) namedRecords(command *cobra.Command, args []string, f revokeFlags) (record.Kind, []string, error) {
	switch {
	case f.omitsKind(args):
		return record.KindAttestation, args, nil
	case len(args) == 0:
		return "", nil, usageError(command, "name the KIND of the listed ids: credential, product, agent or attestation")
	case args[0] == string(npc.Claim):
		return "", nil, usageError(command, "name a claim with --claim TEXT or --claim-hash HASH")
	}
	kind, err := record.ParseKind(args[0])
	if err != nil || f.from == "" {
		return kind, args[1:], err
	}
	listed, err := o.readIDs(f.from, f.encoding)
	return kind, append(listed, args[1:]...), err
}

func (o *operator) readIDs(path string, encoding *encodingFlag) ([]string, error) {
	list, err := o.openImport(path)
	if err != nil {
		return nil, err
	}
	defer list.Close()
	name := path
	if path == scan.Stdin {
		name = "standard input"
	}
	var ids []string
	for line, err := range o.listedLines(list, name, encoding) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, npcwire.Trim(line))
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%s lists no id, so nothing was done", name)
	}
	return ids, nil
}

func withRevokeAdvice(err error, kindWasOmitted bool) error {
	absent, ok := errors.AsType[*registry.AbsentError](err)
	if !ok {
		return err
	}
	advice := "see: assay registry list " + string(absent.Kind)
	if len(absent.Unknown) == 0 {
		advice = "an erased record needs no revoking, so leave it out"
	} else if kindWasOmitted {
		advice += ", or put credential, product or agent before the id; for a claim, use --claim TEXT"
	}
	return fmt.Errorf("nothing was revoked: %w; %s", err, advice)
}

func revokeVerb(dryRun bool) string {
	if dryRun {
		return "would revoke"
	}
	return "revoked"
}

func (o *operator) printRevocation(kind record.Kind, result registry.RevokeResult, dryRun bool) {
	for _, id := range result.Already {
		fmt.Fprintf(o.stdout, "%s %s was revoked already\n", kind, id)
	}
	for _, id := range result.Revoked {
		fmt.Fprintln(o.stdout, revokeVerb(dryRun), kind, id)
	}
	for _, id := range result.StillAnswering {
		o.note("the newer attestation %s still answers for this claim; to withdraw them all, use --claim", id)
	}
}
