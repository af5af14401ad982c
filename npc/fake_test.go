package npc_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

const (
	apiKey          = "secret-api-key"
	validCredential = `{"expires_at":null,"id":"c-1","status":"valid"}`
	unknownBody     = `{"verdict":"unknown"}`
)

var aboutCredential = npc.Question{Kind: npc.Credential, Subject: "c-1"}

// signer returns the key that a name always stands for.
func signer(name string) npcwire.Signer {
	seed := sha256.Sum256([]byte(name))
	return npcwire.Signer{ID: name, Key: ed25519.NewKeyFromSeed(seed[:])}
}

func publicKey(name string) ed25519.PublicKey { return signer(name).Key.Public().(ed25519.PublicKey) }

func keyEntry(name string) npcwire.Key {
	return npcwire.Key{
		ID:        name,
		PublicKey: npcwire.FormatPublicKey(publicKey(name)),
		Algorithm: npcwire.Algorithm,
		Status:    npcwire.KeyActive,
	}
}

// signedWhole adds the signature that a registry which binds its answers puts on each record.
func signedWhole(body, issuer string) string {
	signature := signer(issuer).Sign([]byte("assay record 1\n" + body))
	return canonical(`{"record_signature":` + string(npcwire.Canonical(signature)) + "," + body[1:])
}

// A fakeRegistry is a real HTTP server that can be made to misbehave. It starts as an
// honest v1 registry that signs with the key "first" and knows the credential c-1.
type fakeRegistry struct {
	*httptest.Server
	t  *testing.T
	mu sync.Mutex

	// What it sends.
	keys          npcwire.KeyList
	keyListSigner npcwire.Signer
	answerSigner  npcwire.Signer
	status        int
	body          string
	binds         bool                    // whether it adds the second signature
	clockError    time.Duration           // added to the time that it signs
	alterBinding  func(*httpsig.Exchange) // changes what the second signature covers
	handleLookup  http.HandlerFunc        // replaces its answer to a look-up
	log           *fakeLog                // nil unless it keeps a log

	// What it has received.
	keyFetches           int
	lookups              int
	lastBody             string
	keyListAuthorization string
}

func newFakeRegistry(t *testing.T) *fakeRegistry {
	f := &fakeRegistry{t: t, status: http.StatusOK, body: validCredential}
	f.signWith(signer("first"))
	f.keys.Responses.Current = new(keyEntry("first"))
	f.keys.Issuers = []npcwire.Key{keyEntry("issuer")}
	f.Server = httptest.NewServer(f)
	t.Cleanup(f.Close)
	return f
}

// locked changes the registry between requests.
func (f *fakeRegistry) locked(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeRegistry) answerWith(status int, body string) {
	f.locked(func() {
		f.status = status
		f.body = body
	})
}

// signWith sets the key that signs both the key list and the answers.
func (f *fakeRegistry) signWith(key npcwire.Signer) {
	f.keyListSigner = key
	f.answerSigner = key
}

// rotate makes name the current key. endorser may be empty.
func (f *fakeRegistry) rotate(name, endorser string, at time.Time) {
	next := keyEntry(name)
	if endorser != "" {
		next.Endorsement = new(signer(endorser).Sign(next.EndorsedBytes(npcwire.Responses)))
	}
	f.locked(func() {
		old := *f.keys.Responses.Current
		old.Status = npcwire.KeyRetired
		old.RetiredAt = new(npcwire.FormatTime(at))
		f.keys.Responses.History = append(f.keys.Responses.History, old)
		f.keys.Responses.Current = &next
		f.signWith(signer(name))
	})
}

func (f *fakeRegistry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, "/v1/keys") {
		f.keyFetches++
		f.keyListAuthorization += r.Header.Get("Authorization")
		writeSigned(w, f.keyListSigner, http.StatusOK, npcwire.Canonical(f.keys))
		return
	}
	if strings.HasPrefix(r.URL.Path, logwire.PathPrefix) {
		f.log.ServeHTTP(w, r)
		return
	}
	requestBody, _ := io.ReadAll(r.Body)
	f.lookups++
	f.lastBody = string(requestBody)
	if f.handleLookup != nil {
		f.handleLookup(w, r)
		return
	}
	if f.binds {
		f.addBinding(w.Header(), r, requestBody)
	}
	if f.log != nil {
		f.log.addProof(w.Header(), r)
	}
	writeSigned(w, f.answerSigner, f.status, []byte(f.body))
}

func (f *fakeRegistry) addBinding(header http.Header, r *http.Request, requestBody []byte) {
	exchange := httpsig.Exchange{
		Method:       r.Method,
		Path:         strings.TrimPrefix(r.RequestURI, "/prefix"), // as a reverse proxy would
		Nonce:        r.Header.Get(httpsig.NonceHeader),
		RequestBody:  requestBody,
		Status:       f.status,
		ResponseBody: []byte(f.body),
	}
	if f.alterBinding != nil {
		f.alterBinding(&exchange)
	}
	binding, _ := httpsig.Sign(exchange, f.answerSigner.ID, f.answerSigner.Key, time.Now().Add(f.clockError))
	header.Set(httpsig.InputHeader, binding.Input)
	header.Set(httpsig.SignatureHeader, binding.Value)
}

func writeSigned(w http.ResponseWriter, by npcwire.Signer, status int, body []byte) {
	w.Header().Set(npcwire.KeyIDHeader, by.ID)
	w.Header().Set(npcwire.SignatureHeader, by.Sign(body).Value)
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// A pinStore outlives a client, as a file would.
type pinStore struct {
	sync.Mutex
	npc.Pin
}

func (p *pinStore) Load(string) (npc.Pin, error) {
	p.Lock()
	defer p.Unlock()
	return p.Pin, nil
}

func (p *pinStore) Update(_ string, change func(npc.Pin) (npc.Pin, error)) error {
	p.Lock()
	defer p.Unlock()
	pin, err := change(p.Pin)
	if err == nil {
		p.Pin = pin
	}
	return err
}

// client returns a client of the registry. config.URL may hold a path to add to its address.
func (f *fakeRegistry) client(config npc.Config) *npc.Client {
	f.t.Helper()
	config.URL = f.URL + config.URL
	config.APIKey = apiKey
	client, err := npc.NewClient(config)
	if err != nil {
		f.t.Fatal(err)
	}
	return client
}

func (f *fakeRegistry) pinningClient(store *pinStore) *npc.Client {
	return f.client(npc.Config{Pins: store, PinOnFirstUse: true})
}

func mustAnswer(t *testing.T, client *npc.Client, question npc.Question) *npc.Answer {
	t.Helper()
	answer, err := client.Ask(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func mustRefuse(t *testing.T, client *npc.Client, want string) {
	t.Helper()
	_ = refusalOf(t, client, want)
}

// refusalOf returns the error of a question about c-1, which must mention want. It must not
// hold the API key, nor the word "planted", which tests put in text that is not to be passed on.
func refusalOf(t *testing.T, client *npc.Client, want string) error {
	t.Helper()
	answer, err := client.Ask(t.Context(), aboutCredential)
	if answer != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %+v, %v; want an error with %q", answer, err, want)
	}
	if strings.Contains(err.Error(), "planted") || strings.Contains(err.Error(), apiKey) {
		t.Fatalf("the error leaks: %v", err)
	}
	return err
}

func mustDistrust(t *testing.T, client *npc.Client, want string) {
	t.Helper()
	if _, ok := errors.AsType[*npc.UntrustedKeyError](refusalOf(t, client, want)); !ok {
		t.Fatal("the error is not an UntrustedKeyError")
	}
}
