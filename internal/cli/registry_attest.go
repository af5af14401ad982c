package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// claimFlags are the ways to name a claim, for attest and revoke alike.
type claimFlags struct{ text, hash, file string }

func (f *claimFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.text, "claim", "", "the claim's `TEXT`; only its hash is stored")
	command.Flags().StringVar(&f.hash, "claim-hash", "", "the claim's `HASH`")
	command.Flags().StringVar(&f.file, "file", "", "the claim that vouches for the Record or KNOBE in `FILE`")
	command.MarkFlagsMutuallyExclusive("claim", "claim-hash", "file")
}

// takeFile sets the text to the claim about --file. A file that fails its checks
// cannot be attested, but can be withdrawn as long as a hash covers its content.
func (f *claimFlags) takeFile(a *app, command *cobra.Command, mustPass bool) (ok bool, _ error) {
	if f.file == "" {
		return true, nil
	}
	_, report, err := a.checkFile(command, f.file)
	switch {
	case err != nil:
		return false, err
	case mustPass && report.Gate != verify.Pass:
		a.refuse(report, "not attested, as it does not pass its checks")
	case report.Claim() == "":
		a.refuse(report, "no seal or digest covers its content, so no claim can be about it")
	default:
		f.text = report.Claim()
		a.note("the claim is: %s", f.text)
	}
	return f.text != "", nil
}

// resolve returns the claim's hash, or "" if no claim was named.
func (f *claimFlags) resolve() (string, error) {
	switch {
	case f.text != "":
		question, err := npc.ClaimQuestion(f.text)
		return question.Subject, err
	case f.hash != "":
		return npcwire.ParseClaimHash(f.hash)
	}
	return "", nil
}

// A draft is an attestation as the flags give it. It goes through the checks of POST /v1/attestations.
type draft struct {
	SubjectType string          `json:"subject_type"`
	SubjectID   string          `json:"subject_id"`
	ClaimHash   string          `json:"claim_hash,omitempty"`
	Verdict     string          `json:"verdict"`
	Scope       json.RawMessage `json:"scope"`
	TestedAt    string          `json:"tested_at"`
	ExpiresAt   string          `json:"expires_at,omitempty"`
	Findings    string          `json:"findings_summary"`
}

func (d draft) check(scope string) (*record.Match, error) {
	if _, err := strictjson.Decode([]byte(scope), record.MaxDepth-1); err != nil {
		return nil, fmt.Errorf(`--scope must be a JSON object such as {"batch":7}: %w`, err)
	}
	if d.ClaimHash != "" {
		d.SubjectID = cmp.Or(d.SubjectID, npcwire.ClaimSubject(d.ClaimHash))
	} else if d.SubjectType == string(npc.Claim) {
		return nil, errors.New("name a claim with --claim or --file, or another subject with --subject-type and --subject-id")
	}
	d.Scope, d.TestedAt = json.RawMessage(scope), cmp.Or(d.TestedAt, npcwire.FormatTime(time.Now()))
	return record.ParseRequest(strictjson.ValueOf(d))
}

func (o *operator) attestCommand() *cobra.Command {
	var claim claimFlags
	var d draft
	var scope string
	command := &cobra.Command{
		Use:     "attest --claim TEXT | --file FILE",
		Short:   "Record a verdict on a claim or a file, and print its id",
		Example: `  assay registry attest --claim "The kettle passed its drop test" --findings "Ten drops from one metre."`,
		Args:    takes(0, 0, "no arguments, and the claim in --claim or --file"),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if ok, err := claim.takeFile(o.app, command, true); !ok {
				return err
			}
			if d.ClaimHash, err = claim.resolve(); err != nil {
				return err
			}
			match, err := d.check(scope)
			if err != nil {
				return usageError(command, "%v", err)
			}
			return o.with(command.Context(), orCreate, func(r *registry.Registry) error {
				_, err := r.Attest(command.Context(), match, registry.Idempotency{})
				if err == nil {
					fmt.Fprintln(o.stdout, match.Attestation.ID)
				}
				return err
			})
		},
	}
	claim.addTo(command)
	flags := command.Flags()
	flags.StringVar(&d.Verdict, "verdict", npcwire.Verified, "the `VERDICT`: verified, verified_with_caveats, not_verified or unknown")
	flags.StringVar(&d.Findings, "findings", "Attested by the registry's operator.", "`TEXT` that says what was found")
	flags.StringVar(&scope, "scope", "{}", "a `JSON` object that limits the verdict")
	flags.StringVar(&d.TestedAt, "tested-at", "", "the `DATE` of the test (default: now)")
	flags.StringVar(&d.ExpiresAt, "expires-at", "", "the `DATE` at whose start the verdict lapses")
	flags.StringVar(&d.SubjectType, "subject-type", string(npc.Claim), "the subject's `KIND`: claim, credential, product or agent")
	flags.StringVar(&d.SubjectID, "subject-id", "", "the subject's `ID`, if it is not a claim")
	return command
}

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
			if ok, err := claim.takeFile(o.app, command, false); !ok {
				return err
			}
			hash, err := claim.resolve()
			if err != nil {
				return err
			}
			if (hash == "") == (len(args) == 0) {
				return usageError(command, "name either a record or a claim")
			}
			kind := record.KindAttestation
			if len(args) == 2 {
				if args[0] == string(npc.Claim) {
					return usageError(command, "name a claim with --claim TEXT or --claim-hash HASH")
				}
				if kind, err = parseKind(args[0]); err != nil {
					return err
				}
			}
			return o.with(command.Context(), existing, func(r *registry.Registry) (err error) {
				var result registry.RevokeResult
				if hash != "" {
					result, err = r.RevokeClaim(command.Context(), hash, reason)
				} else if result, err = r.Revoke(command.Context(), kind, args[len(args)-1], reason); len(args) == 1 && errors.Is(err, registry.ErrUnknown) {
					err = fmt.Errorf("%w, or put credential, product or agent before the id; for a claim, use --claim TEXT", err)
				}
				if err == nil {
					o.reportRevocation(kind, result)
				}
				return err
			})
		},
	}
	claim.addTo(command)
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` for the history; it is never served")
	return command
}

func (o *operator) reportRevocation(kind record.Kind, result registry.RevokeResult) {
	for _, id := range result.Already {
		fmt.Fprintf(o.stdout, "%s %s was revoked already\n", kind, id)
	}
	for _, id := range result.Revoked {
		fmt.Fprintf(o.stdout, "revoked %s %s\n", kind, id)
	}
	if result.StillAnswering != "" {
		o.note("the newer attestation %s still answers for this claim; to withdraw them all, use --claim", result.StillAnswering)
	}
}
