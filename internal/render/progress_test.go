package render

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestProgressIsSilentUntilARunIsLong(t *testing.T) {
	var log strings.Builder
	progress := NewProgress(&log, false, "checked", 4)
	start := time.Now()
	progress.Reading(start, "early.iso", 1<<20, 2<<30)
	progress.Step(start, func() {})
	progress.Reading(start.Add(logInterval), "folder/a\nb.iso", 1<<30, 2<<30)
	progress.Step(start.Add(2*logInterval), func() {})

	const want = `assay: reading a\x0ab.iso: 1024 MiB of 2048 (50%)` + "\nassay: checked 2 of 4 (50%)\n"
	if log.String() != want {
		t.Errorf("got %q", &log)
	}
}

func TestOutputErasesTheProgressLineFirst(t *testing.T) {
	var screen strings.Builder
	progress := NewProgress(&screen, true, "checked", 1)
	progress.Reading(time.Now().Add(time.Second), "-", 8<<20, 0)
	fmt.Fprint(progress.Around(&screen), "pass")
	if want := eraseLine + "reading -: 8 MiB" + eraseLine + "pass"; screen.String() != want {
		t.Errorf("got %q", &screen)
	}
}
