package monitor

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/trust"
)

// A logCopy is a file of the leaves that earlier runs have read, one after another. With it a
// run fetches only what is new, even for a saved answer that no earlier run was given.
//
// The file is a cache. Each run checks it against the checkpoint, so a write needs no sync, and
// a failure loses nothing. After the first failure the methods do nothing, and close returns it.
type logCopy struct {
	file   *os.File
	writer *bufio.Writer
	unlock func()
	err    error
}

// copyFolder holds the copies. Another format would get another folder.
const copyFolder = "leaves-1"

// openCopy opens the copy of a log. It waits for any other run that is using it.
func openCopy(origin string) *logCopy {
	home, err := trust.Home()
	if err != nil {
		return &logCopy{err: err}
	}
	// An origin may hold characters that a file's name cannot.
	name := sha256.Sum256([]byte(origin))
	path := filepath.Join(home, copyFolder, fmt.Sprintf("%x", name[:16]))

	unlock, err := trust.Lock(path)
	if err != nil {
		return &logCopy{err: err}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		unlock()
		return &logCopy{err: err}
	}
	return &logCopy{file: file, writer: bufio.NewWriter(file), unlock: unlock}
}

// read visits the first leaves, up to a limit. It stops at any that is cut short or malformed.
func (c *logCopy) read(limit int64, visit func(logwire.Leaf)) {
	if c.err != nil {
		return
	}
	reader := bufio.NewReader(c.file)
	data := make([]byte, logwire.LeafSize)
	for range limit {
		if _, err := io.ReadFull(reader, data); err != nil {
			return
		}
		leaf, err := logwire.ParseLeaf(data)
		if err != nil {
			return
		}
		visit(leaf)
	}
}

// truncate drops all but the first leaves, so that append goes on from there.
func (c *logCopy) truncate(leaves int64) {
	if c.err == nil {
		c.err = c.file.Truncate(leaves * int64(logwire.LeafSize))
	}
	if c.err == nil {
		_, c.err = c.file.Seek(0, io.SeekEnd)
	}
}

func (c *logCopy) append(leaf logwire.Leaf) {
	if c.err == nil {
		_, c.err = c.writer.Write(leaf.Bytes())
	}
}

func (c *logCopy) close() error {
	if c.file == nil {
		return c.err
	}
	defer c.unlock()
	if c.err == nil {
		c.err = c.writer.Flush()
	}
	return errors.Join(c.err, c.file.Close())
}
