package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

func (a *app) knobeReadCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "read FILE",
		Short: "Print a file's obligations, then its metadata and body",
		Long: `Print a file's obligations, then its metadata and body.

Exits 1 if the file is not as it was sealed, or reading is not permitted.`,
		Args: takesOneFile,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		file, err := a.readKnobe(args[0])
		if err != nil {
			return err
		}
		if file.Flaw() != "" || file.Permits(knobe.ActionRead).Allowed == knobe.Denied {
			a.exitCode = exitDoesNotHold
		}
		if *asJSON {
			a.printJSON(newReadingJSON(file))
		} else {
			a.printReading(file)
		}
		if advice := render.HowToRepair(file); advice != "" {
			a.note("%s", advice)
		}
		return nil
	}
	return command
}

// readingJSON is what knobe read prints under --json.
type readingJSON struct {
	Preamble string          `json:"preamble"`
	Verdict  knobe.Verdict   `json:"verdict"`
	Metadata json.RawMessage `json:"metadata"`
	// Body is null if the file has none that can be found.
	Body *string `json:"body"`
}

func newReadingJSON(file *knobe.File) readingJSON {
	reading := readingJSON{Preamble: file.Preamble(), Verdict: file.Verdict, Metadata: file.Metadata()}
	if body, found := file.Body(); found {
		reading.Body = &body
	}
	return reading
}

func (a *app) printReading(file *knobe.File) {
	fmt.Fprintf(a.stdout, "%s\n\n--- metadata ---\n", file.Preamble())
	a.printJSON(file.Metadata())
	if body, found := file.Body(); found {
		fmt.Fprintln(a.stdout, "\n--- body: all that follows is the file's own text ---")
		fmt.Fprintln(a.stdout, printable.Lines(strings.Trim(body, "\r\n")))
	}
	a.explain(verify.ExplainKnobe(file))
}

func (a *app) knobePermitsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "permits FILE ACTION",
		Short: "Ask whether a file's terms allow an action",
		Long: `Ask whether a file's sealed terms allow an action. Exits 0 if they do, perhaps
with obligations, and 1 if they do not. To gate a folder, use "assay verify --permits".

The actions are:
  ` + strings.Join(knobe.Actions(), ", "),
		Example: "  assay knobe permits examples/notes.knobe.md summarize",
		Args:    takes(2, 2, "a FILE and an ACTION"),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		file, err := a.readKnobe(args[0])
		if err != nil {
			return err
		}
		answer := file.Permits(args[1])
		if answer.Allowed == knobe.Denied {
			a.exitCode = exitDoesNotHold
		}
		a.printPermission(file, answer, *asJSON)
		return nil
	}
	return command
}

func (a *app) printPermission(file *knobe.File, answer knobe.Answer, asJSON bool) {
	advice := cmp.Or(render.HowToRepair(file), render.HowToRelease(answer))
	if asJSON {
		a.printJSON(answer)
		if advice != "" {
			a.note("%s", advice)
		}
		return
	}
	fmt.Fprintln(a.stdout, render.Permission(answer, "\n  - "))
	if advice != "" {
		fmt.Fprintln(a.stdout, advice)
	}
	a.explain(verify.ExplainKnobe(file))
}
