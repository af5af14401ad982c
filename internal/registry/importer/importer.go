// Package importer loads records from an operator's file into a registry's store. The file may be
// JSON Lines, a JSON array, CSV or a workbook. Except for a workbook, only a few rows are in memory at a time.
//
// [Run] takes each row through three steps:
//
//  1. It is read as a JSON object, whatever the file's format (read.go, json.go and table.go).
//     For a table, a plan says which columns give each member (mapping.go and plan.go).
//  2. It is checked by the rules of package record, and signed (sign.go).
//  3. It is compared with what is stored, and added if it is new or has changed (put.go and claim.go).
//
// Afterwards, [Result.ReportChanges] says how stored records have changed (change.go and risk.go).
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// Options settle what a file leaves open, and say who hears about it.
// Every callback may be nil, and is called on the caller's own goroutine.
type Options struct {
	// Kind is that of the records that state none.
	Kind record.Kind
	// DateOrder says how to read a table's dates such as 01/02/2026.
	DateOrder DateOrder
	// Ignore names members or columns to leave out.
	Ignore []string
	// Mapping gives a table's members from other columns than those with their names, or as constants.
	Mapping Mapping
	// IgnoreUnmapped leaves out each column that is neither mapped nor named as a member of the records' kind.
	IgnoreUnmapped bool
	// Sheet names a workbook's sheet. Without it, the one sheet that has the header is read.
	Sheet string
	// Text says how to turn the file's bytes into text.
	Text charset.Options

	// OnProblem hears of the bad lines, in order. Of many with one cause, it hears of the first few, and
	// at the end of how many more there are.
	OnProblem func(Notice)
	// OnWarning hears of what may not be as the operator expects, once every line is accepted.
	OnWarning func(Notice)
	// OnChange hears of each stored record that the file changes.
	OnChange func(Change)
}

// A Target is the registry that an import writes to.
type Target struct {
	Tx *store.Tx
	// Issuer signs the records.
	Issuer npcwire.Signer
	// Published are the issuer keys that clients accept.
	Published []npcwire.Key
	Now       func() time.Time
	// CheckSubject warns of an attestation that says no about a record whose own answer does not.
	CheckSubject func(context.Context, *record.Match) (record.Problems, error)
}

func (t Target) sign(unsigned record.Record) store.Entry {
	return store.NewEntry(unsigned, t.Issuer, t.Now())
}

// Counts say what became of a file's records.
type Counts struct {
	Added, Updated, Unchanged int
	// StillRevoked are revoked records that the file gives without their revocation.
	StillRevoked int
	// StillErased are rows that were left out, because their record is erased.
	StillErased int
	// SignedAnew are unchanged records that no published issuer key had signed.
	SignedAnew int
}

// Records returns how many records the file held, apart from erased ones.
func (c Counts) Records() int { return c.Added + c.Updated + c.Unchanged }

// A Result says what an import did.
type Result struct {
	Counts
	changes span
	source  source
}

// A RefusedError means that some lines are bad. [Options.OnProblem] has heard of them.
type RefusedError struct {
	// Problems counts the bad lines.
	Problems int
	// Kinds are those for which the file lacks a member or has an unknown one.
	Kinds []record.Kind
	// UnknownStates are the first different values of status or verdict that are not allowed.
	UnknownStates []string
	// Suggestion is nil unless a table's header does not fit.
	Suggestion *Suggestion
}

func (e *RefusedError) Error() string {
	return "nothing was imported, because of " + printable.Count(e.Problems, "problem")
}

// A run is one call of [Run].
type run struct {
	Target
	options Options
	// sheet is the name of the sheet, if the file is a workbook.
	sheet string
	// before is the number of the last entry that is older than this import.
	before int64
	// changing is set once a row may have changed something older than this import.
	changing bool
	// metStored means that the last row's id was stored already. The next one's then probably is too.
	metStored bool
	// repeated are the entries whose record a line of the file has given again.
	repeated seqSet
	// longHistories holds the tests of the claims that have many, by claim hash.
	longHistories map[string]passedTests
	doubters      []doubter

	result                     Result
	refusal                    RefusedError
	problemTally, warningTally tally
	// warnings are held back until every line is accepted.
	warnings []Notice
}

// Run adds a file's records to a transaction. After an error, the caller must roll the transaction back.
func Run(ctx context.Context, target Target, file io.Reader, options Options) (Result, error) {
	r, err := newRun(ctx, target, options)
	if err != nil {
		return Result{}, err
	}
	if err := r.putAll(ctx, file); err != nil {
		return Result{}, fmt.Errorf("nothing was imported: %w", err)
	}
	return r.finish(ctx)
}

func newRun(ctx context.Context, target Target, options Options) (*run, error) {
	before, err := target.Tx.LastSeq(ctx)
	if err != nil {
		return nil, err
	}
	return &run{
		Target:        target,
		options:       options,
		before:        before,
		repeated:      seqSet{},
		longHistories: map[string]passedTests{},
	}, nil
}

// finish makes the checks that need every row, and gives the warnings.
func (r *run) finish(ctx context.Context) (Result, error) {
	if r.refusal.Problems > 0 {
		notify(r.options.OnProblem, r.problemTally.summaries(r.sheet)...)
		return Result{}, &r.refusal
	}

	if r.result.Records() == 0 && r.result.StillErased == 0 {
		// This is no error, because an empty registry's export is such a file.
		r.warn(0, problemf(noRecords, "%s", noRecords))
	}
	err := r.Tx.DoubtfulLinks(ctx, r.before, func(doubt string) { r.warn(0, problemf(doubtfulLink, "%s", doubt)) })
	if err != nil {
		return Result{}, fmt.Errorf("nothing was imported: %w", err)
	}
	if err := r.warnOfDoubtedSubjects(ctx); err != nil {
		return Result{}, fmt.Errorf("nothing was imported: %w", err)
	}
	if err := r.endChanges(ctx); err != nil {
		return Result{}, fmt.Errorf("nothing was imported: %w", err)
	}
	notify(r.options.OnWarning, r.warnings...)
	notify(r.options.OnWarning, r.warningTally.summaries(r.sheet)...)
	return r.result, ctx.Err()
}

// putAll stores every good row, and reports every bad one. Its error is the database's or the context's.
func (r *run) putAll(ctx context.Context, file io.Reader) error {
	// A guess at the encoding is made on another goroutine, so it is kept until that has ended.
	var guess *charset.Guess
	reading := r.options
	reading.Text.OnGuess = func(made charset.Guess) { guess = &made }

	for row := range r.signAll(ctx, readRows(file, reading)) {
		if err := r.putOrRefuse(ctx, row); err != nil {
			return err
		}
	}
	if ctx.Err() == nil && guess != nil && r.options.Text.OnGuess != nil {
		r.options.Text.OnGuess(*guess)
	}
	return ctx.Err()
}

func (r *run) putOrRefuse(ctx context.Context, row signedRow) error {
	r.sheet = row.sheet
	if row.isBad() {
		r.refuse(Notice{Line: row.line, Problems: row.problems, Err: row.err})
		r.noteMisfit(row)
		r.noteUnknownState(row)
	}
	if row.remarks != nil {
		r.noteRemarks(*row.remarks)
	}
	if row.isBad() || row.remarks != nil {
		return nil
	}
	for _, doubt := range row.doubts {
		r.warn(row.line, doubt)
	}
	err := r.put(ctx, row)
	if problems, refused := errors.AsType[record.Problems](err); refused {
		r.refuse(Notice{Line: row.line, Problems: problems})
		return nil
	}
	return err
}

func (r *run) refuse(notice Notice) {
	notice.Sheet = r.sheet
	r.refusal.Problems++
	if r.problemTally.add(notice) {
		notify(r.options.OnProblem, notice)
	}
}

// noteMisfit notes the kind that a bad row is meant to be, if the row lacks a member or has an unknown one.
func (r *run) noteMisfit(row signedRow) {
	_, lacksHeader := errors.AsType[*table.NoHeaderError](row.err)
	causes := []record.Cause{
		record.Missing, record.UnknownMember, record.NoKind, UnknownColumn, absentColumn, OverriddenColumn,
	}
	if !lacksHeader && !slices.ContainsFunc(causes, row.problems.Has) {
		return
	}
	kinds := record.Kinds()
	if row.item.Record != nil {
		kinds = []record.Kind{row.item.Record.Index().Kind}
	} else if row.remarks != nil && row.remarks.suggestion != nil {
		kinds = row.remarks.suggestion.kinds
	} else if r.options.Kind != "" {
		kinds = []record.Kind{r.options.Kind}
	}
	for _, kind := range kinds {
		if !slices.Contains(r.refusal.Kinds, kind) {
			r.refusal.Kinds = append(r.refusal.Kinds, kind)
		}
	}
}

// noteUnknownState collects a file's own words for a status. The one that means "revoked" may be
// far down, among the lines that are only counted.
func (r *run) noteUnknownState(row signedRow) {
	if row.item.Record == nil || len(r.refusal.UnknownStates) == maxSamples {
		return
	}
	member := stateOf(row.item.Record.Index().Kind).member
	isUnknown := func(problem record.Problem) bool { return problem.Member == member && problem.Cause == record.Invalid }
	word := printable.Cut(row.item.Record.State(), maxSampleLength)
	if slices.ContainsFunc(row.problems, isUnknown) && !slices.Contains(r.refusal.UnknownStates, word) {
		r.refusal.UnknownStates = append(r.refusal.UnknownStates, word)
	}
}

func (r *run) noteRemarks(remarks remarks) {
	for _, warning := range remarks.warnings {
		r.warn(0, warning)
	}
	if r.refusal.Kinds != nil {
		r.refusal.Suggestion = remarks.suggestion
	}
}

func (r *run) warn(line int, doubt record.Problem) {
	notice := Notice{Line: line, Sheet: r.sheet, Problems: record.Problems{doubt}}
	if r.warningTally.add(notice) {
		r.warnings = append(r.warnings, notice)
	}
}

func notify(callback func(Notice), notices ...Notice) {
	if callback == nil {
		return
	}
	for _, notice := range notices {
		callback(notice)
	}
}
