package render

import (
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/assay/assay/internal/sys/printable"
)

// Progress shows how far a long run has come. On a terminal it keeps one line up to date.
// Elsewhere it writes a line now and then, for a log. It is safe for concurrent use.
type Progress struct {
	out      io.Writer
	terminal bool
	verb     string
	total    int

	mutex sync.Mutex
	done  int
	// next is the earliest time for the next line.
	next     time.Time
	onScreen bool
}

const (
	logInterval    = 10 * time.Second
	screenInterval = 100 * time.Millisecond
	// screenDelay keeps the line from flashing up in a short run.
	screenDelay = 400 * time.Millisecond
)

// NewProgress returns a Progress for a run over total items. verb says what is done to each, such as "checked".
func NewProgress(out io.Writer, terminal bool, verb string, total int) *Progress {
	delay := logInterval
	if terminal {
		delay = screenDelay
	}
	return &Progress{out: out, terminal: terminal, verb: verb, total: total, next: time.Now().Add(delay)}
}

// Step counts one item. If a line is due, it first calls flush, so that earlier output comes before the line.
func (p *Progress) Step(now time.Time, flush func()) {
	p.mutex.Lock()
	p.done++
	done := p.done
	isDue := !now.Before(p.next)
	p.mutex.Unlock()
	if isDue && done < p.total {
		flush() // this may call Clear, so the lock must be free
		p.show(now, fmt.Sprintf("%s %d of %d (%d%%)", p.verb, done, p.total, 100*done/p.total))
	}
}

// Reading says how far one long file has been read. size is 0 if it is not known.
func (p *Progress) Reading(now time.Time, path string, done, size int64) {
	// A short name keeps the line from wrapping, after which it could not be cleared.
	line := fmt.Sprintf("reading %s: %d MiB", printable.Escape(printable.Cut(filepath.Base(path), 20)), done>>20)
	if size > 0 {
		line += fmt.Sprintf(" of %d (%d%%)", size>>20, min(100*done/size, 100))
	}
	p.show(now, line)
}

func (p *Progress) show(now time.Time, line string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case now.Before(p.next):
	case p.terminal:
		fmt.Fprint(p.out, eraseLine+line)
		p.onScreen = true
		p.next = now.Add(screenInterval)
	default:
		fmt.Fprintln(p.out, "assay: "+line)
		p.next = now.Add(logInterval)
	}
}

const eraseLine = "\r\x1b[K"

// Clear takes the line off the screen, so that other output can start there.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
}

func (p *Progress) clear() {
	if p.onScreen {
		fmt.Fprint(p.out, eraseLine)
		p.onScreen = false
	}
}

// Around returns a writer to out that clears the line before each write.
func (p *Progress) Around(out io.Writer) io.Writer { return clearingWriter{p, out} }

type clearingWriter struct {
	progress *Progress
	out      io.Writer
}

func (w clearingWriter) Write(data []byte) (int, error) {
	w.progress.mutex.Lock()
	defer w.progress.mutex.Unlock()
	w.progress.clear()
	return w.out.Write(data)
}
