package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/internal/sys/printable"
)

func (a *app) nomueCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "create TABLE",
		Short: "Make a Record of a Welch t-test from a table",
		Long: `Make a Record of a two-sided Welch t-test from a CSV, TSV or .xlsx table, which
may be - for standard input. The Record is verified before it is written. A summary
and a sentence for your paper, in APA style, go to standard error.

Name a group column and an outcome column, or one column for each group. --groups
and --where choose the study's population. They must not be used to exclude values.

A table cannot show how a study was designed, so you must state it. --independent
declares that each value comes from its own unit, with no pairing, repeated
measurement or clustering, and that no value was left out, transformed or weighted.
The one exception is --drop-missing, which the Record declares.`,
		Example: "  assay nomue create examples/seedlings.csv --group soil --outcome height_cm --unit pot \\\n" +
			"      --unit-type pot --independent -o trial.json",
		Args:        takes(1, 1, "one TABLE"),
		Annotations: map[string]string{errorExit: "2"},
	}
	table := addTableFlags(command)
	design := addDesignFlags(command, &table.layout)
	out := outputFlags(command)
	a.warnOfReplacedFlags(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		path := args[0]
		layout, err := a.layoutOf(command, table, path)
		switch {
		case err != nil:
			return err
		case !design.Independent:
			return usageError(command, "state the design: pass --independent if each value comes from its own unit "+
				"and none was left out; a paired design cannot be recorded")
		case design.UnitType == "":
			return usageError(command, "pass --unit-type to say what one unit is, such as plant or participant")
		case out.replaces(path):
			return usageError(command, "the Record would replace its own table; choose another name for it")
		}
		return a.createRecord(path, layout, *design, out)
	}
	return command
}

// addDesignFlags adds the flags with which an author states what a table cannot show.
func addDesignFlags(command *cobra.Command, layout *study.Layout) *study.Design {
	design := &study.Design{}
	flags := command.Flags()
	flags.StringVar(&design.UnitType, "unit-type", "",
		"`TEXT` that says what one unit is, such as plant or participant (required)")
	flags.BoolVar(&design.Independent, "independent", false, "declare the design described above (required)")
	flags.BoolVar(&layout.DropMissing, "drop-missing", false,
		"test without the missing outcomes, and declare them; the protocol calls such a Record inadmissible")
	flags.StringVar(&design.OutcomeLabel, "outcome-label", "",
		"`TEXT` that says what was measured (default: the column's name)")
	return design
}

func (a *app) createRecord(path string, layout study.Layout, design study.Design, out *output) error {
	data, err := a.read(path, study.MaxSize)
	if err != nil {
		return err
	}
	draft, warnings, err := study.Create(data, layout, design)
	if err := a.reportTable(path, warnings, err); err != nil {
		return err
	}
	if err := a.deliver(out, draft.Record); err != nil {
		return err
	}
	for _, line := range draft.Summary {
		a.note("%s", line)
	}
	if out.isFile() {
		a.note("wrote %s, with the digest %s", out.path, draft.Digest)
	}
	for _, caution := range draft.Cautions {
		a.note("warning: %s", caution)
	}
	a.printForPaper(draft.ForPaper)
	a.explain(draft.Findings)
	return nil
}

// printForPaper indents the lines, so that they can be copied whole and no label can pass for a message.
func (a *app) printForPaper(lines []string) {
	if len(lines) > 0 {
		a.note("for the paper:")
	}
	for _, line := range lines {
		fmt.Fprintln(a.stderr, "  "+printable.Escape(line))
	}
}
