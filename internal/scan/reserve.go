package scan

import (
	"context"

	"github.com/assay/assay/internal/sys/safefile"
)

// Reserve waits until some files fit together in the memory that [Read] shares out. The caller
// then reads them itself, and calls release once it has finished with them.
//
// It is for a caller that needs several files at once. Calling Read for each could
// deadlock, with two callers each holding one file and waiting for room for the next.
func Reserve(ctx context.Context, files safefile.FS, paths []string) (release func(), err error) {
	var share int64
	for _, path := range paths {
		// A file that cannot be found takes no memory, and reading it gives the error.
		if info, err := files.Stat(path); err == nil {
			share = min(share+min(info.Size(), maxInMemory), maxInMemory)
		}
	}
	if share <= smallFile {
		return func() {}, nil
	}
	if err := inMemory().Acquire(ctx, share); err != nil {
		return nil, err
	}
	return func() { inMemory().Release(share) }, nil
}
