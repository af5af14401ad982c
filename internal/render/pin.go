package render

import (
	"fmt"
	"io"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// Pin writes the keys that are pinned for the registry at url.
func Pin(w io.Writer, url string, pin npc.Pin) {
	describe := func(state string, key npc.PinnedKey) string {
		return fmt.Sprintf("  %-8s  %s  %s", state, npcwire.FormatPublicKey(key.Public), printable.Escape(key.ID))
	}
	fmt.Fprintln(w, printable.Escape(url))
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
