package render

import (
	"fmt"
	"io"
	"time"
)

// Progress shows how far a long run has come. On a terminal it keeps one line up
// to date; elsewhere it writes a line now and then, for a log.
type Progress struct {
	out         io.Writer
	terminal    bool
	done, total int
	next        time.Time
	onScreen    bool
}

// NewProgress returns a Progress that stays silent if the run is short.
func NewProgress(out io.Writer, terminal bool, total int) *Progress {
	wait := logInterval
	if terminal {
		wait = 400 * time.Millisecond
	}
	return &Progress{out: out, terminal: terminal, total: total, next: time.Now().Add(wait)}
}

const logInterval = 10 * time.Second

// Step counts one item. Before it writes, it calls flush.
func (p *Progress) Step(now time.Time, flush func()) {
	p.done++
	if now.Before(p.next) {
		return
	}
	flush()
	line := fmt.Sprintf("checked %d of %d (%d%%)", p.done, p.total, 100*p.done/p.total)
	if p.terminal {
		fmt.Fprint(p.out, "\r"+line)
		p.onScreen = true
		p.next = now.Add(100 * time.Millisecond)
	} else {
		fmt.Fprintln(p.out, "assay: "+line)
		p.next = now.Add(logInterval)
	}
}

// Clear takes the line off the screen, so that other output can start there.
func (p *Progress) Clear() {
	if p.onScreen {
		fmt.Fprint(p.out, "\r\x1b[K")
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
	w.progress.Clear()
	return w.out.Write(data)
}
