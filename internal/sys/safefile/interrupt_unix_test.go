//go:build unix

package safefile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The variables that turn the test binary into a process that is signalled while it writes.
const (
	folderVariable = "SAFEFILE_TEST_FOLDER"
	signalVariable = "SAFEFILE_TEST_SIGNAL"
)

// writeUntilSignalled keeps several writes going at once, and signals itself in the middle of one.
// It only returns if that signal is lost.
func writeUntilSignalled(folder string, ending syscall.Signal) {
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			w := atomicWrite{sys: unconfined{}, name: filepath.Join(folder, fmt.Sprint(writer)), content: contentOf([]byte("whole"))}
			w.Overwrite = true
			if writer == 0 {
				w.lastCheck = func() error {
					defer time.Sleep(20 * time.Millisecond) // lets the signal arrive while the temporary file exists
					return syscall.Kill(os.Getpid(), ending)
				}
			}
			for range 200 {
				_ = w.run() // the parent process checks the outcome
			}
		})
	}
	writers.Wait()
}

func TestASignalLeavesNoTemporaryFile(t *testing.T) {
	if folder := os.Getenv(folderVariable); folder != "" {
		number, _ := strconv.Atoi(os.Getenv(signalVariable))
		writeUntilSignalled(folder, syscall.Signal(number))
		return
	}
	for _, ending := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(ending) {
			continue // the child would inherit that
		}
		folder := t.TempDir()
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), folderVariable+"="+folder, fmt.Sprintf("%s=%d", signalVariable, ending))
		exit, ok := errors.AsType[*exec.ExitError](child.Run())
		if !ok || exit.Sys().(syscall.WaitStatus).Signal() != ending {
			t.Errorf("%v did not end the process: %v", ending, exit)
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			if IsTemporary(entry.Name()) || string(content) != "whole" {
				t.Errorf("%v left %s, which holds %q", ending, entry.Name(), content)
			}
		}
	}
}

func TestAwaitWritesOutlastsAWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	started := make(chan struct{})
	w := atomicWrite{sys: unconfined{}, content: contentOf(nil), name: path, lastCheck: func() error {
		close(started)
		time.Sleep(20 * time.Millisecond) // lets an AwaitWrites that does not wait get ahead
		return nil
	}}
	go func() { _ = w.run() }()
	<-started
	AwaitWrites()
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}
