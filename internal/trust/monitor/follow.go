package monitor

import (
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/npc"
)

// The reasons why a genuine saved answer cannot be followed.
var (
	ErrNoProof  = errors.New("it has no proof from a log, so its record cannot be found there")
	ErrNoRecord = errors.New(`it says "unknown", which has no entry in the log and so no proof`)
	ErrOtherLog = errors.New("its proof is from another log")
)

// A follower gathers what the log says about one saved answer.
type follower struct {
	record    *Record
	inclusion logwire.Inclusion
	changes   logwire.Changes
	// isInHistory means that the log's first leaves give the checkpoint of the answer's proof.
	isInHistory bool
}

// open checks a saved answer, and fills in its record. It returns nil if the answer cannot be followed.
func (m *Monitor) open(file File, origin string, record *Record) *follower {
	*record = Record{Path: file.Path, Err: file.Err}
	if record.Err != nil {
		return nil
	}
	record.Saved, record.Err = m.answers.Open(file.Data, time.Now())
	if record.Err != nil {
		return nil
	}
	var inclusion logwire.Inclusion
	switch saved := record.Saved; {
	case saved.Standing == npc.Unknown:
		record.Err = ErrNoRecord
	case !saved.Logged:
		record.Err = ErrNoProof
	case saved.Checkpoint.Origin != origin:
		record.Err = fmt.Errorf("%w, %s", ErrOtherLog, saved.Checkpoint.Origin)
	default:
		inclusion, record.Err = saved.Inclusion()
	}
	if record.Err != nil {
		return nil
	}
	return &follower{record: record, inclusion: inclusion}
}

// A walk takes in a log's leaves, in order from the first.
type walk struct {
	tree growingTree
	// With these two indexes, the work for a leaf does not grow with the number of followers.
	byLabel map[logwire.Label][]*follower
	bySize  map[int64][]*follower
}

// newWalk starts a walk. It makes the followers forget any earlier one.
func newWalk(followers []*follower) *walk {
	w := &walk{byLabel: map[logwire.Label][]*follower{}, bySize: map[int64][]*follower{}}
	for _, f := range followers {
		f.changes = logwire.Changes{}
		f.isInHistory = false
		for _, label := range []logwire.Label{f.inclusion.Record, f.inclusion.Link, f.inclusion.Claim} {
			if label != (logwire.Label{}) {
				w.byLabel[label] = append(w.byLabel[label], f)
			}
		}
		size := f.inclusion.Checkpoint.Size
		w.bySize[size] = append(w.bySize[size], f)
	}
	return w
}

func (w *walk) add(leaf logwire.Leaf) {
	index := w.tree.size
	w.tree.add(leaf.Hash())
	// A follower may be found under both labels. Following the same leaf twice changes nothing.
	for _, label := range []logwire.Label{leaf.Record, leaf.Claim} {
		for _, f := range w.byLabel[label] {
			f.changes = f.inclusion.Follow(f.changes, index, leaf)
		}
	}
	for _, f := range w.bySize[w.tree.size] {
		f.isInHistory = w.tree.root() == f.inclusion.Checkpoint.Root
	}
}
