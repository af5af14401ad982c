package npc_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/npc"
)

func TestOnlySignedDetailIsShown(t *testing.T) {
	f := newFakeRegistry(t)
	f.answerWith(http.StatusServiceUnavailable, `{"detail":"back soon","error":"unavailable"}`)
	mustRefuse(t, f.pinningClient(&pinStore{}), "back soon")

	f.answerWith(http.StatusServiceUnavailable, `{"detail":"planted","error":"unavailable"}`)
	f.locked(func() { f.answerSigner.Key = signer("forger").Key })
	mustRefuse(t, f.pinningClient(&pinStore{}), "503")
}

func TestAnEchoedAPIKeyIsRedacted(t *testing.T) {
	f := newFakeRegistry(t)
	f.answerWith(http.StatusBadRequest, `{"detail":"cannot use `+apiKey+`","error":"bad_request"}`)
	mustRefuse(t, f.pinningClient(&pinStore{}), "cannot use [API key]")
}

// retryDelay returns the delay that a client reads from a 429 with the given headers and body.
// An empty date leaves the Date header out.
func retryDelay(t *testing.T, retryAfter, date, body string) time.Duration {
	t.Helper()
	f := newFakeRegistry(t)
	f.handleLookup = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.Header()["Date"] = nil
		if date != "" {
			w.Header().Set("Date", date)
		}
		w.WriteHeader(http.StatusTooManyRequests)
		_, _ = io.WriteString(w, body)
	}
	refusal, ok := errors.AsType[*npc.StatusError](refusalOf(t, f.pinningClient(&pinStore{}), "429"))
	if !ok {
		t.Fatal("the error is not a StatusError")
	}
	return refusal.RetryAfter
}

func TestRetryAfter(t *testing.T) {
	// The server's clock is years behind this machine's.
	const serverTime = "Mon, 01 Jan 2001 12:00:00 GMT"
	const day = 24 * time.Hour
	const statesSeven = `{"retry_after_seconds":7}`
	for _, c := range []struct {
		name, retryAfter, body string
		want                   time.Duration
	}{
		{"seconds", "30", statesSeven, 30 * time.Second},
		{"no seconds", "0", "", time.Second},
		{"negative seconds", "-3", "", time.Second},
		{"more seconds than an int holds", strings.Repeat("9", 30), "", day},
		{"a date", "Mon, 01 Jan 2001 12:01:30 GMT", statesSeven, 90 * time.Second},
		{"a date as RFC 850 has it", "Monday, 01-Jan-01 12:00:20 GMT", "", 20 * time.Second},
		{"a date as asctime has it", "Mon Jan  1 12:00:20 2001", "", 20 * time.Second},
		{"a date in the past", "Sun, 31 Dec 2000 12:00:00 GMT", "", time.Second},
		{"a date far off", "Fri, 31 Dec 9999 23:59:59 GMT", "", day},
		{"only the body", "", statesSeven, 7 * time.Second},
		{"an unreadable header", "soon", statesSeven, 7 * time.Second},
		{"nothing", "", "<html>", 5 * time.Second},
	} {
		if got := retryDelay(t, c.retryAfter, serverTime, c.body); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestRetryDateWithoutTheServersTime(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	if got := retryDelay(t, inAnHour, "", ""); got < 50*time.Minute || got > time.Hour {
		t.Errorf("got %v, want about an hour", got)
	}
}

func rateLimitedRegistry(t *testing.T) *fakeRegistry {
	f := newFakeRegistry(t)
	f.answerWith(http.StatusTooManyRequests, `{"error":"rate_limited","retry_after_seconds":1}`)
	return f
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	f := rateLimitedRegistry(t)
	liftLimit := func(time.Duration) { f.answerWith(http.StatusOK, validCredential) }
	client := f.client(npc.Config{PinOnFirstUse: true, MaxWait: time.Minute, OnWait: liftLimit})
	if got := mustAnswer(t, client, aboutCredential); got.Standing != npc.InForce {
		t.Error(got.Summary())
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	config := npc.Config{PinOnFirstUse: true, MaxWait: time.Minute, OnWait: func(time.Duration) { cancel() }}
	if _, err := rateLimitedRegistry(t).client(config).Ask(ctx, aboutCredential); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
