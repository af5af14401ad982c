package httpsig

import (
	"crypto/ed25519"
	"testing"
	"time"
)

const signedAt = 1_800_000_000

func signedSample() (Exchange, ed25519.PublicKey, Signature) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	exchange := Exchange{
		Method:       "POST",
		Path:         "/v1/claims/verify",
		Nonce:        "0123456789abcdef",
		RequestBody:  []byte(`{"a":1}`),
		Status:       200,
		ResponseBody: []byte(`{"b":2}`),
	}
	signature, _ := Sign(exchange, "key-1", key, time.Unix(signedAt, 0))
	return exchange, key.Public().(ed25519.PublicKey), signature
}

func TestEveryPartIsCovered(t *testing.T) {
	exchange, key, signature := signedSample()
	at, err := signature.Verify(exchange, "key-1", key)
	if err != nil || at.Unix() != signedAt {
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
		changed := exchange
		change(&changed)
		if _, err := signature.Verify(changed, "key-1", key); err == nil {
			t.Errorf("another %s passed", name)
		}
	}
	if _, err := signature.Verify(exchange, "key-2", key); err == nil {
		t.Error("another key id passed")
	}
}

func TestFindIgnoresOtherSignatures(t *testing.T) {
	const proxyInput = `proxy=("@status");created=1`
	const proxyValue = "proxy=:AAAA:"
	_, _, want := signedSample()

	got := Find([]string{proxyInput + ", " + want.Input}, []string{proxyValue, want.Value})
	if got != want || got.IsZero() {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Find([]string{proxyInput}, []string{proxyValue}); !got.IsZero() {
		t.Errorf("a proxy's signature was taken for ours: %v", got)
	}
}

// FuzzVerify checks that a signature has just one spelling.
func FuzzVerify(f *testing.F) {
	exchange, key, genuine := signedSample()
	f.Add(genuine.Input, genuine.Value)
	f.Add(genuine.Input+";expires=1", genuine.Value+"\n")
	f.Fuzz(func(t *testing.T, input, value string) {
		signature := Signature{Input: input, Value: value}
		_, err := signature.Verify(exchange, "key-1", key)
		accepted := err == nil
		if accepted != (signature == genuine) {
			t.Errorf("%v: %v", signature, err)
		}
	})
}
