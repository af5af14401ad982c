//go:build js && wasm

package main

import (
	"errors"
	"io"
	"syscall/js"
)

// blockSize is large because each call into the browser for part of a file is slow.
const blockSize = 4 << 20

// A fileReader reads a file that the person gave, and holds one block of it at a time.
type fileReader struct {
	file  js.Value
	block []byte
	// start is where the block lies in the file.
	start int64
}

func (r *fileReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		position := offset + int64(n)
		if position < r.start || position >= r.start+int64(len(r.block)) {
			if err := r.load(position); err != nil {
				return n, err
			}
		}
		n += copy(p[n:], r.block[position-r.start:])
	}
	return n, nil
}

func (r *fileReader) load(position int64) error {
	array := r.file.Call("read", position, blockSize)
	if array.IsNull() {
		return errors.New("the browser could not read it; it may have been moved or changed since you chose it")
	}
	if array.Length() == 0 {
		return io.EOF
	}
	if cap(r.block) < array.Length() {
		r.block = make([]byte, array.Length())
	}
	r.block = r.block[:array.Length()]
	js.CopyBytesToGo(r.block, array)
	r.start = position
	return nil
}
