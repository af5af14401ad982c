package scan

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

// A batch is a run of items that one worker takes. Handing over small files one by one
// would cost as much as checking them.
type batch[Result any] struct {
	items []Item
	done  chan []Result
}

// Each runs work on every item, on all cores, and hands the results to emit in the items'
// order. If the context ends, it starts no more work and returns the context's error.
// work must not panic.
func Each[Result any](ctx context.Context, items []Item, work func(Item) Result, emit func(Result)) error {
	if len(items) == 1 && ctx.Err() == nil {
		emit(work(items[0]))
		return ctx.Err()
	}
	// Small files make much garbage beside little live memory, so the collector would run all the time.
	// It paces itself by the live memory, and this block counts as live without ever being touched.
	headroom := make([]byte, min(len(items)<<10, 12<<20))
	defer runtime.KeepAlive(headroom)

	workers := runtime.GOMAXPROCS(0)
	// Each batch goes into both queues. Their length bounds how far the workers run ahead of emit.
	toWork := make(chan batch[Result], 4*workers)
	toEmit := make(chan batch[Result], 4*workers)

	var running sync.WaitGroup
	defer running.Wait()
	// If emit panics, the other goroutines must still be able to finish.
	defer drain(toEmit)

	running.Go(func() {
		defer close(toWork)
		defer close(toEmit)
		batchSize := min(len(items)/(16*workers)+1, 32)
		for some := range slices.Chunk(items, batchSize) {
			if ctx.Err() != nil {
				return
			}
			next := batch[Result]{items: some, done: make(chan []Result, 1)}
			toEmit <- next
			toWork <- next
		}
	})
	for range workers {
		running.Go(func() {
			for next := range toWork {
				next.run(ctx, work)
			}
		})
	}

	for next := range toEmit {
		for _, result := range <-next.done {
			// After a cancellation some items have no result, so a later one would be out of place.
			if ctx.Err() == nil {
				emit(result)
			}
		}
	}
	return ctx.Err()
}

func (b batch[Result]) run(ctx context.Context, work func(Item) Result) {
	results := make([]Result, 0, len(b.items))
	for _, item := range b.items {
		if ctx.Err() != nil {
			break
		}
		results = append(results, work(item))
	}
	b.done <- results
}

func drain[T any](queue <-chan T) {
	for range queue {
	}
}
