package mcp

import (
	"io"
	"sync"
)

// An outbox writes lines in the order in which they were added. Whoever adds to an idle
// one does the writing, which saves a hand-over to another goroutine on every call.
type outbox struct {
	to io.Writer

	mu    sync.Mutex
	queue []outgoing
	busy  bool
}

type outgoing struct {
	line   []byte
	weight int64
}

// add reports whether the caller must now call flush.
func (o *outbox) add(line []byte, weight int64) (mustFlush bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, outgoing{line, weight})
	mustFlush, o.busy = !o.busy, true
	return mustFlush
}

// flush writes until the queue is empty, and passes on the weight of each line written.
func (o *outbox) flush(written func(weight int64)) error {
	for {
		o.mu.Lock()
		queue := o.queue
		o.queue, o.busy = nil, queue != nil
		o.mu.Unlock()
		if queue == nil {
			return nil
		}
		for _, next := range queue {
			if _, err := o.to.Write(append(next.line, '\n')); err != nil {
				return err
			}
			written(next.weight)
		}
	}
}
