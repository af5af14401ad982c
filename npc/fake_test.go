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
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

const (
	apiKey          = "secret-api-key"
	validCredential = `{"expires_at":null,"id":"c-1","status":"valid"}`
	unknown         = `{"verdict":"unknown"}`
)

var aboutCredential = npc.Question{Kind: npc.Credential, Subject: "c-1"}

// signer returns the key that a name always stands for.
func signer(name string) npcwire.Signer {
	seed := sha256.Sum256([]byte(name))
	return npcwire.Signer{ID: name, Key: ed25519.NewKeyFromSeed(seed[:])}
}

func public(name string) ed25519.PublicKey { return signer(name).Key.Public().(ed25519.PublicKey) }

func entry(name string) npcwire.Key {
	return npcwire.Key{ID: name, PublicKey: npcwire.FormatPublicKey(public(name)), Algorithm: "Ed25519", Status: "active"}
}

// signedWhole adds the signature that a registry which binds its answers puts on each record.
func signedWhole(body, issuer string) string {
	signature := signer(issuer).Sign([]byte("assay record 1\n" + body))
	return canonical(`{"record_signature":` + string(npcwire.Canonical(signature)) + "," + body[1:])
}

// A fake is a registry that can be made to misbehave. It starts as an honest v1
// server that signs with the key "first" and knows the credential c-1.
type fake struct {
	*httptest.Server
	t *testing.T

	mu                    sync.Mutex
	keys                  npcwire.KeyList
	signsKeys, signsBody  npcwire.Signer
	status                int
	body                  string
	binds                 bool
	clockError            time.Duration
	bindsTo               func(*httpsig.Exchange)
	instead               http.HandlerFunc // of a look-up
	keyFetches, lookups   int
	lastBody, keysGotAuth string
}

func newFake(t *testing.T) *fake {
	f := &fake{t: t, signsKeys: signer("first"), signsBody: signer("first"), status: http.StatusOK, body: validCredential}
	f.keys.Responses.Current = new(entry("first"))
	f.keys.Issuers = []npcwire.Key{entry("issuer")}
	f.Server = httptest.NewServer(f)
	t.Cleanup(f.Close)
	return f
}

// with changes or reads the fake between requests.
func (f *fake) with(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

// rotate makes name the current key. endorser may be empty.
func (f *fake) rotate(name, endorser string, at time.Time) {
	f.with(func() {
		old, next := *f.keys.Responses.Current, entry(name)
		old.Status, old.RetiredAt = "retired", new(npcwire.FormatTime(at))
		if endorser != "" {
			next.Endorsement = new(signer(endorser).Sign(next.EndorsedBytes(npcwire.Responses)))
		}
		f.keys.Responses.Current, f.keys.Responses.History = &next, append(f.keys.Responses.History, old)
		f.signsKeys, f.signsBody = signer(name), signer(name)
	})
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, "/v1/keys") {
		f.keyFetches++
		f.keysGotAuth += r.Header.Get("Authorization")
		writeSigned(w, f.signsKeys, http.StatusOK, npcwire.Canonical(f.keys))
		return
	}
	asked, _ := io.ReadAll(r.Body)
	f.lookups, f.lastBody = f.lookups+1, string(asked)
	if f.instead != nil {
		f.instead(w, r)
		return
	}
	if f.binds {
		exchange := httpsig.Exchange{
			Method: r.Method, Path: strings.TrimPrefix(r.RequestURI, "/prefix"), Nonce: r.Header.Get(httpsig.NonceHeader),
			RequestBody: asked, Status: f.status, ResponseBody: []byte(f.body),
		}
		if f.bindsTo != nil {
			f.bindsTo(&exchange)
		}
		binding, _ := httpsig.Sign(exchange, f.signsBody.ID, f.signsBody.Key, time.Now().Add(f.clockError))
		w.Header().Set(httpsig.InputHeader, binding.Input)
		w.Header().Set(httpsig.SignatureHeader, binding.Value)
	}
	writeSigned(w, f.signsBody, f.status, []byte(f.body))
}

func writeSigned(w http.ResponseWriter, by npcwire.Signer, status int, body []byte) {
	w.Header().Set(npcwire.KeyIDHeader, by.ID)
	w.Header().Set(npcwire.SignatureHeader, by.Sign(body).Value)
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// pins outlive a client, as a file would.
type pins struct {
	sync.Mutex
	npc.Pin
}

func (p *pins) Load(string) (npc.Pin, error) {
	p.Lock()
	defer p.Unlock()
	return p.Pin, nil
}

func (p *pins) Update(_ string, change func(npc.Pin) (npc.Pin, error)) error {
	p.Lock()
	defer p.Unlock()
	pin, err := change(p.Pin)
	if err == nil {
		p.Pin = pin
	}
	return err
}

func (f *fake) client(config npc.Config) *npc.Client {
	f.t.Helper()
	config.URL, config.APIKey = f.URL+config.URL, apiKey
	client, err := npc.NewClient(config)
	if err != nil {
		f.t.Fatal(err)
	}
	return client
}

func (f *fake) pinning(store *pins) *npc.Client {
	return f.client(npc.Config{Pins: store, PinOnFirstUse: true})
}

func answers(t *testing.T, client *npc.Client, question npc.Question) *npc.Answer {
	t.Helper()
	answer, err := client.Ask(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func refuses(t *testing.T, client *npc.Client, want string) {
	t.Helper()
	_ = refusal(t, client, want)
}

// refusal returns the error of a question about c-1, which must mention want.
func refusal(t *testing.T, client *npc.Client, want string) error {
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

func distrusts(t *testing.T, client *npc.Client, want string) {
	t.Helper()
	if _, ok := errors.AsType[*npc.UntrustedKeyError](refusal(t, client, want)); !ok {
		t.Fatal("the error is not an UntrustedKeyError")
	}
}
