package trust

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/npc"
)

// A watchedRegistry is a real registry behind a proxy, which keeps each request and may change its body.
type watchedRegistry struct {
	*registry.Registry
	url  string
	link string

	mutex    sync.Mutex
	requests []*http.Request
	change   *strings.Replacer
}

func newWatchedRegistry(t *testing.T) *watchedRegistry {
	w := &watchedRegistry{Registry: rt.Open(t, rt.SQLite(t), rt.Records), change: strings.NewReplacer()}
	api := rt.Must(server.New(t.Context(), w.Registry, server.Options{}))
	running := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.requests = append(w.requests, request)
		body := []byte(w.change.Replace(string(rt.Must(io.ReadAll(request.Body)))))
		request.Body = io.NopCloser(bytes.NewReader(body))
		request.ContentLength = int64(len(body))
		api.ServeHTTP(response, request)
	}))
	t.Cleanup(running.Close)
	w.url = running.URL
	w.link = rt.Link(t, w.Registry, record.KindCredential, "c-1", w.url).String()
	return w
}

func (w *watchedRegistry) pin(t *testing.T, key ed25519.PublicKey) {
	if err := rt.Must(DefaultPins()).Approve(w.url, key, false); err != nil {
		t.Fatal(err)
	}
}

func (w *watchedRegistry) seen() []*http.Request {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.requests
}

func (w *watchedRegistry) swap(old, replacement string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.change = strings.NewReplacer(old, replacement)
}

func TestALinkIsFollowedOnlyToATrustedRegistryAndWithoutTheAPIKey(t *testing.T) {
	configured, _ := rt.ServeToEnvironment(t)
	other := newWatchedRegistry(t)
	registries := NewRegistries(ClientOptions{MayPin: true, Keys: []ed25519.PublicKey{rt.PublicKey(configured)}})

	_, err := registries.AskByLink(t.Context(), other.link, "")
	if err == nil || !strings.Contains(err.Error(), "assay pins add "+other.url+" KEY") || len(other.seen()) > 0 {
		t.Fatalf("without a pin: %v, after %d requests", err, len(other.seen()))
	}
	other.pin(t, rt.PublicKey(other.Registry))
	_, err = registries.AskByLink(t.Context(), strings.Replace(other.link, "/check/", "/other/check/", 1), "")
	if err == nil || len(other.seen()) > 0 {
		t.Fatalf("under another path of a pinned host: %v, after %d requests", err, len(other.seen()))
	}

	reply, err := registries.AskByLink(t.Context(), other.link, "private holder")
	if err != nil || reply.Standing != npc.InForce || reply.Holder != npc.HolderMatches || !reply.Logged {
		t.Fatalf("with a pin: %+v, %v", reply, err)
	}
	if reply.Registry != other.url || reply.Question.Subject != "c-1" {
		t.Errorf("got %s from %s", reply.Question.Subject, reply.Registry)
	}
	token := rt.Must(npcwire.ParseLink(other.link)).Token
	for _, request := range other.seen() {
		if request.Header.Get("Authorization") != "" || strings.Contains(request.RequestURI, token) {
			t.Errorf("%s had the API key, or has the token in its address", request.RequestURI)
		}
	}

	if err := rt.Must(DefaultPins()).Forget(other.url); err != nil {
		t.Fatal(err)
	}
	if _, err := registries.AskByLink(t.Context(), other.link, ""); err == nil {
		t.Error("a forgotten registry is still asked")
	}
}

func TestARegistryWithAnotherKeyNeverSeesTheLink(t *testing.T) {
	configured, _ := rt.ServeToEnvironment(t)
	other := newWatchedRegistry(t)
	other.pin(t, rt.PublicKey(configured))
	// A key that is configured for one registry must not vouch for another.
	options := ClientOptions{MayPin: true, Keys: []ed25519.PublicKey{rt.PublicKey(other.Registry)}}
	_, err := NewRegistries(options).AskByLink(t.Context(), other.link, "Private Holder")
	if _, untrusted := errors.AsType[*npc.UntrustedKeyError](err); !untrusted {
		t.Errorf("got %v", err)
	}
	for _, request := range other.seen() {
		if request.RequestURI != "/v1/keys" {
			t.Errorf("it was asked for %s", request.RequestURI)
		}
	}
}

func TestAProxyCannotSwapTheLinkOrTheName(t *testing.T) {
	rt.ServeToEnvironment(t)
	other := newWatchedRegistry(t)
	other.pin(t, rt.PublicKey(other.Registry))
	registries := NewRegistries(ClientOptions{})
	reply, err := registries.AskByLink(t.Context(), other.link, "Someone Else")
	if err != nil || reply.Standing != npc.WrongHolder {
		t.Fatalf("got %+v, %v", reply, err)
	}

	other.swap("Someone Else", "Private Holder")
	if reply, err := registries.AskByLink(t.Context(), other.link, "Someone Else"); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("with a swapped name: %+v, %v", reply, err)
	}
	other.swap("ABSENT", rt.Must(npcwire.ParseLink(other.link)).Token)
	if reply, err := registries.AskByLink(t.Context(), other.url+"/check/ABSENT", ""); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("with a swapped link: %+v, %v", reply, err)
	}
}

func TestARunGivesUpOnADeadRegistryAndAServerDoesNot(t *testing.T) {
	rt.ServeToEnvironment(t)
	var asked atomic.Int64
	dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		asked.Add(1)
		panic(http.ErrAbortHandler)
	}))
	defer dead.Close()
	t.Setenv(URLVariable, dead.URL)
	for isRun, want := range map[bool]int64{true: 1, false: 3} {
		asked.Store(0)
		registries := NewRegistries(ClientOptions{Patient: isRun})
		for range 3 {
			if _, err := registries.AskByLink(t.Context(), dead.URL+"/check/T", ""); !errors.Is(err, npc.ErrUnreachable) {
				t.Errorf("got %v", err)
			}
		}
		if asked.Load() != want {
			t.Errorf("it was asked %d times, want %d", asked.Load(), want)
		}
	}
}
