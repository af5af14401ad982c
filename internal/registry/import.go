package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/assay/assay/internal/npcapi"
	"github.com/assay/assay/internal/printable"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/source"
	"github.com/assay/assay/internal/registry/store"
)

// ImportOptions adjust [Registry.Import].
type ImportOptions struct {
	// Kind is that of the records that state none.
	Kind record.Kind
	// DryRun checks everything and stores nothing.
	DryRun bool
	// OnProblem hears of each bad line, in order. The text is safe to print.
	OnProblem func(problem string)
}

// An ImportResult counts an import's records.
type ImportResult struct {
	Added, Updated, Unchanged int
	// StillRevoked are revoked records that the file gives without their revocation.
	StillRevoked int
}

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
	entry   store.Entry
	err     error
}

type importer struct {
	*Registry
	tx     *store.Tx
	issuer npcapi.Signer
	// before is the last entry that is older than this import.
	before int64
	result ImportResult
}

func (r *Registry) importRows(ctx context.Context, tx *store.Tx, rows iter.Seq[source.Row], options ImportOptions) (_ ImportResult, err error) {
	im := &importer{Registry: r, tx: tx}
	if im.issuer, err = r.activeSigner(ctx, tx.Queries, npcapi.Records); err != nil {
		return im.result, err
	}
	if im.before, err = tx.LastSeq(ctx); err != nil {
		return im.result, err
	}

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
			bad++
			options.OnProblem(row.err.Error())
		}
	}
	switch {
	case bad > 0:
		return im.result, fmt.Errorf("nothing was imported, because of %s", printable.Count(bad, "problem"))
	case im.result == ImportResult{}:
		return im.result, errors.New("nothing was imported: the file holds no records")
	}
	return im.result, ctx.Err()
}

func (im *importer) sealRow(row source.Row, kind record.Kind, now time.Time) sealedRow {
	if row.Err != nil {
		return sealedRow{err: row.Err}
	}
	item, err := record.ParseItem(row.Object, kind, now)
	if err != nil {
		return sealedRow{err: fmt.Errorf("line %d: %w", row.Line, err)}
	}
	sealed := sealedRow{line: row.Line, item: item}
	if match, ok := item.Record.(*record.Match); ok && match.Attestation.CreatedAt == "" {
		match.Attestation.CreatedAt, sealed.undated = npcapi.FormatTime(now), true
	}
	sealed.entry = im.seal(item.Record, im.issuer)
	return sealed
}

// put stores a row unless the registry has it already. A refusal is [record.Problems].
func (im *importer) put(ctx context.Context, row sealedRow) error {
	old, err := im.tx.Latest(ctx, row.entry.Kind, row.entry.ID)
	isNew, same := errors.Is(err, store.ErrNotFound), false
	if err == nil {
		same, err = row.repeats(old)
	}
	revokes := row.item.Revocation != nil && old.Revocation == nil
	switch {
	case isNew:
		im.result.Added++
	case err != nil:
		return err
	case same && !revokes:
		im.result.Unchanged++
	case !same && old.Seq > im.before:
		return record.Problems{fmt.Sprintf("an earlier line gives the %s %s differently; keep one of them", old.Kind, old.ID)}
	case !same && old.Kind == record.KindAttestation:
		return record.Problems{fmt.Sprintf("the attestation %s exists, and cannot be changed; leave out id to make a new one", old.ID)}
	default:
		im.result.Updated++
	}
	if old.Revocation != nil && row.item.Revocation == nil {
		im.result.StillRevoked++
	}

	if !same {
		if err := im.tx.Append(ctx, row.entry); err != nil {
			return err
		}
	}
	if revokes {
		return im.tx.Append(ctx, im.seal(row.item.Revocation, im.issuer))
	}
	return nil
}

// repeats reports whether the row says just what a stored entry does.
func (row sealedRow) repeats(old store.Entry) (bool, error) {
	stored, err := record.Decode(old.Kind, old.Answer, old.Private)
	if err != nil {
		return false, err
	}
	if row.undated {
		stored.(*record.Match).Attestation.CreatedAt = formatUnix(row.entry.Rank)
	}
	return bytes.Equal(record.Item{Record: stored}.Export(), record.Item{Record: row.item.Record}.Export()), nil
}
