package witness_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/witness"
)

func TestParse(t *testing.T) {
	const key = "witness.example.org/w1+696598b1+BPrXnZhWlzO/dC2lF6SU+cfROJbI58Q737aRPS81NS2z"
	for _, ending := range []string{"", "/", "/add-checkpoint"} {
		address := "https://example.org/w" + ending
		if got, err := witness.Parse(key + "\t " + address); err != nil || got.URL != "https://example.org/w" {
			t.Errorf("%s: got %s and %v", address, got.URL, err)
		}
	}
	for _, texts := range [][]string{
		{""}, {key}, {"https://example.org"}, {"https://example.org " + key}, {key + " example.org"},
		{key + " https://user:secret@example.org"}, {key + " https://example.org?a"},
		{key + " https://example.org/a", key + " https://example.org/b"},
	} {
		if _, err := witness.ParseAll(texts); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", texts, err)
		}
	}
}

// A gathering is one run of [witness.Gather], and what it has reported.
type gathering struct {
	stop     func()
	mu       sync.Mutex
	reported bytes.Buffer
}

func gather(t *testing.T, r *registry.Registry, witnesses ...*rt.Witness) *gathering {
	var remotes []witness.Remote
	for _, w := range witnesses {
		remotes = append(remotes, w.Remote)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	g := &gathering{stop: func() {
		cancel()
		running.Wait()
	}}
	running.Go(func() { witness.Gather(ctx, r, remotes, slog.New(slog.NewTextHandler(g, nil))) })
	t.Cleanup(g.stop)
	return g
}

func (g *gathering) Write(line []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.reported.Write(line)
}

func (g *gathering) report() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.reported.String()
}

func (g *gathering) awaitReport(t *testing.T, want string) {
	t.Helper()
	await(t, "a report of "+want, func() bool { return strings.Contains(g.report(), want) })
}

func await(t *testing.T, what string, hasHappened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !hasHappened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func cosignedByAll(note []byte, witnesses ...*rt.Witness) bool {
	return !slices.ContainsFunc(witnesses, func(w *rt.Witness) bool {
		_, err := w.Cosignature(note)
		return err != nil
	})
}

// awaitCosigned waits until the registry's newest checkpoint has these witnesses' cosignatures.
func awaitCosigned(t *testing.T, r *registry.Registry, witnesses ...*rt.Witness) {
	t.Helper()
	await(t, "cosignatures", func() bool {
		return cosignedByAll(rt.Must(r.Checkpoint(t.Context())).Cosigned(), witnesses...)
	})
}

func TestReplicasShareTheirWitnesses(t *testing.T) {
	t.Parallel()
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		first, second := rt.NewWitness(t, "first"), rt.NewWitness(t, "second")
		r := rt.Open(t, place, rt.Records)
		gatherings := []*gathering{gather(t, r, first, second), gather(t, rt.Open(t, place, ""), first, second)}
		bystander := rt.Open(t, place, "")
		for _, change := range []func(){
			func() { rt.Attest(t, r, "verified") },
			func() { rt.Must(r.Rotate(t.Context(), npcwire.Checkpoints, false)) },
			func() {
				if err := r.RestartLog(t.Context(), "A test."); err != nil {
					t.Fatal(err)
				}
			},
		} {
			change()
			awaitCosigned(t, bystander, first, second)
			question := registry.Question{Subject: logwire.Subject{Kind: "product", ID: "p-1"}, WithProof: true}
			if note := rt.Must(bystander.Answer(t.Context(), question)).Proof.Checkpoint; !cosignedByAll(note, first, second) {
				t.Errorf("an answer's checkpoint is %s", note)
			}
			for _, note := range rt.Must(bystander.Witnessed(t.Context())).Checkpoints {
				if _, err := rt.Log(t, r).Open([]byte(note)); err != nil {
					t.Errorf("%v in %s", err, note)
				}
			}
		}
		for _, g := range gatherings {
			if strings.Contains(g.report(), "ERROR") {
				t.Errorf("a false alarm: %s", g.report())
			}
		}
	})
}

func TestAFaultyWitnessStopsNothing(t *testing.T) {
	t.Parallel()
	answering := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for want, fault := range map[string]http.HandlerFunc{
		"status 500":             answering(500, ""),
		"status 307":             answering(307, ""),
		"does not know this log": answering(403, ""),
		"no valid cosignature":   answering(200, "— faulty "+strings.Repeat("AAAA", 26)+"\n"),
		"has seen 999 changes":   answering(409, "999\n"),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			sound, faulty := rt.NewWitness(t, "sound"), rt.NewWitness(t, "faulty")
			r := rt.Open(t, rt.SQLite(t), rt.Records)
			g := gather(t, r, sound, faulty)
			awaitCosigned(t, r, sound, faulty)

			faulty.SetFault(fault)
			rt.Attest(t, r, "verified")
			awaitCosigned(t, r, sound)
			g.awaitReport(t, want)
			witnessed := rt.Must(r.Witnessed(t.Context())).Checkpoints
			if len(witnessed) != 2 || strings.Contains(witnessed[0], "faulty") ||
				!cosignedByAll([]byte(witnessed[1]), sound, faulty) {
				t.Errorf("got %q", witnessed)
			}

			faulty.SetFault(nil)
			awaitCosigned(t, r, sound, faulty)
			g.awaitReport(t, "cosigns again")
		})
	}
}

func TestASilentWitnessHoldsUpNeitherOthersNorTheEnd(t *testing.T) {
	t.Parallel()
	sound, silent := rt.NewWitness(t, "sound"), rt.NewWitness(t, "silent")
	silent.SetFault(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	r := rt.Open(t, rt.SQLite(t), rt.Records)
	g := gather(t, r, silent, sound)
	awaitCosigned(t, r, sound)
	rt.Attest(t, r, "verified")
	awaitCosigned(t, r, sound)
	g.stop()
	if g.report() != "" {
		t.Errorf("the first request should still have been waiting: %s", g.report())
	}
}

func TestOldCosignaturesAreDroppedUnlessAnotherWitnessStoppedThere(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		busy, stopped := rt.NewWitness(t, "busy"), rt.NewWitness(t, "stopped")
		r := rt.Open(t, place, "")
		add := func(w *rt.Witness) {
			signed := rt.Must(r.Checkpoint(t.Context()))
			if err := r.AddCosignature(t.Context(), w.Witness, signed.Checkpoint, w.Name()); err != nil {
				t.Fatal(err)
			}
		}
		add(stopped)
		for range 12 {
			add(busy)
			rt.Attest(t, r, "verified")
		}
		witnessed := rt.Must(r.Witnessed(t.Context())).Checkpoints
		if len(witnessed) != 9 || !strings.HasSuffix(witnessed[8], "busystopped") {
			t.Errorf("got %q", witnessed)
		}
	})
}

func TestAWitnessNoticesAnOlderWholeFolder(t *testing.T) {
	t.Parallel()
	w := rt.NewWitness(t, "witness")
	place := rt.SQLite(t)
	r := rt.Open(t, place, rt.Records)
	restore := rt.SaveDatabase(t, place, "older")
	rt.Attest(t, r, "not_verified")
	g := gather(t, r, w)
	awaitCosigned(t, r, w)
	g.stop()

	restore()
	if err := os.RemoveAll(filepath.Join(place.Data, "checkpoints")); err != nil {
		t.Fatal(err)
	}
	r = rt.Open(t, place, "")
	// The log is first smaller than the witness knows it, then as large, and then larger.
	for range 3 {
		g = gather(t, r, w)
		g.awaitReport(t, "the witness refuses the log")
		g.stop()
		rt.Attest(t, r, "verified")
	}
	if witnessed := rt.Must(r.Witnessed(t.Context())).Checkpoints; len(witnessed) != 0 {
		t.Errorf("got %q", witnessed)
	}
}
