package importer

import (
	"context"
	"iter"
	"runtime"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// Rows are signed in batches, so that handing them from one goroutine to another costs little.
const (
	batchRows  = 64
	batchBytes = 256 << 10
	// maxSigners is about as many as the one goroutine that stores the rows can keep up with.
	maxSigners = 4
)

// signAll yields the rows checked and signed, in their order. That takes longer than storing them, so
// it runs on several cores, a few batches ahead of the caller. It stops early if ctx ends.
func (r *run) signAll(ctx context.Context, rows iter.Seq[row]) iter.Seq[signedRow] {
	return func(yield func(signedRow) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		// Each batch has a channel of its own, on which it arrives once it is signed.
		batches := make(chan chan []signedRow, min(runtime.GOMAXPROCS(0), maxSigners))
		go r.startBatches(ctx, rows, batches)
		for batch := range batches {
			for _, row := range <-batch {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// startBatches starts signing each batch as soon as the queue has room for it. It closes the queue at the end.
func (r *run) startBatches(ctx context.Context, rows iter.Seq[row], queue chan<- chan []signedRow) {
	defer close(queue)
	started := r.Now()
	for batch := range inBatches(rows) {
		done := make(chan []signedRow, 1)
		select {
		case queue <- done:
		case <-ctx.Done():
			return
		}
		go func() {
			signed := make([]signedRow, len(batch))
			for i, row := range batch {
				signed[i] = r.signRow(row, started)
			}
			done <- signed
		}()
	}
}

func inBatches(rows iter.Seq[row]) iter.Seq[[]row] {
	return func(yield func([]row) bool) {
		var batch []row
		size := 0
		for row := range rows {
			batch = append(batch, row)
			size += len(row.object.Raw())
			if len(batch) < batchRows && size < batchBytes {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = nil
			size = 0
		}
		yield(batch)
	}
}

// A signedRow is a row that is ready to be stored, unless it has problems or an error.
type signedRow struct {
	line     int
	problems record.Problems
	doubts   record.Problems
	err      error
	sheet    string
	remarks  *remarks

	item  record.Item
	entry store.Entry
	// givesID means that the row has an id of its own. An attestation need not.
	givesID bool
	// undated means that the row is an attestation without created_at, which is then the time of the import.
	undated bool
}

func (row signedRow) isBad() bool { return row.err != nil || row.problems != nil }

// signRow checks a row and signs its record. It runs beside the rest of the import, so it changes nothing in r.
func (r *run) signRow(row row, started time.Time) signedRow {
	signed := signedRow{line: row.line, err: row.err, sheet: row.sheet, remarks: row.remarks}
	signed.item, signed.problems = row.parse(r.options.Kind, started)
	if signed.isBad() || row.remarks != nil {
		return signed
	}
	signed.doubts = append(row.doubts, findResidue(row.object)...)
	signed.givesID = row.object.Get("id").Text() != ""
	if match, ok := signed.item.Record.(*record.Match); ok && match.Attestation.CreatedAt == "" {
		match.Attestation.CreatedAt = npcwire.FormatTime(started)
		signed.undated = true
	}
	signed.entry = r.sign(signed.item.Record)
	return signed
}
