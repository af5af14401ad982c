package registry

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/source"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// ImportOptions adjust [Registry.Import].
type ImportOptions struct {
	// Kind is that of the records that state none.
	Kind record.Kind
	// DryRun checks everything and stores nothing.
	DryRun bool
	// OnProblem hears of each bad line, in order. The text is safe to print.
	OnProblem func(problem string)
	// OnWarning hears, once every line is accepted, of what may not be as the operator
	// expects. The text is safe to print.
	OnWarning func(warning string)
}

// An ImportResult counts an import's records.
type ImportResult struct {
	Added, Updated, Unchanged int
	// StillRevoked are revoked records that the file gives without their revocation.
	StillRevoked int
	// SignedAnew are unchanged records that no published issuer key had signed.
	SignedAnew int
}

// maxWarnings bounds what an import holds and prints.
const maxWarnings = 50

var errDryRun = errors.New("dry run")

// Import stores all of the rows or, if any is bad, none. It holds few of them at a time.
func (r *Registry) Import(ctx context.Context, rows iter.Seq[source.Row], options ImportOptions) (result ImportResult, err error) {
	if r.demo {
		return result, ErrDemo
	}
	err = r.store.Write(ctx, func(tx *store.Tx) error {
		if result, err = r.importRows(ctx, tx, rows, options); err == nil && options.DryRun {
			return errDryRun
		}
		return err
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return result, err
}

// A sealedRow is a row that is ready to be stored, or the reason why it is not.
type sealedRow struct {
	line int
	item record.Item
	// undated is an attestation whose created_at is the time of the import.
	undated bool
	// named is a row that gives its own id.
	named bool
	entry store.Entry
	err   error
}

type importer struct {
	*Registry
	tx     *store.Tx
	issuer npcwire.Signer
	// published are the issuer keys that clients accept.
	published []npcwire.Key
	// before is the last entry that is older than this import.
	before int64
	result ImportResult
	// warnings are the first of warned.
	warnings []string
	warned   int
}

func (im *importer) warn(warning string) {
	if im.warned++; im.warned <= maxWarnings {
		im.warnings = append(im.warnings, warning)
	}
}

func (im *importer) warnAt(row sealedRow, format string, args ...any) {
	im.warn(printable.Escape(fmt.Sprintf("line %d: ", row.line) + fmt.Sprintf(format, args...)))
}

func (im *importer) reportWarnings(to func(string)) {
	if to == nil {
		return
	}
	for _, warning := range im.warnings {
		to(warning)
	}
	if more := im.warned - len(im.warnings); more > 0 {
		to(printable.Count(more, "further warning") + " not shown")
	}
}

func (r *Registry) importRows(ctx context.Context, tx *store.Tx, rows iter.Seq[source.Row], options ImportOptions) (_ ImportResult, err error) {
	im := &importer{Registry: r, tx: tx}
	if im.issuer, err = r.activeSigner(ctx, tx.Queries, npcwire.Records); err != nil {
		return im.result, err
	}
	if im.before, err = tx.LastSeq(ctx); err != nil {
		return im.result, err
	}
	keys, err := tx.SigningKeys(ctx)
	if err != nil {
		return im.result, err
	}
	im.published = publish(keys).Issuers

	// Reading and signing take about as long as storing, so they get a core of their own.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	sealed, started := make(chan sealedRow, 32), r.Now()
	go func() {
		defer close(sealed)
		for row := range rows {
			select {
			case sealed <- im.sealRow(row, options.Kind, started):
			case <-ctx.Done():
				return
			}
		}
	}()

	bad := 0
	for row := range sealed {
		if row.err == nil {
			err := im.put(ctx, row)
			if _, refused := errors.AsType[record.Problems](err); refused {
				row.err = fmt.Errorf("line %d: %w", row.line, err)
			} else if err != nil {
				return im.result, fmt.Errorf("nothing was imported: %w", err)
			}
		}
		if row.err != nil {
			if bad++; options.OnProblem != nil {
				options.OnProblem(row.err.Error())
			}
		}
	}
	switch {
	case bad > 0:
		return im.result, fmt.Errorf("nothing was imported, because of %s", printable.Count(bad, "problem"))
	case im.result == ImportResult{}:
		im.warn("the file holds no records") // as does an empty registry's export
	}
	if err := doubtfulLinks(ctx, tx.Queries, im.before, im.warn); err != nil {
		return im.result, fmt.Errorf("nothing was imported: %w", err)
	}
	im.reportWarnings(options.OnWarning)
	return im.result, ctx.Err()
}

func (im *importer) sealRow(row source.Row, kind record.Kind, now time.Time) sealedRow {
	item, err := row.Item(kind, now)
	if err != nil {
		return sealedRow{err: err}
	}
	sealed := sealedRow{line: row.Line, item: item, named: row.Object.Get("id").Text() != ""}
	if match, ok := item.Record.(*record.Match); ok && match.Attestation.CreatedAt == "" {
		match.Attestation.CreatedAt, sealed.undated = npcwire.FormatTime(now), true
	}
	sealed.entry = im.seal(item.Record, im.issuer)
	return sealed
}
