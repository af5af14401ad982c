package safefile

import "sync"

// A Batch writes many files, each as atomically as [FS.Write] does. It syncs each folder only once,
// in [Batch.Finish]. Until then, a machine that stops may come back with a file's old content, but
// never with a part. The zero Batch is ready, may write anywhere, and is safe for concurrent use.
type Batch struct {
	mu      sync.Mutex
	folders map[string]bool
}

// Stream is [FS.Stream].
func (b *Batch) Stream(path string, content Content, options WriteOptions) error {
	w := atomicWrite{sys: unconfined{}, name: path, content: content, WriteOptions: options, syncLater: b.remember}
	return Describe(path, w.run())
}

// Replace is [FS.Replace].
func (b *Batch) Replace(path string, old, data []byte) error {
	w := atomicWrite{sys: unconfined{}, name: path, content: contentOf(data), syncLater: b.remember}
	w.Overwrite = true
	w.lastCheck = func() error { return FS{}.checkUnchanged(path, old) }
	return Describe(path, w.run())
}

func (b *Batch) remember(folder string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.folders == nil {
		b.folders = map[string]bool{}
	}
	b.folders[folder] = true
}

// Finish makes the names of the files written so far durable.
func (b *Batch) Finish() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for folder := range b.folders {
		syncFolder(unconfined{}, folder)
	}
	clear(b.folders)
}
