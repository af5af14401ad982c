package npc_test

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

func TestOnlyAClaimsHashIsSent(t *testing.T) {
	f := newFakeRegistry(t)
	f.answerWith(http.StatusNotFound, `{"matched":false,"verdict":"unknown"}`)
	question, err := npc.ClaimQuestion(" it  FLOATS")
	if err != nil {
		t.Fatal(err)
	}
	mustAnswer(t, f.pinningClient(&pinStore{}), question)
	if f.lastBody != `{"claim_hash":"`+claimHash+`"}` {
		t.Errorf("sent %s", f.lastBody)
	}
}

func TestBadQuestionsAreNotSent(t *testing.T) {
	f := newFakeRegistry(t)
	for _, question := range []npc.Question{
		{Kind: npc.Credential, Subject: "c-1?x"},
		{Kind: npc.Agent, Subject: ".."},
		{Kind: npc.Claim, Subject: "It floats"},
		{Subject: "c-1"},
	} {
		if _, err := f.pinningClient(&pinStore{}).Ask(t.Context(), question); err == nil || f.keyFetches > 0 {
			t.Errorf("%v was sent", question)
		}
	}
}

func TestIDsAreSentUnescaped(t *testing.T) {
	const id = "-._~!$&'()*+,=:@"
	f := newFakeRegistry(t)
	f.body = signedWhole(canonical(`{"id":"`+id+`","status":"valid"}`), "issuer")
	f.binds = true // the binding covers the path as it arrived
	question := npc.Question{Kind: npc.Credential, Subject: " " + id}
	if got := mustAnswer(t, f.pinningClient(&pinStore{}), question); got.Standing != npc.InForce {
		t.Error(got.Summary())
	}
}

func TestPlainHTTPOnlyOnLoopback(t *testing.T) {
	for url, allowed := range map[string]bool{
		"http://127.0.0.1:1":       true,
		"http://[::1]":             true,
		"http://LOCALHOST":         true,
		"https://registry.example": true,
		"http://registry.example":  false,
		"http://127.0.0.1.example": false,
		"http://192.0.2.1":         false,
	} {
		if _, err := npc.NewClient(npc.Config{URL: url}); errors.Is(err, npc.ErrPlainHTTP) == allowed {
			t.Errorf("%s: %v", url, err)
		}
		if _, err := npc.NewClient(npc.Config{URL: url, AllowPlainHTTP: true}); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	f := newFakeRegistry(t)
	elsewhere := newFakeRegistry(t)
	f.handleLookup = func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
	}
	mustRefuse(t, f.pinningClient(&pinStore{}), "307")
	if elsewhere.lookups > 0 {
		t.Error("the redirect was followed")
	}
}

func TestMissingSignature(t *testing.T) {
	f := newFakeRegistry(t)
	f.handleLookup = func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, validCredential) }
	mustRefuse(t, f.pinningClient(&pinStore{}), npcwire.SignatureHeader)
}

func TestAnEndlessBodyIsCutOff(t *testing.T) {
	f := newFakeRegistry(t)
	f.handleLookup = func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 1<<20))
		}
	}
	mustRefuse(t, f.pinningClient(&pinStore{}), "4 MiB")
}

// putBehindCompressingProxy makes clients reach the registry through a server that
// compresses the responses to the requests that compresses selects.
func (f *fakeRegistry) putBehindCompressingProxy(compresses func(*http.Request) bool) {
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !compresses(r) {
			f.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		compressor := gzip.NewWriter(w)
		defer compressor.Close()
		f.ServeHTTP(redirectedBody{ResponseWriter: w, body: compressor}, r)
	}))
	f.t.Cleanup(f.Close)
}

type redirectedBody struct {
	http.ResponseWriter
	body io.Writer
}

func (w redirectedBody) Write(data []byte) (int, error) { return w.body.Write(data) }

// A request without Accept-Encoding allows any encoding (RFC 9110, section 12.5.3).
func TestAProxyIsAskedNotToCompress(t *testing.T) {
	f := newFakeRegistry(t)
	f.putBehindCompressingProxy(func(r *http.Request) bool { return r.Header.Get("Accept-Encoding") != "identity" })
	if got := mustAnswer(t, f.pinningClient(&pinStore{}), aboutCredential); got.Standing != npc.InForce {
		t.Error(got.Summary())
	}
}

func TestAProxyThatCompressesAnywayIsNamed(t *testing.T) {
	f := newFakeRegistry(t)
	f.putBehindCompressingProxy(func(*http.Request) bool { return true })
	if err := refusalOf(t, f.pinningClient(&pinStore{}), "arrived compressed"); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("%v is not ErrWithheld", err)
	}
}
