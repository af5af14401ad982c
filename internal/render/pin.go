package render

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// Pins writes what is remembered about each registry: its keys, and its log.
func Pins(w io.Writer, pins map[string]npc.Pin, logs []npc.KeptLog) {
	urls := slices.Collect(maps.Keys(pins))
	logsOf := map[string][]npc.KeptLog{}
	for _, log := range logs {
		urls = append(urls, log.URL)
		logsOf[log.URL] = append(logsOf[log.URL], log)
	}
	slices.Sort(urls)
	for _, url := range slices.Compact(urls) {
		fmt.Fprintln(w, printable.Escape(url))
		if pin, pinned := pins[url]; pinned {
			writeKeys(w, pin)
		}
		for _, log := range logsOf[url] {
			writeLog(w, log)
		}
	}
}

func writeLog(w io.Writer, log npc.KeptLog) {
	checkpoint, err := logwire.ParseCheckpoint(log.Checkpoint)
	if err == nil {
		fmt.Fprintf(w, "  %-8s  %s  size %d  root %s\n", "log", checkpoint.Origin, checkpoint.Size, checkpoint.Root)
	}
	if log.Forgotten {
		fmt.Fprintf(w, "  %-8s  forgotten for this address, but its registry is still held to it\n", "")
	}
	if log.Approved != "" && log.Approved != checkpoint.Origin {
		fmt.Fprintf(w, "  %-8s  %s  not seen yet\n", "new log", printable.Escape(log.Approved))
	}
}

func writeKeys(w io.Writer, pin npc.Pin) {
	describe := func(state string, key npc.PinnedKey) string {
		return fmt.Sprintf("  %-8s  %s  %s", state, npcwire.FormatPublicKey(key.Public), printable.Escape(key.ID))
	}
	fmt.Fprintln(w, describe("current", pin.Current))
	for _, key := range pin.Retired {
		state := "retired"
		if key.Disowned {
			state = "disowned"
		}
		fmt.Fprintf(w, "%s  %s\n", describe(state, key), npcwire.FormatTime(key.RetiredAt))
	}
	if pin.Binds {
		fmt.Fprintln(w, "  answers must be bound to their question")
	}
}
