package scan

import (
	"context"
	"os"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/internal/sys/safefile"
)

const (
	// maxInMemory bounds the bytes of large files that the whole process holds at once,
	// however many cores and callers it has.
	maxInMemory = 64 << 20
	// smallFile is the size up to which a file is read without waiting its turn.
	smallFile = 256 << 10
)

var inMemory = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(maxInMemory) })

// Read is [safefile.FS.Read], but waits its turn if the file is large. The caller must
// call release once it has finished with the content, even after an error.
func Read(ctx context.Context, files safefile.FS, path string, limit int64) (data []byte, release func(), err error) {
	file, size, release, err := open(ctx, files, path, limit)
	if err != nil {
		return nil, release, err
	}
	data, err = safefile.ReadSized(file, size, limit)
	return data, release, safefile.Describe(path, err)
}

// open opens a file, and waits for its share of the memory if it is large and within the limit.
// release closes the file and gives the share back. It is never nil.
func open(ctx context.Context, files safefile.FS, path string, limit int64) (
	file *os.File, size int64, release func(), err error,
) {
	file, size, err = files.Open(path)
	if err != nil {
		return nil, 0, func() {}, err
	}
	if size <= smallFile || size > limit {
		return file, size, func() { file.Close() }, nil
	}
	share := min(size, maxInMemory)
	if err := inMemory().Acquire(ctx, share); err != nil {
		return nil, 0, func() { file.Close() }, err
	}
	return file, size, func() {
		file.Close()
		inMemory().Release(share)
	}, nil
}
