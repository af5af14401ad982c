package npc_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

func TestOnlyAClaimsHashIsSent(t *testing.T) {
	f := newFake(t)
	f.status, f.body = http.StatusNotFound, `{"matched":false,"verdict":"unknown"}`
	question, err := npc.ClaimQuestion(" it  FLOATS")
	if err != nil {
		t.Fatal(err)
	}
	if answers(t, f.pinning(&pins{}), question); f.lastBody != `{"claim_hash":"`+claimHash+`"}` {
		t.Errorf("sent %s", f.lastBody)
	}
}

func TestBadQuestionsAreNotSent(t *testing.T) {
	f := newFake(t)
	for _, question := range []npc.Question{
		{Kind: npc.Credential, Subject: "c-1?x"}, {Kind: npc.Agent, Subject: ".."}, {Kind: npc.Claim, Subject: "It floats"}, {Subject: "c-1"},
	} {
		if _, err := f.pinning(&pins{}).Ask(t.Context(), question); err == nil || f.keyFetches > 0 {
			t.Errorf("%v was sent", question)
		}
	}
}

func TestIDsAreSentUnescaped(t *testing.T) {
	const id = "-._~!$&'()*+,=:@"
	f := newFake(t)
	f.body, f.binds = signedWhole(canonical(`{"id":"`+id+`","status":"valid"}`), "issuer"), true // the binding covers the path as it arrived
	if got := answers(t, f.pinning(&pins{}), npc.Question{Kind: npc.Credential, Subject: " " + id}); got.Standing != npc.InForce {
		t.Error(got.Summary())
	}
}

func TestPlainHTTPOnlyOnLoopback(t *testing.T) {
	for url, allowed := range map[string]bool{
		"http://127.0.0.1:1": true, "http://[::1]": true, "http://LOCALHOST": true, "https://registry.example": true,
		"http://registry.example": false, "http://127.0.0.1.example": false, "http://192.0.2.1": false,
	} {
		if _, err := npc.NewClient(npc.Config{URL: url}); errors.Is(err, npc.ErrPlainHTTP) == allowed {
			t.Errorf("%s: %v", url, err)
		}
		if _, err := npc.NewClient(npc.Config{URL: url, AllowPlainHTTP: true}); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestHTTPSIsChecked(t *testing.T) {
	f := newFake(t)
	f.Server = httptest.NewUnstartedServer(f)
	f.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.StartTLS()
	defer f.Close()
	refuses(t, f.pinning(&pins{}), "certificate")
	answers(t, f.client(npc.Config{PinOnFirstUse: true, TLS: f.Client().Transport.(*http.Transport).TLSClientConfig}), aboutCredential)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	f, elsewhere := newFake(t), newFake(t)
	f.instead = func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
	}
	if refuses(t, f.pinning(&pins{}), "307"); elsewhere.lookups > 0 {
		t.Error("the redirect was followed")
	}
}

func TestTimeAndSizeAreBounded(t *testing.T) {
	for want, chunk := range map[string]string{"timed out": "x", "4 MiB": strings.Repeat("x", 1<<20)} {
		f := newFake(t)
		f.instead = func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
				_, _ = io.WriteString(w, chunk)
				w.(http.Flusher).Flush()
			}
		}
		config := npc.Config{PinOnFirstUse: true}
		if len(chunk) == 1 {
			config.Timeout = 200 * time.Millisecond
		}
		refuses(t, f.client(config), want)
	}
}

func TestUnreachable(t *testing.T) {
	f := newFake(t)
	f.Close()
	if err := refusal(t, f.pinning(&pins{}), f.URL); !errors.Is(err, npc.ErrUnreachable) {
		t.Error(err)
	}
}

func TestOnlySignedDetailIsShown(t *testing.T) {
	f := newFake(t)
	f.status, f.body = http.StatusServiceUnavailable, `{"detail":"back soon","error":"unavailable"}`
	refuses(t, f.pinning(&pins{}), "back soon")
	f.with(func() { f.body, f.signsBody.Key = `{"detail":"planted","error":"unavailable"}`, signer("forger").Key })
	refuses(t, f.pinning(&pins{}), "503")
}

func TestMissingSignature(t *testing.T) {
	f := newFake(t)
	f.instead = func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, validCredential) }
	refuses(t, f.pinning(&pins{}), npcwire.SignatureHeader)
}

func TestRateLimits(t *testing.T) {
	f := newFake(t)
	f.status, f.body = http.StatusTooManyRequests, `{"error":"rate_limited","retry_after_seconds":1}`
	if got, _ := errors.AsType[*npc.StatusError](refusal(t, f.pinning(&pins{}), "429")); got.RetryAfter != time.Second {
		t.Errorf("got %+v", got)
	}

	ctx, cancel := context.WithCancel(t.Context())
	leaving := f.client(npc.Config{PinOnFirstUse: true, MaxWait: time.Minute, OnWait: func(time.Duration) { cancel() }})
	if _, err := leaving.Ask(ctx, aboutCredential); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	patient := f.client(npc.Config{PinOnFirstUse: true, MaxWait: time.Minute, OnWait: func(time.Duration) {
		f.with(func() { f.status, f.body = http.StatusOK, validCredential })
	}})
	if got := answers(t, patient, aboutCredential); got.Standing != npc.InForce {
		t.Error(got.Summary())
	}
}

func TestAnEchoedAPIKeyIsRedacted(t *testing.T) {
	f := newFake(t)
	f.status, f.body = http.StatusBadRequest, `{"detail":"cannot use `+apiKey+`","error":"bad_request"}`
	refuses(t, f.pinning(&pins{}), "cannot use [API key]")
}
