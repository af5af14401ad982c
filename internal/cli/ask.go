package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/npc"
)

// An asker is one run of assay ask.
type asker struct {
	*app
	kind      npc.Kind
	asJSON    bool
	byHash    bool
	save      string
	trustKeys []string
	client    *trust.Client
}

func (a *app) askCommand() *cobra.Command {
	command := group("ask", "Ask a registry whether a claim, credential, product or agent is real",
		a.askAbout(npc.Claim, "TEXT", "Ask whether a claim was tested; only its hash is sent"),
		a.askAbout(npc.Credential, "ID", "Ask whether a credential is valid"),
		a.askAbout(npc.Product, "TAG", "Ask whether a product is authentic"),
		a.askAbout(npc.Agent, "ID", "Ask whether an agent is verified"))
	command.Long = command.Short + ".\n\n" + askHelp
	return command
}

const askHelp = `NPC_VERIFY_API_URL names the registry, and NPC_VERIFY_API_KEY holds your API key.
To try it out, start: assay registry serve --demo

With - or no subject, subjects are read from standard input, one a line.

Exit codes: 0 if every subject is verified, authentic or valid, and in force; 1 if
any is not, or is unknown; 2 if any could not be checked.`

func (a *app) askAbout(kind npc.Kind, subject, short string) *cobra.Command {
	ask := &asker{app: a, kind: kind}
	command := &cobra.Command{Use: fmt.Sprintf("%s %s...", kind, subject), Short: short, Long: short + ".\n\n" + askHelp, RunE: ask.run}
	flags := command.Flags()
	flags.BoolVar(&ask.asJSON, "json", false, "print one line of JSON for each subject")
	flags.StringVar(&ask.save, "save", "", "store the signed answer about one subject in `FILE`, for assay verify")
	addTrustKeyFlag(command, &ask.trustKeys)
	if kind == npc.Claim {
		flags.BoolVar(&ask.byHash, "hash", false, "the subjects are claim hashes, not text")
	}
	return command
}

func addTrustKeyFlag(command *cobra.Command, keys *[]string) {
	command.Flags().StringArrayVar(keys, "trust-key", nil, "trust this public `KEY` of the registry, instead of a pin (repeatable)")
}

func (s *asker) run(command *cobra.Command, args []string) error {
	if len(args) == 0 && isTerminal(os.Stdin) {
		return usageError(command, "name a %s, or pipe in a list", s.kind)
	}
	if s.save != "" && (len(args) != 1 || args[0] == scan.Stdin) {
		return usageError(command, "--save takes exactly one subject, as an argument")
	}
	keys, err := trust.ConfiguredKeys(s.trustKeys)
	if err != nil {
		return err
	}
	// Once halt is set no subject can be checked, but with --json each still gets its line.
	var halt error
	s.client, halt = trust.NewClient(trust.ClientOptions{Keys: keys, MayPin: true, Patient: true, OnWait: func(wait time.Duration) {
		s.note("the registry's rate limit is used up; waiting %v", wait)
	}})
	if halt != nil && !s.asJSON {
		return halt
	}

	asked := 0
	for subject, err := range s.subjects(args) {
		if err != nil {
			return err
		}
		asked++
		subject = npcwire.Trim(subject)
		var answer *npc.Answer
		var claimText string
		if halt == nil {
			answer, claimText, halt = s.ask(command.Context(), subject)
		}
		switch {
		case answer != nil:
			if err := s.report(subject, answer, claimText); err != nil {
				return err
			}
		case halt != nil && (!s.asJSON || command.Context().Err() != nil):
			return halt
		case halt != nil:
			s.writeErrorLine(subject, halt)
		}
	}
	if halt == nil && asked == 0 {
		return usageError(command, "standard input names no %s, so nothing was checked", s.kind)
	}
	return halt
}

// subjects yields the arguments, with the lines of standard input in place of "-".
func (s *asker) subjects(args []string) iter.Seq2[string, error] {
	if len(args) == 0 {
		args = []string{scan.Stdin}
	}
	return func(yield func(string, error) bool) {
		for _, arg := range args {
			if arg != scan.Stdin {
				if !yield(arg, nil) {
					return
				}
				continue
			}
			lines := bufio.NewScanner(transform.NewReader(s.stdin, unicode.BOMOverride(transform.Nop)))
			lines.Buffer(nil, npcwire.MaxRequest)
			for lines.Scan() {
				if npcwire.Trim(lines.Text()) != "" && !yield(lines.Text(), nil) {
					return
				}
			}
			if err := lines.Err(); err != nil {
				yield("", fmt.Errorf("standard input: %w; give one subject a line, of at most %d MiB", err, npcwire.MaxRequest>>20))
				return
			}
		}
	}
}

// ask returns an error only if the next subject would fail too. It reports any other, and returns no answer.
func (s *asker) ask(ctx context.Context, subject string) (_ *npc.Answer, claimText string, _ error) {
	question, claimText, err := s.question(subject)
	if err != nil {
		s.unchecked(subject, err)
		return nil, "", nil
	}
	answer, err := s.client.Ask(ctx, question)
	if concernsOneSubject(err) {
		s.unchecked(subject, err)
		return nil, "", nil
	}
	return answer, claimText, err
}

func concernsOneSubject(err error) bool {
	refusal, ok := errors.AsType[*npc.StatusError](err)
	if !ok {
		return errors.Is(err, npc.ErrWithheld)
	}
	switch refusal.Status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return false
	}
	return refusal.Status >= http.StatusBadRequest
}

func (s *asker) report(subject string, answer *npc.Answer, claimText string) error {
	if answer.Standing != npc.InForce {
		s.exitCode = max(s.exitCode, exitDoesNotHold)
	}
	if s.asJSON {
		_, _ = s.stdout.Write(trust.ResultJSON(answer, subject, strictjson.Compact))
	} else {
		render.Answer(s.stdout, subject, answer)
	}
	if answer.Trust == npc.FirstUse {
		s.note("pinned the key of %s on first use; compare it with the operator's: assay pins list", s.client.URL())
	}
	if s.save != "" {
		return s.saveAnswer(trust.EncodeAnswer(s.client.URL(), answer, claimText))
	}
	return s.stdout.Flush()
}

func (s *asker) question(subject string) (question npc.Question, claimText string, err error) {
	switch {
	case s.kind != npc.Claim:
		err = npcwire.CheckID(subject)
	case s.byHash:
		_, err = npcwire.ParseClaimHash(subject)
	default:
		if _, notHash := npcwire.ParseClaimHash(subject); notHash == nil {
			s.note("the claim is taken as text; if it is a hash, add --hash")
		}
		question, err = npc.ClaimQuestion(subject)
		return question, subject, err
	}
	return npc.Question{Kind: s.kind, Subject: subject}, "", err
}

// unchecked reports a subject that has no answer. With --json it still gets its line.
func (s *asker) unchecked(subject string, cause error) {
	s.exitCode = exitUnchecked
	if s.asJSON {
		s.writeErrorLine(subject, cause)
	}
	s.note("%s %s: not checked: %v", s.kind, printable.Cut(subject, 80), cause)
}

func (s *asker) writeErrorLine(subject string, cause error) {
	_, _ = s.stdout.Write(strictjson.MarshalForTerminal(struct {
		Kind    npc.Kind `json:"subject_kind"`
		Subject string   `json:"subject_id"`
		Error   string   `json:"error"`
	}{s.kind, subject, cause.Error()}, strictjson.Compact))
	_ = s.stdout.Flush() // an error stays in the writer, for Main
}

// saveAnswer replaces only an earlier saved answer, so that a slip cannot destroy another file.
func (s *asker) saveAnswer(saved []byte) error {
	old, err := safefile.Read(s.save, trust.MaxSavedSize)
	replace := err == nil && (len(old) == 0 || trust.IsSavedAnswer(old))
	err = safefile.Write(s.save, saved, safefile.WriteOptions{Overwrite: replace})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("--save: %s exists and is not a saved answer; choose another name", s.save)
	}
	return err
}
