package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/internal/format/table"
)

// tableFlags say where a table keeps a study. nomue create and nomue compare share them.
type tableFlags struct {
	layout   study.Layout
	where    []string
	decimal  string
	encoding *encodingFlag
}

func addTableFlags(command *cobra.Command) *tableFlags {
	f := &tableFlags{}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.layout.Group, "group", "", "the `COLUMN` that names each row's group")
	flags.StringVar(&f.layout.Outcome, "outcome", "", "the `COLUMN` of measured values")
	flags.StringSliceVar(&f.layout.Columns, "columns", nil,
		"in place of those two: the columns `A,B` that each hold one group's values")
	flags.StringVar(&f.layout.Unit, "unit", "", "the `COLUMN` of unit ids, which must not repeat")
	flags.StringSliceVar(&f.layout.Groups, "groups", nil,
		"the two groups `A,B` to compare, of several; the estimate is A minus B")
	flags.StringArrayVar(&f.where, "where", nil,
		"use only the rows with `COLUMN=VALUE`; repeat it for more columns")
	flags.StringSliceVar(&f.layout.Order, "order", nil,
		"the only two groups `A,B`, to estimate A minus B (default: as they first appear)")
	flags.StringSliceVar(&f.layout.Labels, "labels", nil,
		"labels `A,B` for the groups in the Record, in that order (default: their names)")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `MARK`, point or comma, if the numbers leave it open")
	flags.StringVar(&f.layout.Sheet, "sheet", "", "the `NAME` of a workbook's sheet, if several have the columns")
	f.encoding = addEncodingFlag(command, "the table")
	return f
}

// layoutOf returns the layout of the table at path, or a usage error.
func (a *app) layoutOf(command *cobra.Command, f *tableFlags, path string) (layout study.Layout, err error) {
	layout = f.layout
	if err := layout.Check(); err != nil {
		return layout, usageError(command, "%s", inFlags(err))
	}
	if layout.Where, err = study.ParseConditions(f.where); err != nil {
		return layout, usageError(command, "--where: %v", err)
	}
	if layout.Decimal, err = study.ParseDecimal(f.decimal); err != nil {
		return layout, usageError(command, "--decimal %v", err)
	}
	layout.Decoding = a.decoding(f.encoding, path)
	return layout, nil
}

// inFlags words an error of [study.Layout.Check] with the names of the flags.
func inFlags(err error) string {
	switch {
	case errors.Is(err, study.ErrNoColumns):
		return "give --group and --outcome, or else --columns"
	case errors.Is(err, study.ErrNotTwoNames):
		return "--columns, --groups, --order and --labels each take two names with a comma between them"
	case errors.Is(err, study.ErrSameNames):
		return "the two names in --groups or --labels must differ"
	case errors.Is(err, study.ErrUnitInWideTable):
		return "--unit cannot go with --columns: " + err.Error()
	case errors.Is(err, study.ErrGroupsInWideTable):
		return "--groups cannot go with --columns: " + err.Error()
	case errors.Is(err, study.ErrGroupsWithOrder):
		return "--order cannot go with --groups: " + err.Error()
	}
	return err.Error()
}

// reportTable prints a table's warnings, and returns its error with the table's name and any advice.
func (a *app) reportTable(path string, warnings []string, err error) error {
	for _, warning := range warnings {
		a.note("warning: %s: %s", path, warning)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, study.Advise(err, withTableAdvice))
	}
	return nil
}

// withTableAdvice adds the flag that resolves a fault of a table, where one does.
func withTableAdvice(fault error) error {
	if _, ok := errors.AsType[*table.SheetChoiceError](fault); ok {
		return fmt.Errorf("%w; choose one with --sheet", fault)
	}
	if _, ok := errors.AsType[*study.OrderError](fault); ok {
		return fmt.Errorf("--order must name each group once, but %w", fault)
	}
	if _, ok := errors.AsType[*study.GroupNamesError](fault); ok {
		return fmt.Errorf("%w; if they are the same, give the Record's names in that order with --labels", fault)
	}
	switch {
	case errors.Is(fault, study.ErrDecimalMark):
		return fmt.Errorf("%w; pass --decimal point or --decimal comma", fault)
	case errors.Is(fault, study.ErrThirdGroup), errors.Is(fault, study.ErrConditionOnGroup):
		return fmt.Errorf("%w; to compare two of several groups, pass --groups A,B", fault)
	case errors.Is(fault, study.ErrMissingGroup):
		return fmt.Errorf("%w; if the group is not known, --groups A,B takes only the rows of those two", fault)
	case errors.Is(fault, study.ErrMissingOutcome):
		return fmt.Errorf("%w; --drop-missing tests the other values, in a Record that declares the gaps", fault)
	case errors.Is(fault, study.ErrConditionOnOutcome):
		return fmt.Errorf("--where: %w", fault)
	}
	return fault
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
