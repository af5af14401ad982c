package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// recordFlags are the flags of nomue create.
type recordFlags struct {
	layout                          study.Layout
	unitType, outcomeLabel, decimal string
	labels                          []string
	independent                     bool
	encoding                        *encodingFlag
	out                             *output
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
	f := addRecordFlags(command)
	a.warnOfReplacedFlags(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		if problem := f.problem(); problem != "" {
			return usageError(command, "%s", problem)
		}
		return a.createRecord(args[0], f)
	}
	return command
}

func addRecordFlags(command *cobra.Command) *recordFlags {
	f := &recordFlags{}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.layout.Group, "group", "", "the `COLUMN` that names each row's group")
	flags.StringVar(&f.layout.Outcome, "outcome", "", "the `COLUMN` of measured values")
	flags.StringSliceVar(&f.layout.Columns, "columns", nil,
		"in place of those two: the columns `A,B` that each hold one group's values")
	flags.StringVar(&f.layout.Unit, "unit", "",
		"the `COLUMN` of unit ids, which must not repeat (default: number the units)")
	flags.StringVar(&f.unitType, "unit-type", "",
		"`TEXT` that says what one unit is, such as plant or participant (required)")
	flags.BoolVar(&f.independent, "independent", false, "declare the design described above (required)")
	flags.StringSliceVar(&f.layout.Order, "order", nil,
		"the groups `A,B`, to estimate A minus B (default: as they first appear)")
	flags.StringSliceVar(&f.labels, "labels", nil, "labels `A,B` for the groups, in that order (default: their names)")
	flags.StringVar(&f.outcomeLabel, "outcome-label", "",
		"`TEXT` that says what was measured (default: the column's name)")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `MARK`, point or comma, if the numbers leave it open")
	flags.StringVar(&f.layout.Sheet, "sheet", "", "the `NAME` of a workbook's sheet, if several have the columns")
	f.encoding = addEncodingFlag(command, "the table")
	f.out = outputFlags(command)
	return f
}

// warnOfReplacedFlags makes each flag that takes one text warn when a second value replaces its first.
func (a *app) warnOfReplacedFlags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" {
			flag.Value = &replaceableValue{Value: flag.Value, flag: flag, app: a}
		}
	})
}

// A replaceableValue is the value of a flag that warns when it is replaced.
type replaceableValue struct {
	pflag.Value
	flag *pflag.Flag
	app  *app
}

func (v *replaceableValue) Set(text string) error {
	earlier := v.String()
	err := v.Value.Set(text)
	if err == nil && v.flag.Changed && v.String() != earlier {
		v.app.note("warning: --%s was given more than once, so %q replaces %q", v.flag.Name, text, earlier)
	}
	return err
}

// problem returns what is wrong with the combination of flags, or "".
func (f *recordFlags) problem() string {
	isLong := f.layout.Group != "" || f.layout.Outcome != ""
	isWide := f.layout.Columns != nil
	isPair := func(list []string) bool { return list == nil || len(list) == 2 }
	switch {
	case isLong == isWide, isLong && (f.layout.Group == "" || f.layout.Outcome == ""):
		return "give --group and --outcome, or else --columns"
	case !isPair(f.layout.Columns) || !isPair(f.layout.Order) || !isPair(f.labels):
		return "--columns, --order and --labels each take two names with a comma between them"
	case isWide && f.layout.Unit != "":
		return "--unit cannot go with --columns: a row would give one unit two values, which is a paired design"
	case f.labels != nil && f.labels[0] == f.labels[1]:
		return "--labels must differ"
	case !f.independent:
		return "state the design: pass --independent if each value comes from its own unit and none was left out; " +
			"a paired design cannot be recorded"
	case f.unitType == "":
		return "pass --unit-type to say what one unit is, such as plant or participant"
	case f.decimal != "" && f.decimal != "point" && f.decimal != "comma":
		return "--decimal must be point or comma"
	}
	return ""
}

func (a *app) createRecord(path string, f *recordFlags) error {
	s, err := a.readStudy(path, f)
	if err != nil {
		return err
	}
	record, err := nomue.Create(s)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := a.deliver(f.out, record); err != nil {
		return err
	}
	result := nomue.Verify(record)
	a.summarizeNewRecord(result, f.out)
	a.warnOfArithmetic(verify.ExplainRecord(record, result))
	return nil
}

// readStudy reads the table, and adds what the flags say about the study.
func (a *app) readStudy(path string, f *recordFlags) (nomue.Study, error) {
	data, err := a.read(path, study.MaxSize)
	if err != nil {
		return nomue.Study{}, err
	}
	layout := f.layout
	layout.Decimal = map[string]rune{"point": '.', "comma": ','}[f.decimal]
	layout.Decoding = a.decoding(f.encoding, path)
	s, warnings, err := study.Read(data, layout)
	for _, warning := range warnings {
		a.note("warning: %s: %s", path, warning)
	}
	if err != nil {
		return nomue.Study{}, fmt.Errorf("%s: %w", path, withTableAdvice(err))
	}
	s.Independent = f.independent
	s.UnitType = f.unitType
	s.Outcome = cmp.Or(f.outcomeLabel, s.Outcome)
	for i, label := range f.labels {
		s.Groups[i].Label = label
	}
	return s, nil
}

// withTableAdvice adds the flag that corrects a fault of a table, where one does.
func withTableAdvice(err error) error {
	if several, ok := errors.AsType[*study.Error](err); ok {
		advised := &study.Error{}
		for _, fault := range several.Faults {
			advised.Faults = append(advised.Faults, withTableAdvice(fault))
		}
		return advised
	}
	if _, ok := errors.AsType[*table.SheetChoiceError](err); ok {
		return fmt.Errorf("%w; choose one with --sheet", err)
	}
	if _, ok := errors.AsType[*study.DecimalMarkError](err); ok {
		return fmt.Errorf("%w; pass --decimal point or --decimal comma", err)
	}
	if _, ok := errors.AsType[*study.OrderError](err); ok {
		return fmt.Errorf("--order must name each group once, but %w", err)
	}
	return err
}

func (a *app) summarizeNewRecord(result *nomue.Result, out *output) {
	first, second := result.Record.Groups[0], result.Record.Groups[1]
	a.note("group order: %q (n = %d) minus %q (n = %d)",
		first.Label, len(first.Values), second.Label, len(second.Values))

	recomputed := result.Report.Recomputation().Evidence.Recomputed
	interval := recomputed.EffectEstimate.ConfidenceInterval
	test := recomputed.Test
	a.note("difference %.5g, 95%% interval %.5g to %.5g; t = %.5g, df = %.5g, p = %.4g",
		recomputed.EffectEstimate.Estimate, interval.Lower, interval.Upper,
		test.TestStatistic, test.DegreesOfFreedom, test.PValue)
	if out.isFile() {
		a.note("wrote %s, with the digest %s", out.path, result.Report.RecordReference.ContentDigest)
	}
}

// warnOfArithmetic passes on the findings about a new Record, which can only concern its arithmetic.
func (a *app) warnOfArithmetic(findings []verify.Finding) {
	for _, finding := range findings {
		if finding.Code == verify.CodeReferenceDisagrees {
			a.note("warning: nomue-verifier 0.2.1-rc.0 may fail this Record")
		} else {
			a.note("warning: exact arithmetic disagrees with the figures that the protocol requires")
		}
	}
	a.explain(findings)
}
