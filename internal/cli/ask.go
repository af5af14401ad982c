package cli

import (
	"fmt"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/npc"
)

func (a *app) askCommand() *cobra.Command {
	command := group("ask", "Ask a registry whether a claim, credential, product or agent is real",
		a.askAbout(npc.Claim, "TEXT", "Ask whether a claim was tested; only its hash is sent"),
		a.askAbout(npc.Credential, "ID", "Ask whether a credential is valid"),
		a.askAbout(npc.Product, "TAG", "Ask whether a product is authentic"),
		a.askAbout(npc.Agent, "ID", "Ask whether an agent is verified"),
		a.askAbout(npc.Link, "URL", "Ask about the record behind a link or a QR code, with no API key"))
	command.Long = command.Short + ".\n\n" + askHelp
	return command
}

const askHelp = `NPC_VERIFY_API_URL names the registry, and NPC_VERIFY_API_KEY holds your API key.
To try it out, start: assay registry serve --demo

A link needs no API key, and is followed only to that registry or to a pinned one.

With - or no subject, subjects are read from standard input, one a line.

Exit codes: 0 if every subject is verified, authentic or valid, and in force; 1 if
any is not, or is unknown; 2 if any could not be checked.`

func (a *app) askAbout(kind npc.Kind, subject, short string) *cobra.Command {
	ask := &asker{app: a, kind: kind}
	command := &cobra.Command{
		Use:   fmt.Sprintf("%s %s...", kind, subject),
		Short: short,
		Long:  short + ".\n\n" + askHelp,
		RunE:  ask.run,
	}
	flags := command.Flags()
	flags.BoolVar(&ask.asJSON, "json", false, "print one line of JSON for each subject")
	flags.StringVar(&ask.save, "save", "", "store the signed answer about one subject in `FILE`, for assay verify")
	ask.readSettings = registryTrustFlags(command)
	ask.encoding = addEncodingFlag(command, "the list on standard input")
	if kind == npc.Claim {
		flags.BoolVar(&ask.byHash, "hash", false, "the subjects are claim hashes, not text")
	}
	if kind == npc.Credential || kind == npc.Link {
		flags.StringVar(&ask.holder, "holder", "", "say yes only if the credential's holder has this `NAME`")
	}
	return command
}

// An asker is one run of assay ask.
type asker struct {
	*app
	kind         npc.Kind
	asJSON       bool
	byHash       bool
	save         string
	holder       string
	encoding     *encodingFlag
	readSettings func() (trust.Settings, error)

	registries *trust.Registries
	// configured is nil for links, which name their own registries.
	configured *trust.Client
	// stoppedBy is an error after which no subject can be checked.
	stoppedBy error
}

func (s *asker) run(command *cobra.Command, args []string) error {
	if len(args) == 0 && isTerminal(os.Stdin) {
		return usageError(command, "name a %s, or pipe in a list", s.kind)
	}
	if s.save != "" && (len(args) != 1 || args[0] == scan.Stdin) {
		return usageError(command, "--save takes exactly one subject, as an argument")
	}
	// An empty variable in a script must not turn the check of the name off.
	if command.Flags().Changed("holder") && npcwire.Trim(s.holder) == "" {
		return usageError(command, "--holder needs a name")
	}
	settings, err := s.readSettings()
	if err != nil {
		return err
	}
	options := s.withWarnings(settings).ClientOptions()
	options.MayPin = true
	options.Patient = true
	s.registries = trust.NewRegistries(options)
	if s.kind != npc.Link {
		s.configured, s.stoppedBy = s.registries.Configured()
	}
	if s.stoppedBy != nil && len(args) == 1 && s.isLinkForID(args[0]) {
		// A link needs neither the registry's address nor an API key, so do not send its reader to get them.
		s.stoppedBy = errLinkForID
	}
	// With --json the run goes on even when it is stopped, so that each subject still gets its line.
	if s.stoppedBy != nil && !s.asJSON {
		return s.stoppedBy
	}

	asked := 0
	for subject, err := range s.subjects(args) {
		if err != nil {
			return err
		}
		asked++
		if err := s.askOne(command.Context(), npcwire.Trim(subject)); err != nil {
			return err
		}
	}
	if s.stoppedBy == nil && asked == 0 {
		return usageError(command, "standard input names no %s, so nothing was checked", s.kind)
	}
	return s.stoppedBy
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
			for line, err := range s.listedLines(s.stdin, "standard input", s.encoding) {
				if !yield(line, err) {
					return
				}
			}
		}
	}
}
