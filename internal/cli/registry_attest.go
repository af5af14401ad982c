package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/vouch"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/npc"
)

// claimFlags are the ways to name a claim, for attest and revoke alike.
type claimFlags struct{ text, hash, file string }

func (f *claimFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.text, "claim", "", "the claim's `TEXT`; only its hash is stored")
	command.Flags().StringVar(&f.hash, "claim-hash", "", "the claim's `HASH`")
	command.Flags().StringVar(&f.file, "file", "", "the claim that vouches for `FILE`, which may be of any kind")
	command.MarkFlagsMutuallyExclusive("claim", "claim-hash", "file")
}

// takeFile sets the text to the claim about --file. If it refuses the file, it says why and returns false.
func (f *claimFlags) takeFile(a *app, command *cobra.Command, purpose vouch.Purpose) (ok bool, err error) {
	if f.file == "" {
		return true, nil
	}
	f.text, err = a.claimAbout(command, f.file, purpose)
	if f.text == "" {
		return false, err
	}
	a.note("the claim is: %s", f.text)
	return true, nil
}

// claimHash returns "" if no claim was named.
func (f *claimFlags) claimHash() (string, error) {
	switch {
	case f.text != "":
		question, err := npc.ClaimQuestion(f.text)
		return question.Subject, err
	case f.hash != "":
		return npcwire.ParseClaimHash(f.hash)
	}
	return "", nil
}

func (o *operator) attestCommand() *cobra.Command {
	var claim claimFlags
	var draft record.Draft
	var scope string
	command := &cobra.Command{
		Use:   "attest --claim TEXT | --file FILE",
		Short: "Record a verdict on a claim or a file, and print its id",
		Example: `  assay registry attest --claim "The kettle passed its drop test"` +
			` --findings "Ten drops from one metre."`,
		Args: takes(0, 0, "no arguments, and the claim in --claim or --file"),
		RunE: func(command *cobra.Command, _ []string) error {
			draft.Scope = []byte(scope)
			return o.attest(command, claim, draft)
		},
	}
	claim.addTo(command)
	flags := command.Flags()
	flags.StringVar(&draft.Verdict, "verdict", npcwire.Verified,
		"the `VERDICT`: verified, verified_with_caveats, not_verified or unknown")
	flags.StringVar(&draft.Findings, "findings", "Attested by the registry's operator.",
		"`TEXT` that says what was found")
	flags.StringVar(&scope, "scope", "{}", "a `JSON` object that limits the verdict")
	flags.StringVar(&draft.TestedAt, "tested-at", "", "the `DATE` of the test (default: now)")
	flags.StringVar(&draft.ExpiresAt, "expires-at", "", "the `DATE` at whose start the verdict lapses")
	flags.StringVar(&draft.SubjectType, "subject-type", string(npc.Claim),
		"the subject's `KIND`: claim, credential, product or agent")
	flags.StringVar(&draft.SubjectID, "subject-id", "", "the subject's `ID`, if it is not a claim")
	return command
}

func (o *operator) attest(command *cobra.Command, claim claimFlags, draft record.Draft) error {
	ok, err := claim.takeFile(o.app, command, vouch.ToAttest)
	if !ok {
		return err
	}
	draft.ClaimHash, err = claim.claimHash()
	if err != nil {
		return err
	}
	match, err := draft.Check(time.Now())
	if err != nil {
		return usageError(command, "%v", withRegistryAdvice(err))
	}
	return o.withRegistry(command.Context(), toChangeOrCreate, func(r *registry.Registry) error {
		attested, err := r.Attest(command.Context(), match, registry.Idempotency{})
		if err != nil {
			return err
		}
		fmt.Fprintln(o.stdout, match.Attestation.ID)
		o.printWarnings(attested.Warnings)
		return nil
	})
}

// printWarnings prints the warnings about one record, with the advice that an import gives.
func (o *operator) printWarnings(warnings record.Problems) {
	for _, warning := range warnings {
		o.note("warning: %v", withImportAdvice(importer.Notice{Problems: record.Problems{warning}}))
	}
}
