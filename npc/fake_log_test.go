package npc_test

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/npc"
)

const (
	revokedAt         = "2024-03-02T09:00:00+00:00"
	revokedCredential = `{"expires_at":null,"id":"c-1","revoked_at":"` + revokedAt + `","status":"revoked"}`
)

// A fakeLog is the log of a [fakeRegistry]. It starts with the entry of the credential c-1.
type fakeLog struct {
	*logtest.Log
	entry, revocation *logtest.Entry

	// What it sends.
	cosigners   []string          // the witnesses whose lines follow the checkpoint in an answer
	cosigned    []string          // its list of cosigned checkpoints
	staleProofs []logwire.Proof   // each is sent once, before any fresh proof
	alterHeader func(http.Header) // changes the proof
	alterTile   func([]byte)
	beforeRead  func(path string) // is called before one of its routes answers

	// What it has received.
	reads         int
	authorization string
}

func newFakeLog(t *testing.T, origin string) *fakeLog {
	log := &fakeLog{Log: logtest.New(t, origin)}
	log.AddOthers(3)
	log.entry = log.AddRecord(logwire.Issue, logwire.Credential, []byte(validCredential))
	return log
}

func newLoggingRegistry(t *testing.T) *fakeRegistry {
	f := newFakeRegistry(t)
	f.use(newFakeLog(t, "example.org/log"))
	return f
}

// use puts a log in place, with the answer that goes with it.
func (f *fakeRegistry) use(log *fakeLog) {
	f.locked(func() {
		f.log = log
		f.keys.Log = new(log.Published())
		f.body = validCredential
		if log.revocation != nil {
			f.body = revokedCredential
		}
	})
}

// backup returns a copy of the log, which [fakeRegistry.use] restores.
func (f *fakeRegistry) backup() *fakeLog {
	return &fakeLog{Log: f.log.Copy(), entry: f.log.entry, revocation: f.log.revocation}
}

func (f *fakeRegistry) revoke() {
	f.locked(func() {
		subject := logwire.Subject{Kind: logwire.Credential, ID: "c-1"}
		f.log.revocation = f.log.Add(logwire.Revoke, logwire.Withdrawal(subject, revokedAt))
		f.body = revokedCredential
	})
}

func (f *fakeRegistry) grow(leaves int) { f.locked(func() { f.log.AddOthers(leaves) }) }

func (l *fakeLog) proof() logwire.Proof {
	proof := l.Prove(l.entry, l.revocation)
	proof.Checkpoint = []byte(l.cosignedBy(l.cosigners...))
	return proof
}

func (l *fakeLog) addProof(header http.Header, r *http.Request) {
	if r.Header.Get(logwire.RequestHeader) != logwire.RequestValue {
		return
	}
	proof := l.proof()
	if len(l.staleProofs) > 0 {
		proof = l.staleProofs[0]
		l.staleProofs = l.staleProofs[1:]
	}
	proof.SetHeaders(header.Set)
	if l.alterHeader != nil {
		l.alterHeader(header)
	}
}

func (l *fakeLog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.reads++
	l.authorization += r.Header.Get("Authorization")
	if l.beforeRead != nil {
		l.beforeRead(r.URL.Path)
	}
	if r.URL.Path == logwire.WitnessedPath {
		_ = json.NewEncoder(w).Encode(logwire.Witnessed{Checkpoints: l.cosigned})
		return
	}
	body, err := l.Fetch(r.URL.Path)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if l.alterTile != nil {
		l.alterTile(body)
	}
	_, _ = w.Write(body)
}

// witness returns the witness that a name always stands for.
func witness(name string) logwire.Witness {
	w, _ := logwire.NewWitness(name, signer(name).Key.Public().(ed25519.PublicKey))
	return w
}

// cosignedBy returns the log's present checkpoint, with the lines of some witnesses.
func (l *fakeLog) cosignedBy(names ...string) string {
	signed := string(l.Signed())
	for _, name := range names {
		signed += witness(name).Cosign(signer(name).Key, l.Checkpoint(), time.Now())
	}
	return signed
}

// A checkpointStore outlives a client, as a file would.
type checkpointStore struct {
	sync.Mutex
	logs map[string]npc.KeptLog
	// beforeUpdate, if set, runs once, as another process might between a load and an update.
	beforeUpdate func()
}

func newCheckpointStore() *checkpointStore { return &checkpointStore{logs: map[string]npc.KeptLog{}} }

func (s *checkpointStore) Load() ([]npc.KeptLog, error) {
	s.Lock()
	defer s.Unlock()
	var logs []npc.KeptLog
	for url, log := range s.logs {
		log.URL = url
		logs = append(logs, log)
	}
	return logs, nil
}

func (s *checkpointStore) Update(url string, change func(npc.KeptLog) npc.KeptLog) error {
	s.Lock()
	defer s.Unlock()
	if s.beforeUpdate != nil {
		s.beforeUpdate()
		s.beforeUpdate = nil
	}
	s.logs[url] = change(s.logs[url])
	return nil
}

func (s *checkpointStore) sizeFor(t *testing.T, url string) int64 {
	t.Helper()
	checkpoint, err := logwire.ParseCheckpoint(s.logs[url].Checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	return checkpoint.Size
}

// logClient returns a new client, as each run of a program would make.
func (f *fakeRegistry) logClient(config npc.LogConfig) *npc.Client {
	return f.client(npc.Config{PinOnFirstUse: true}).WithLog(config)
}

func (f *fakeRegistry) keepingClient(store *checkpointStore) *npc.Client {
	return f.logClient(npc.LogConfig{Checkpoints: store})
}

func mustProve(t *testing.T, client *npc.Client) *npc.AnswerWithProof {
	t.Helper()
	answer, err := client.AskWithProof(t.Context(), aboutCredential)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func mustConflict(t *testing.T, client *npc.Client, kind npc.ConflictKind) {
	t.Helper()
	_ = conflictOf(t, client, kind)
}

// conflictOf returns the error of a question about c-1, which must be a conflict of this kind.
func conflictOf(t *testing.T, client *npc.Client, kind npc.ConflictKind) *npc.LogConflictError {
	t.Helper()
	err := refusalOf(t, client, "a revocation may have been lost")
	conflict, ok := errors.AsType[*npc.LogConflictError](err)
	if !ok || conflict.Kind != kind || !errors.Is(err, npc.ErrWithheld) {
		t.Fatalf("got %v, want a %s", err, kind)
	}
	return conflict
}
