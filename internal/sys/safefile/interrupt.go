package safefile

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// writes holds back the signals that end a process while any write is under way.
// A process that ended in the middle of one would leave its temporary file behind.
var writes signalGuard

// A signalGuard catches signals from the start of the first write until the end of the last.
// It then sends the process the signal that it caught, if any.
type signalGuard struct {
	// admission is held to start a write, and by whoever wants no more to start.
	admission sync.Mutex
	running   sync.WaitGroup

	mu     sync.Mutex // protects the fields below
	active int
	caught chan os.Signal
}

func (g *signalGuard) begin() {
	g.admission.Lock()
	defer g.admission.Unlock()
	if g.isInterrupted() {
		g.running.Wait() // a stream of overlapping writes must not hold a signal back for ever
	}
	g.running.Add(1)

	g.mu.Lock()
	defer g.mu.Unlock()
	g.active++
	if g.active == 1 {
		g.catchSignals()
	}
}

func (g *signalGuard) isInterrupted() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.caught) > 0
}

func (g *signalGuard) catchSignals() {
	g.caught = make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(g.caught, ending)
		}
	}
}

func (g *signalGuard) end() {
	defer g.running.Done()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.active--
	if g.active > 0 {
		return
	}
	signal.Stop(g.caught)
	if len(g.caught) > 0 {
		raise(<-g.caught)
	}
}

// raise sends the process a signal. That ends it, unless it has a handler of its own, as a server does.
func raise(caught os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(caught)
	}
	if err != nil {
		const interrupted = 130 // what a shell reports after Ctrl-C
		os.Exit(interrupted)    // Windows cannot send signals
	}
	time.Sleep(200 * time.Millisecond) // the signal may go to another thread, so give it time to arrive
}

// AwaitWrites returns once every write that is under way has ended. A program whose
// goroutines may be writing calls it before it exits.
func AwaitWrites() {
	writes.admission.Lock()
	defer writes.admission.Unlock()
	writes.running.Wait()
}
