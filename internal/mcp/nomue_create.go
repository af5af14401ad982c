package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/author/study"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
)

const recordSuffix = ".nomue.json"

// tableTurn lets one call at a time work on a table. The budget for files counts only their
// bytes, and a small workbook or a short list of numbers takes far more than that.
var tableTurn = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(1) })

func (s *Server) addNomueCreate() {
	s.add(tool{
		name:  "nomue_create",
		title: "Make a nomue Record from a table",
		description: "Run a two-sided Welch t-test on two independent groups in a table, and make a checkable " +
			"nomue Record of it. Give exactly one of file_path and csv_text, and either group and outcome, or " +
			"columns. Returns a summary with a sentence in APA style, and then the Record, which it writes only " +
			"if output_path is given. A table cannot show its design, so ask the user rather than guess. Do not " +
			"use it for paired or repeated measurements. Pass every warning on to the user, and never edit the " +
			"data to get past an error.",
		params: slices.Concat(tableParams(), designParams(), s.outputParams(recordSuffix)),
		writes: !s.ReadOnly,
		run:    s.createRecord,
	})
}

func tableParams() []param {
	return []param{
		optional("file_path", stringParam,
			"The path of a CSV, TSV or .xlsx table. Prefer this when there is a file, since copying can change it."),
		optional("csv_text", stringParam, "The table's whole text, with its header row."),
		optional("group", stringParam, "The column that names each row's group."),
		optional("outcome", stringParam, "The column of measured values."),
		optional("columns", stringsParam, "In place of group and outcome: two columns, one for each group's values."),
		optional("unit", stringParam, "The column of unit ids, which must not repeat."),
		optional("groups", stringsParam,
			"The two groups to compare, in order; the estimate is the first minus the second. Rows of other "+
				"groups are left out. The default is the table's only two, as they first appear."),
		optional("where", stringsParam,
			`Conditions such as "dose=1" that every row must meet. They choose the study's population, and must `+
				"never be used to exclude values."),
		optional("labels", stringsParam, "Two labels for the groups, in order. The default is their names."),
		optional("decimal", stringParam, "point or comma, if the numbers leave their decimal mark open."),
		optional("sheet", stringParam, "The name of a workbook's sheet, if several have the columns."),
		optional("encoding", stringParam, "The encoding of file_path, such as windows-1251, if it is not UTF-8."),
	}
}

func designParams() []param {
	return []param{
		required("independent", boolParam,
			"true only if the user has said that each value comes from its own unit, with no pairing, repeated "+
				"measurement or clustering, and that no value was left out, transformed or weighted."),
		required("unit_type", stringParam, "What one unit is, such as plant or participant."),
		optional("drop_missing", boolParam,
			"Test without the missing outcomes, and declare them. The protocol calls such a Record inadmissible, "+
				"so it will fail its check. Only if the user says so."),
		optional("outcome_label", stringParam, "What was measured. The default is the column's name."),
	}
}

func (s *Server) createRecord(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	path, err := s.outputPath(args, recordSuffix)
	if err != nil {
		return nil, err
	}
	layout, err := layoutOf(args)
	if err != nil {
		return nil, err
	}
	design, err := designOf(args)
	if err != nil {
		return nil, err
	}
	data, release, err := s.readTable(ctx, args)
	defer release()
	if err != nil {
		return nil, err
	}
	draft, warnings, err := draftRecord(ctx, data, layout, design)
	if err != nil {
		return nil, explainTableError(err, warnings)
	}
	block, err := s.deliver(ctx, draft.Record, path, args.flag("overwrite"))
	if err != nil {
		return nil, err
	}
	return textResult(describeDraft(draft, warnings, path), block), nil
}

func layoutOf(args arguments) (layout study.Layout, err error) {
	layout = study.Layout{
		Group:       args.text("group"),
		Outcome:     args.text("outcome"),
		Columns:     args.texts("columns"),
		Unit:        args.text("unit"),
		Groups:      args.texts("groups"),
		Labels:      args.texts("labels"),
		DropMissing: args.flag("drop_missing"),
		Sheet:       args.text("sheet"),
	}
	if layout.Where, err = study.ParseConditions(args.texts("where")); err != nil {
		return layout, fmt.Errorf("where: %w", err)
	}
	if layout.Decimal, err = study.ParseDecimal(args.text("decimal")); err != nil {
		return layout, fmt.Errorf("decimal: %w", err)
	}
	// Pasted text has arrived as UTF-8, whatever file it came from.
	if args.isFilled("encoding") && !args.isFilled("csv_text") {
		if layout.Decoding.Encoding, err = charset.Named(args.text("encoding")); err != nil {
			return layout, fmt.Errorf("encoding: %w", err)
		}
	}
	if err := layout.Check(); err != nil {
		return layout, withArgumentAdvice(err)
	}
	return layout, nil
}

func designOf(args arguments) (study.Design, error) {
	design := study.Design{
		Independent:  args.flag("independent"),
		UnitType:     args.text("unit_type"),
		OutcomeLabel: args.text("outcome_label"),
	}
	switch {
	case !design.Independent:
		return design, errors.New("independent: only independent groups can be recorded; " +
			"for any other design, tell the user that this test does not apply")
	case design.UnitType == "":
		return design, errors.New("unit_type: say what one unit is, such as plant or participant")
	}
	return design, nil
}

// readTable returns the table of a call. The caller must call release, even after an error.
func (s *Server) readTable(ctx context.Context, args arguments) (data []byte, release func(), err error) {
	switch {
	case args.isFilled("file_path") == args.isFilled("csv_text"):
		return nil, func() {}, errors.New("give exactly one of file_path and csv_text")
	case args.isFilled("csv_text"):
		return args["csv_text"].Bytes(), func() {}, nil
	}
	return s.read(ctx, args.text("file_path"), study.MaxSize)
}

// draftRecord is [study.Create] in its turn. A guess at the encoding becomes the first warning.
func draftRecord(ctx context.Context, data []byte, layout study.Layout, design study.Design) (
	study.Draft, []string, error,
) {
	if err := tableTurn().Acquire(ctx, 1); err != nil {
		return study.Draft{}, nil, err
	}
	defer tableTurn().Release(1)
	var guesses []string
	layout.Decoding.OnGuess = func(guess charset.Guess) {
		guesses = append(guesses, fmt.Sprintf("%s; if that is wrong, set encoding", guess))
	}
	draft, warnings, err := study.Create(data, layout, design)
	return draft, slices.Concat(guesses, warnings), err
}

// explainTableError gives each fault a line of its own, and adds the warnings, which may be their cause.
func explainTableError(err error, warnings []string) error {
	faults := []error{study.Advise(err, withArgumentAdvice)}
	if several, ok := errors.AsType[*study.Error](faults[0]); ok {
		faults = several.Faults
	}
	var lines []string
	for _, fault := range faults[1:] {
		lines = append(lines, fault.Error())
	}
	lines = append(lines, prefixed("warning: ", warnings)...)
	return &explainedError{error: faults[0], lines: escapedLines(lines)}
}

// withArgumentAdvice names the argument that resolves a fault, where one does.
func withArgumentAdvice(fault error) error {
	if _, ok := errors.AsType[*table.SheetChoiceError](fault); ok {
		return fmt.Errorf("%w; choose one with sheet", fault)
	}
	if _, ok := errors.AsType[*charset.Error](fault); ok {
		return fmt.Errorf("%w; name the file's encoding with encoding", fault)
	}
	switch {
	case errors.Is(fault, study.ErrNoColumns):
		return errors.New("give group and outcome, or else columns")
	case errors.Is(fault, study.ErrUnitInWideTable):
		return fmt.Errorf("unit cannot go with columns: %w", fault)
	case errors.Is(fault, study.ErrGroupsInWideTable):
		return fmt.Errorf("groups cannot go with columns: %w", fault)
	case errors.Is(fault, study.ErrConditionOnOutcome):
		return fmt.Errorf("where: %w", fault)
	case errors.Is(fault, study.ErrDecimalMark):
		return fmt.Errorf("%w; set decimal to point or comma", fault)
	case errors.Is(fault, study.ErrThirdGroup), errors.Is(fault, study.ErrMissingGroup),
		errors.Is(fault, study.ErrConditionOnGroup):
		return fmt.Errorf("%w; to take only the rows of two groups, name them in groups", fault)
	case errors.Is(fault, study.ErrMissingOutcome):
		return fmt.Errorf("%w; ask the user whether to set drop_missing", fault)
	}
	return fault
}

// describeDraft is the first block of a reply. path is where the Record was written, or "".
func describeDraft(draft study.Draft, warnings []string, path string) string {
	headline := "Made a Record with the digest " + draft.Digest + ", and did not save it."
	if path != "" {
		headline = "Wrote " + path + ", a Record with the digest " + draft.Digest + "."
	}
	lines := slices.Concat([]string{headline}, draft.Summary,
		prefixed("warning: ", warnings), prefixed("warning: ", draft.Cautions))
	if len(draft.ForPaper) > 0 {
		lines = slices.Concat(lines, []string{"for the paper:"}, prefixed("  ", draft.ForPaper))
	}
	return strings.TrimSpace(escapedLines(lines) + "\n" + render.Explanation(draft.Findings, false))
}

func prefixed(prefix string, texts []string) []string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, prefix+text)
	}
	return lines
}

// escapedLines keeps each text to one line, since it may quote a table.
func escapedLines(texts []string) string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, printable.Escape(printable.Cut(text, maxErrorLength)))
	}
	return strings.Join(lines, "\n")
}
