package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
)

func (a *app) nomueCompareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "compare RECORD TABLE",
		Short: "Say whether a Record's observations are exactly a table's",
		Long: `Say whether a Record's observations are exactly those of a CSV, TSV or .xlsx table,
in any order, and name the rows that were changed, added or left out. Either file may
be - for standard input.

Describe the table with the flags of nomue create. With --unit, each unit must have
the same group and value in both. The Record's result is not checked: use assay verify.

Exits 0 if they are the same; 1 if they differ; and 2 if they could not be compared.`,
		Example: "  assay nomue compare examples/seedlings.json examples/seedlings.csv \\\n" +
			"      --group soil --outcome height_cm --unit pot",
		Args:        takes(2, 2, "a RECORD and a TABLE"),
		Annotations: map[string]string{errorExit: "2"},
	}
	table := addTableFlags(command)
	// These have no effect here. They are accepted so that an author's flags can be pasted whole.
	addDesignFlags(command, &table.layout)
	for _, name := range []string{"unit-type", "independent", "drop-missing", "outcome-label"} {
		command.Flags().Lookup(name).Hidden = true
	}
	a.warnOfReplacedFlags(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		recordPath, tablePath := args[0], args[1]
		if recordPath == scan.Stdin && tablePath == scan.Stdin {
			return usageError(command, "only one of RECORD and TABLE can be standard input")
		}
		layout, err := a.layoutOf(command, table, tablePath)
		if err != nil {
			return err
		}
		return a.compareRecord(recordPath, tablePath, layout)
	}
	return command
}

func (a *app) compareRecord(recordPath, tablePath string, layout study.Layout) error {
	record, err := a.readRecorded(recordPath)
	if err != nil {
		return err
	}
	data, err := a.read(tablePath, study.MaxSize)
	if err != nil {
		return err
	}
	comparison, warnings, err := study.Compare(record, data, layout)
	if err := a.reportTable(tablePath, warnings, err); err != nil {
		return err
	}
	a.printComparison(comparison)
	if !record.Passes() {
		a.note("warning: %s does not pass the protocol's checks; assay verify says why", recordPath)
	}
	if len(comparison.Differences) > 0 {
		a.exitCode = 1
	}
	return nil
}

func (a *app) readRecorded(path string) (study.Recorded, error) {
	data, err := a.read(path, maxRecordFile)
	if err != nil {
		return study.Recorded{}, err
	}
	record, err := study.ReadRecord(data)
	if err != nil {
		return record, fmt.Errorf("%s: %w; name the Record before the table, and see assay verify for its faults",
			path, err)
	}
	return record, nil
}

func (a *app) printComparison(comparison study.Comparison) {
	fmt.Fprintln(a.stdout, comparison.Verdict())
	for _, difference := range comparison.Differences {
		fmt.Fprintf(a.stdout, "  %s: %s\n", difference.Kind, printable.Escape(difference.Message))
	}
	for _, note := range comparison.Notes {
		fmt.Fprintf(a.stdout, "  note: %s\n", printable.Escape(note))
	}
}
