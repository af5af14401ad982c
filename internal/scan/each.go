package scan

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/sys/safefile"
)

// Each runs work on every item, on all cores, and hands the results to emit in
// the items' order. It stops early, with the context's error, if that ends.
// work must not panic.
func Each[Result any](ctx context.Context, items []Item, work func(Item) Result, emit func(Result)) error {
	if len(items) == 1 {
		emit(work(items[0]))
		return ctx.Err()
	}
	type job struct {
		items []Item
		done  chan []Result
	}
	// Handing over small files one by one would cost as much as checking them.
	workers := runtime.GOMAXPROCS(0)
	size := min(len(items)/(16*workers)+1, 32)
	jobs, inOrder := make(chan job, 4*workers), make(chan job, 4*workers)
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		defer close(jobs)
		defer close(inOrder)
		for start := 0; start < len(items) && ctx.Err() == nil; start += size {
			next := job{items[start:min(start+size, len(items))], make(chan []Result, 1)}
			inOrder <- next
			jobs <- next
		}
	})
	for range workers {
		running.Go(func() {
			for j := range jobs {
				results := make([]Result, 0, len(j.items))
				for _, item := range j.items {
					if ctx.Err() == nil {
						results = append(results, work(item))
					}
				}
				j.done <- results
			}
		})
	}
	defer func() {
		for range inOrder { // lets the others finish if emit panics
		}
	}()
	for j := range inOrder {
		for _, result := range <-j.done {
			emit(result)
		}
	}
	return ctx.Err()
}

// maxInMemory bounds the large files that the whole process holds at once,
// however many cores and callers it has.
const maxInMemory, smallFile = 64 << 20, 256 << 10

var inMemory = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(maxInMemory) })

// Read is [safefile.FS.Read], waiting its turn if the file is large. The caller
// must call release, even after an error, once it has finished with the content.
func Read(ctx context.Context, files safefile.FS, path string, limit int64) (data []byte, release func(), err error) {
	release = func() {}
	file, size, err := files.Open(path)
	if err != nil {
		return nil, release, err
	}
	defer file.Close()
	if weight := min(size, maxInMemory); size > smallFile && size <= limit {
		if err := inMemory().Acquire(ctx, weight); err != nil {
			return nil, release, err
		}
		release = func() { inMemory().Release(weight) }
	}
	data, err = safefile.ReadSized(file, size, limit)
	return data, release, safefile.Describe(path, err)
}
