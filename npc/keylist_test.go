package npc_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

// allocatedBytes returns how much memory work allocates in all.
func allocatedBytes(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Checking an endorsement copies the entry. So checking this long one again for each
// key of the list would allocate hundreds of megabytes.
func TestALoopOfEndorsementsIsFollowedOnce(t *testing.T) {
	f := newFakeRegistry(t)
	current := f.keys.Responses.Current
	current.CreatedAt = strings.Repeat("x", 200_000)
	current.Endorsement = new(signer("first").Sign(current.EndorsedBytes(npcwire.Responses)))
	for i := range 1000 {
		f.keys.Responses.History = append(f.keys.Responses.History, keyEntry(fmt.Sprint(i)))
	}
	client := f.client(npc.Config{TrustedKeys: publicKeys("other")})
	if allocated := allocatedBytes(func() { mustDistrust(t, client, "not a configured key") }); allocated > 50<<20 {
		t.Errorf("allocated %d MiB", allocated>>20)
	}
}

func TestAKeyListOfEmptyEntriesIsRefusedBeforeItIsDecoded(t *testing.T) {
	// encoding/json matches names in any case.
	for _, member := range []string{"issuers", "ISSUERS"} {
		body := []byte(`{"` + member + `":[` + strings.Repeat("{},", 300_000) + `{}]}`)
		evidence := npc.Evidence{Keys: npc.Signed{Body: body}}
		allocated := allocatedBytes(func() {
			_, err := evidence.Check(publicKeys("first"), npc.Pin{}, time.Now())
			if err == nil || !strings.Contains(err.Error(), "limit of 50000 entries") {
				t.Errorf("got %v", err)
			}
		})
		if allocated > 25*uint64(len(body)) {
			t.Errorf("allocated %d bytes for a list of %d", allocated, len(body))
		}
	}
}
