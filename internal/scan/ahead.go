package scan

import "io"

// aheadSize is how much is read ahead. It is large enough that starting a goroutine costs nothing beside it.
const aheadSize = 1 << 20

// An aheadReader reads a file's next block on another core, while its caller works on the last one.
//
// It needs no closing: each block has a goroutine of its own, which ends whether or not the block is taken.
type aheadReader struct {
	source io.ReadSeeker
	// current is the block that Read hands out, and taken is how much of it has gone.
	current block
	taken   int
	// next delivers the block after current. It is nil if none is being read.
	next chan block
}

// A block is what one read gave.
type block struct {
	data []byte
	err  error
}

func (r *aheadReader) Read(p []byte) (int, error) {
	for r.taken == len(r.current.data) {
		if r.current.err != nil {
			return 0, r.current.err
		}
		r.advance()
	}
	n := copy(p, r.current.data[r.taken:])
	r.taken += n
	return n, nil
}

// advance makes the next block the current one, and starts to read another into the old one's memory.
func (r *aheadReader) advance() {
	if r.next == nil {
		r.next = r.startReading(nil)
	}
	used := r.current.data
	r.current = <-r.next
	r.taken = 0
	r.next = nil
	if r.current.err == nil {
		r.next = r.startReading(used)
	}
}

func (r *aheadReader) startReading(buffer []byte) chan block {
	if buffer == nil {
		buffer = make([]byte, aheadSize)
	}
	done := make(chan block, 1)
	go func() {
		n, err := r.source.Read(buffer[:aheadSize])
		done <- block{buffer[:n], err}
	}()
	return done
}

// Seek forgets what was read ahead, so that the file is really read again.
func (r *aheadReader) Seek(offset int64, whence int) (int64, error) {
	unread := len(r.current.data) - r.taken
	if r.next != nil {
		unread += len((<-r.next).data)
	}
	*r = aheadReader{source: r.source}
	if _, err := r.source.Seek(-int64(unread), io.SeekCurrent); err != nil {
		return 0, err
	}
	return r.source.Seek(offset, whence)
}
