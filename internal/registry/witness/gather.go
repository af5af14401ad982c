package witness

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/log"
)

const (
	// roundInterval is the time between two looks at the log, and so the least between two requests to a witness.
	roundInterval = 500 * time.Millisecond
	// renewalInterval is how often a log that does not change is cosigned again, to show that it is still the newest.
	renewalInterval = time.Minute
	// longestPause bounds the wait after a failure, which doubles each time.
	longestPause = 15 * time.Second
)

// A Log is the registry whose checkpoints are cosigned.
type Log interface {
	Checkpoint(ctx context.Context) (log.Signed, error)
	Tree(checkpoint logwire.Checkpoint) log.Tree
	AddCosignature(ctx context.Context, witness logwire.Witness, checkpoint logwire.Checkpoint, line string) error
}

// Gather keeps the log's newest checkpoint cosigned until ctx ends. It reports when a witness fails and recovers.
//
// Each round offers one checkpoint to all the witnesses, because a client that needs several
// of them needs them on the same one. A witness that is still busy misses the round.
func Gather(ctx context.Context, source Log, remotes []Remote, report *slog.Logger) {
	if len(remotes) == 0 {
		return
	}
	var working sync.WaitGroup
	defer working.Wait()
	var workers []*worker
	for _, remote := range remotes {
		named := report.With("witness", remote.Name())
		workers = append(workers, &worker{Remote: remote, source: source, report: named})
	}

	rounds := time.NewTicker(roundInterval)
	defer rounds.Stop()
	for {
		// Every request reports a failure of the database, so there is no need to do so here.
		if signed, err := source.Checkpoint(ctx); err == nil {
			for _, w := range workers {
				working.Go(func() { w.offer(ctx, signed) })
			}
		}
		select {
		case <-rounds.C:
		case <-ctx.Done():
			return
		}
	}
}

// A worker talks to one witness.
type worker struct {
	Remote
	source Log
	report *slog.Logger

	// busy is held during an exchange, and guards the fields below.
	busy sync.Mutex
	// cosigned is what the witness last cosigned for this process, at the time cosignedAt.
	cosigned   logwire.Checkpoint
	cosignedAt time.Time
	// pause is zero unless the last exchange failed, at the time failedAt and with the error failure.
	pause    time.Duration
	failedAt time.Time
	failure  error
}

// offer has a checkpoint cosigned, if that is due.
func (w *worker) offer(ctx context.Context, signed log.Signed) {
	if !w.busy.TryLock() {
		return
	}
	defer w.busy.Unlock()
	isFresh := signed.Checkpoint == w.cosigned && time.Since(w.cosignedAt) < renewalInterval
	if isFresh || time.Since(w.failedAt) < w.pause {
		return
	}
	err := w.cosign(ctx, signed)
	if ctx.Err() == nil {
		w.note(err)
	}
}

// note reports a change in how the witness is doing, and sets the pause before the next exchange.
func (w *worker) note(err error) {
	if err == nil {
		if w.failure != nil {
			w.report.Info("the witness cosigns again")
		}
		w.failure = nil
		w.pause = 0
		return
	}
	isNews := w.failure == nil || causeOf(err) != causeOf(w.failure)
	switch {
	case isNews && errors.Is(err, ErrOtherHistory):
		w.report.Error("the witness refuses the log", "error", err.Error())
	case isNews:
		w.report.Warn("the witness has not cosigned, and will be asked again", "error", err.Error())
	}
	w.failure = err
	w.failedAt = time.Now()
	w.pause = min(max(2*w.pause, roundInterval), longestPause)
}

// causeOf sorts failures by what the operator must do about them. It returns "" for one that may pass by itself.
func causeOf(failure error) string {
	for _, cause := range []error{ErrOtherHistory, ErrNotEnrolled} {
		if errors.Is(failure, cause) {
			return cause.Error()
		}
	}
	return ""
}

// cosign gets a cosignature and stores it. The proof must start at the size that the witness last cosigned.
// Another replica, or an earlier run, may have moved that on. The witness then says where it is.
func (w *worker) cosign(ctx context.Context, signed log.Signed) error {
	var old int64
	if w.cosigned.Origin == signed.Origin {
		old = w.cosigned.Size
	}
	const attempts = 4
	var err error
	for range attempts {
		if old > signed.Size {
			signed, err = w.catchUp(ctx, old)
			if err != nil {
				return err
			}
		}
		err = w.cosignFrom(ctx, signed, old)
		elsewhere, isElsewhere := errors.AsType[*sizeError](err)
		if !isElsewhere {
			return err
		}
		if elsewhere.size == old {
			return ErrOtherHistory // it accepts the size, so it is the root that differs
		}
		old = elsewhere.size
	}
	return err
}

// catchUp returns the newest checkpoint. An honest database has all that any replica has shown to the witness.
func (w *worker) catchUp(ctx context.Context, witnessSize int64) (log.Signed, error) {
	signed, err := w.source.Checkpoint(ctx)
	if err == nil && signed.Size < witnessSize {
		err = fmt.Errorf("%w: it has seen %d changes, and the database has %d",
			ErrOtherHistory, witnessSize, signed.Size)
	}
	return signed, err
}

func (w *worker) cosignFrom(ctx context.Context, signed log.Signed, old int64) error {
	proof, err := w.source.Tree(signed.Checkpoint).ProveFrom(ctx, old)
	if err != nil {
		return err
	}
	cosignature, err := w.addCheckpoint(ctx, signed, old, proof)
	if err != nil {
		return err
	}
	if err := w.source.AddCosignature(ctx, w.Witness, signed.Checkpoint, cosignature.Line); err != nil {
		return fmt.Errorf("its cosignature cannot be stored: %w", err)
	}
	w.cosigned = signed.Checkpoint
	w.cosignedAt = time.Now()
	return nil
}
