package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
)

type importFlags struct {
	kind, dateOrder, sheet     string
	columns, constants, ignore []string
	ignoreUnmapped, dryRun     bool
	encoding                   *encodingFlag
}

func (o *operator) importCommand() *cobra.Command {
	var f importFlags
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Load records from CSV, an .xlsx workbook or JSON",
		Long: `Load records from CSV, an .xlsx workbook, JSON Lines or a JSON array. If any line
is bad, nothing is stored. Importing a file again changes nothing. A row with a
stored id replaces that whole record, and each changed member is shown.

A record has a kind, and at least these members or columns:

  credential   id, status (valid, revoked, expired), title, issuer, issued_at
  product      tag_id, status (authentic, counterfeit, unknown), name, creator
  agent        agent_id, verdict, valid_from
  attestation  claim_text, verdict, tested_at, findings_summary

A table may keep its own headers. If they do not fit, the import prints the
command that probably would.`,
		Example: `  assay registry import graduates.xlsx --kind credential --column 'id=Diploma No' \
    --column holder_name=First+Last --column title=Programme --column issued_at=Awarded \
    --set status=valid --set 'issuer=Example College' --ignore-unmapped --dry-run`,
		Args: takesOneFile,
		RunE: func(command *cobra.Command, args []string) error { return o.importFile(command, args[0], f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.kind, "kind", "", "the `KIND` of records that state none")
	flags.StringVar(&f.dateOrder, "date-order", "", "the `ORDER` of a date such as 01/02/2026: dmy or mdy")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out the column or member `NAME` (repeatable)")
	flags.StringArrayVar(&f.columns, "column", nil,
		"take a field from a table's column, as `FIELD=HEADER`; join several with + (repeatable)")
	flags.StringArrayVar(&f.constants, "set", nil, "give every row of a table `FIELD=VALUE` (repeatable)")
	flags.BoolVar(&f.ignoreUnmapped, "ignore-unmapped", false,
		"leave out the columns that are neither mapped nor named as a field")
	flags.StringVar(&f.sheet, "sheet", "", "the `NAME` of a workbook's sheet, if several have the columns")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the file, show what would change, and store nothing")
	f.encoding = addEncodingFlag(command, "the file")
	return command
}

func (o *operator) importFile(command *cobra.Command, path string, f importFlags) error {
	options, err := o.importOptions(command, path, f)
	if err != nil {
		return err
	}
	file, err := o.openImport(path)
	if err != nil {
		return err
	}
	defer file.Close()

	collectLessOften()
	capImportHeap()
	need := toChangeOrCreate
	if f.dryRun {
		need = toRehearse
	}
	return o.withRegistry(command.Context(), need, func(r *registry.Registry) error {
		run := r.Import
		if f.dryRun {
			run = r.DryRun
		}
		result, err := run(command.Context(), file, options)
		if refusal, ok := errors.AsType[*importer.RefusedError](err); ok {
			o.explainRefusal(command, path, refusal)
		}
		if err != nil {
			return err
		}
		o.printImportCounts(result.Counts, f.dryRun)
		return nil
	})
}

// capImportHeap has the collector run sooner once the heap is large. Only a workbook, which is held whole, gets there.
func capImportHeap() {
	const softLimit = 160 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}

func (o *operator) importOptions(command *cobra.Command, path string, f importFlags) (importer.Options, error) {
	kind, err := record.ParseKind(f.kind)
	if err != nil {
		return importer.Options{}, usageError(command, "--kind: %v", err)
	}
	order := importer.DateOrder(f.dateOrder)
	if !order.IsValid() {
		return importer.Options{}, usageError(command, "--date-order is dmy or mdy")
	}
	options := importer.Options{
		Kind:           kind,
		DateOrder:      order,
		Ignore:         f.ignore,
		IgnoreUnmapped: f.ignoreUnmapped,
		Sheet:          f.sheet,
		Text:           o.decoding(f.encoding, path),
		OnChange:       func(change importer.Change) { o.printChange(change, f.dryRun) },
		OnProblem:      func(problem importer.Notice) { o.note("%s: %v", path, withMappingAdvice(problem)) },
		OnWarning:      func(warning importer.Notice) { o.note("%s: warning: %v", path, withMappingAdvice(warning)) },
	}
	options.Mapping, err = importer.ParseMapping(f.columns, f.constants, options)
	return options, mappingUsageError(command, err)
}

func (o *operator) openImport(path string) (io.ReadCloser, error) {
	if path == scan.Stdin {
		return io.NopCloser(o.stdin), nil
	}
	file, _, err := safefile.FS{}.Open(path)
	return file, err
}

func (o *operator) listMembers(kinds []record.Kind) {
	for _, kind := range kinds {
		required, optional := kind.Members()
		o.note("the kind %s needs %s; it may have %s", kind, strings.Join(required, ", "), strings.Join(optional, ", "))
	}
}

func (o *operator) printChange(change importer.Change, dryRun bool) {
	verb := "updated"
	if dryRun {
		verb = "would update"
	}
	if change.Replaces == "" {
		fmt.Fprintln(o.stdout, verb, change.Kind, change.ID)
	} else {
		fmt.Fprintf(o.stdout, "%s a claim: attestation %s takes over from %s\n", verb, change.ID, change.Replaces)
	}
	const absent = "(none)"
	for _, member := range change.Members {
		fmt.Fprintf(o.stdout, "  %s: %s -> %s\n", member.Name, cmp.Or(member.Old, absent), cmp.Or(member.New, absent))
	}
	if change.Revoked {
		fmt.Fprintln(o.stdout, "  it is revoked, and this change does not undo that")
	}
}

func (o *operator) printImportCounts(counts importer.Counts, dryRun bool) {
	verb := "imported"
	if dryRun {
		verb = "would import"
	}
	fmt.Fprintf(o.stdout, "%s %s: %d new, %d updated, %d unchanged\n",
		verb, printable.Count(counts.Records(), "record"), counts.Added, counts.Updated, counts.Unchanged)
	if counts.SignedAnew > 0 {
		fmt.Fprintln(o.stdout, "signed anew with the current issuer key:", printable.Count(counts.SignedAnew, "record"))
	}
	if counts.StillErased > 0 {
		fmt.Fprintln(o.stdout, "left out as erased:", printable.Count(counts.StillErased, "record"))
	}
	if counts.StillRevoked > 0 {
		o.note("still revoked: %s of this file; a revocation is final, so issue a new id instead",
			printable.Count(counts.StillRevoked, "record"))
	}
}
