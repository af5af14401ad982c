package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

type recordFlags struct {
	layout                          study.Layout
	unitType, outcomeLabel, decimal string
	labels                          []string
	independent                     bool
}

func (a *app) nomueCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "create TABLE",
		Short: "Make a Record of a Welch t-test from a table",
		Long: `Make a Record of a two-sided Welch t-test from a CSV, TSV or .xlsx table, which
may be - for standard input. The Record is verified before it is written.

Name a group column and an outcome column, or one column for each group.

A table cannot show how a study was designed, so you must state it. --independent
declares that each value comes from its own unit, with no pairing, repeated
measurement or clustering, and that no value was left out, transformed or weighted.`,
		Example: "  assay nomue create examples/seedlings.csv --group soil --outcome height_cm --unit pot \\\n" +
			"      --unit-type pot --independent -o trial.json",
		Args:        takes(1, 1, "one TABLE"),
		Annotations: map[string]string{errorExit: "2"},
	}
	var f recordFlags
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.layout.Group, "group", "", "the `COLUMN` that names each row's group")
	flags.StringVar(&f.layout.Outcome, "outcome", "", "the `COLUMN` of measured values")
	flags.StringSliceVar(&f.layout.Columns, "columns", nil, "in place of those two: the columns `A,B` that each hold one group's values")
	flags.StringVar(&f.layout.Unit, "unit", "", "the `COLUMN` of unit ids, which must not repeat (default: number the units)")
	flags.StringVar(&f.unitType, "unit-type", "", "`TEXT` that says what one unit is, such as plant or participant (required)")
	flags.BoolVar(&f.independent, "independent", false, "declare the design described above (required)")
	flags.StringSliceVar(&f.layout.Order, "order", nil, "the groups `A,B`, to estimate A minus B (default: as they first appear)")
	flags.StringSliceVar(&f.labels, "labels", nil, "labels `A,B` for the groups, in that order (default: their names)")
	flags.StringVar(&f.outcomeLabel, "outcome-label", "", "`TEXT` that says what was measured (default: the column's name)")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `MARK`, point or comma, if the numbers leave it open")
	flags.StringVar(&f.layout.Sheet, "sheet", "", "the `NAME` of a workbook's sheet, if several have the columns")
	out := outputFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if problem := f.problem(); problem != "" {
			return usageError(command, "%s", problem)
		}
		return a.createRecord(args[0], f, out)
	}
	return command
}

func (f recordFlags) problem() string {
	long, wide := f.layout.Group != "" || f.layout.Outcome != "", f.layout.Columns != nil
	isPair := func(list []string) bool { return list == nil || len(list) == 2 }
	switch {
	case long == wide || long && (f.layout.Group == "" || f.layout.Outcome == ""):
		return "give --group and --outcome, or else --columns"
	case !isPair(f.layout.Columns) || !isPair(f.layout.Order) || !isPair(f.labels):
		return "--columns, --order and --labels each take two names with a comma between them"
	case wide && f.layout.Unit != "":
		return "--unit cannot go with --columns: a row would give one unit two values, which is a paired design"
	case f.labels != nil && f.labels[0] == f.labels[1]:
		return "--labels must differ"
	case !f.independent:
		return "state the design: pass --independent if each value comes from its own unit and none was left out; a paired design cannot be recorded"
	case f.unitType == "":
		return "pass --unit-type to say what one unit is, such as plant or participant"
	case f.decimal != "" && f.decimal != "point" && f.decimal != "comma":
		return "--decimal must be point or comma"
	}
	return ""
}

func (a *app) createRecord(path string, f recordFlags, out *output) error {
	data, err := a.read(path, study.MaxSize)
	if err != nil {
		return err
	}
	f.layout.Decimal = map[string]rune{"point": '.', "comma": ','}[f.decimal]
	s, err := study.Read(data, f.layout)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s.Independent, s.UnitType, s.Outcome = f.independent, f.unitType, cmp.Or(f.outcomeLabel, s.Outcome)
	for i, label := range f.labels {
		s.Groups[i].Label = label
	}
	record, err := nomue.Create(s)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := a.deliver(out, record); err != nil {
		return err
	}

	result := nomue.Verify(record)
	test := result.Report.Recomputation().Evidence.Recomputed
	effect, interval := test.EffectEstimate, test.EffectEstimate.ConfidenceInterval
	a.note("group order: %q (n = %d) minus %q (n = %d)", s.Groups[0].Label, len(s.Groups[0].Values), s.Groups[1].Label, len(s.Groups[1].Values))
	a.note("difference %.5g, 95%% interval %.5g to %.5g; t = %.5g, df = %.5g, p = %.4g",
		effect.Estimate, interval.Lower, interval.Upper, test.Test.TestStatistic, test.Test.DegreesOfFreedom, test.Test.PValue)
	if out.isFile() {
		a.note("wrote %s, with the digest %s", out.path, result.Report.RecordReference.ContentDigest)
	}
	if findings := verify.ExplainRecord(record, result); len(findings) > 0 {
		a.note("warning: exact arithmetic disagrees with the figures that the protocol requires")
		a.explain(findings)
	}
	return nil
}
