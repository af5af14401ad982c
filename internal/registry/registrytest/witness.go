package registrytest

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/witness"
)

// A Witness is a small witness on a loopback port. It checks proofs as a real one does, but takes any log's word
// for its signature. tests/oracles runs a real one.
type Witness struct {
	witness.Remote
	key ed25519.PrivateKey

	mu   sync.Mutex
	seen map[string]logwire.Checkpoint
	// fault, if set, answers in the witness's place.
	fault http.HandlerFunc
}

// NewWitness starts a witness that lasts until the test ends.
func NewWitness(t testing.TB, name string) *Witness {
	seed := logwire.NewSecret()
	w := &Witness{key: ed25519.NewKeyFromSeed(seed[:]), seen: map[string]logwire.Checkpoint{}}
	w.Witness = Must(logwire.NewWitness(name, w.key.Public().(ed25519.PublicKey)))
	running := httptest.NewServer(w)
	t.Cleanup(running.Close)
	w.URL = running.URL
	return w
}

// Flag returns the witness as an operator names it.
func (w *Witness) Flag() string { return w.VerifierKey() + " " + w.URL }

// SetFault makes fault answer every request. Nil ends that.
func (w *Witness) SetFault(fault http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = fault
}

// ServeHTTP implements [http.Handler].
func (w *Witness) ServeHTTP(out http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // a cut request is malformed
	w.mu.Lock()
	fault := w.fault
	w.mu.Unlock()
	if fault != nil {
		fault(out, request)
		return
	}
	status, answer := w.addCheckpoint(body)
	out.WriteHeader(status)
	fmt.Fprint(out, answer)
}

func (w *Witness) addCheckpoint(body []byte) (status int, answer string) {
	head, note, _ := bytes.Cut(body, []byte("\n\n"))
	lines := strings.Split(string(head), "\n")
	old, hasOld := logwire.ParseSize(strings.TrimPrefix(lines[0], "old "))
	checkpoint, err := logwire.ParseCheckpoint(note)
	if !hasOld || err != nil || old > checkpoint.Size {
		return http.StatusBadRequest, ""
	}
	var proof tlog.TreeProof
	for _, line := range lines[1:] {
		proof = append(proof, Must(tlog.ParseHash(line)))
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.seen[checkpoint.Origin]
	if old != seen.Size {
		return http.StatusConflict, fmt.Sprintln(seen.Size)
	}
	if old > 0 && tlog.CheckTree(proof, checkpoint.Size, checkpoint.Root, old, seen.Root) != nil {
		return http.StatusUnprocessableEntity, ""
	}
	w.seen[checkpoint.Origin] = checkpoint
	return http.StatusOK, w.Cosign(w.key, checkpoint, time.Now())
}
