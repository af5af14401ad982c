package httpsig

import (
	"crypto/ed25519"
	"net/http"
	"testing"
	"time"
)

func signedSample() (Exchange, ed25519.PublicKey, http.Header) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	e := Exchange{"POST", "/v1/claims/verify", "0123456789abcdef", []byte(`{"a":1}`), 200, []byte(`{"b":2}`)}
	header := http.Header{}
	Sign(header, e, "key-1", key, time.Unix(1_800_000_000, 0))
	return e, key.Public().(ed25519.PublicKey), header
}

func TestEveryPartIsCovered(t *testing.T) {
	e, key, header := signedSample()
	signature := Find(header)
	if at, err := signature.Verify(e, "key-1", key); err != nil || at.Unix() != 1_800_000_000 {
		t.Fatalf("got %v, %v", at, err)
	}
	for name, change := range map[string]func(*Exchange){
		"method":   func(e *Exchange) { e.Method = "GET" },
		"path":     func(e *Exchange) { e.Path += "x" },
		"nonce":    func(e *Exchange) { e.Nonce += "x" },
		"request":  func(e *Exchange) { e.RequestBody = nil },
		"status":   func(e *Exchange) { e.Status = 404 },
		"response": func(e *Exchange) { e.ResponseBody = []byte(`{"b":3}`) },
	} {
		changed := e
		change(&changed)
		if _, err := signature.Verify(changed, "key-1", key); err == nil {
			t.Errorf("another %s passed", name)
		}
	}
	if _, err := signature.Verify(e, "key-2", key); err == nil {
		t.Error("another key id passed")
	}
}

func TestFindPassesOverOtherSignatures(t *testing.T) {
	_, _, header := signedSample()
	want := Find(header)
	header.Set(InputHeader, `proxy=("@status");created=1, `+want.Input)
	header.Add(SignatureHeader, "proxy=:AAAA:")
	if got := Find(header); got != want || want == (Signature{}) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// FuzzVerify holds that a signature has just one spelling.
func FuzzVerify(f *testing.F) {
	e, key, header := signedSample()
	genuine := Find(header)
	f.Add(genuine.Input, genuine.Value)
	f.Add(genuine.Input+";expires=1", genuine.Value+"\n")
	f.Fuzz(func(t *testing.T, input, value string) {
		signature := Signature{input, value}
		if _, err := signature.Verify(e, "key-1", key); (err == nil) != (signature == genuine) {
			t.Errorf("%v: %v", signature, err)
		}
	})
}
