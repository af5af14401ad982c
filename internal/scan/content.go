package scan

import (
	"context"
	"io"
	"os"

	"github.com/assay/assay/verify"
)

// A Progress is how far one long file has been read. Size is 0 for a stream.
type Progress struct {
	Path       string
	Done, Size int64
}

// A Content reads a file for a long job. It stops when the job's context ends, and reports how far it has come.
type Content struct {
	// An [io.Reader] takes no context, so it is kept here.
	ctx        context.Context
	source     io.Reader
	progress   Progress
	onProgress func(Progress)
	// reported is what progress.Done was at the last report.
	reported int64
}

// NewContent wraps the content at path. onProgress may be nil.
// It may read ahead, so the caller must not use source again, except to close it.
func NewContent(ctx context.Context, path string, source io.Reader, size int64, onProgress func(Progress)) *Content {
	// A file this large is never held whole, so it is read only to be hashed, and the two can overlap.
	if file, canSeek := source.(io.ReadSeeker); canSeek && size > verify.MaxSize {
		source = &aheadReader{source: file}
	}
	return &Content{ctx: ctx, source: source, progress: Progress{Path: path, Size: size}, onProgress: onProgress}
}

// reportEvery keeps the cost of reporting out of sight.
const reportEvery = 4 << 20

func (c *Content) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.source.Read(p)
	c.progress.Done += int64(n)
	if c.onProgress != nil && c.progress.Done-c.reported >= reportEvery {
		c.reported = c.progress.Done
		c.onProgress(c.progress)
	}
	return n, err
}

// Seek fails if the source cannot seek.
func (c *Content) Seek(offset int64, whence int) (int64, error) {
	seeker, ok := c.source.(io.Seeker)
	if !ok {
		return 0, os.ErrInvalid
	}
	position, err := seeker.Seek(offset, whence)
	if err == nil {
		c.progress.Done = position
		c.reported = position
	}
	return position, err
}
