package sshsig

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

func testKey(t testing.TB, seed byte) (key ssh.Signer, line string) {
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	return key, string(ssh.MarshalAuthorizedKey(key.PublicKey()))
}

func mustSign(t testing.TB, data []byte, key ssh.Signer) []byte {
	signature, err := Sign(data, key)
	if err != nil {
		t.Fatal(err)
	}
	return signature
}

func TestVerify(t *testing.T) {
	key, public := testKey(t, 1)
	_, other := testKey(t, 2)
	data, now := []byte("content"), time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)
	signature := mustSign(t, data, key)
	for _, test := range []struct {
		allowed, revoked, who string
		want                  error
	}{
		{"\uFEFF# team\r\n\r\nlab@example.org " + strings.TrimSpace(public) + " a comment\r\n", other, "lab@example.org", nil},
		{`"Example Lab,!x,*@example.org" ` + public, "", "Example Lab, *@example.org", nil},
		{`a NAMESPACES="git,as?a*",valid-after="20260615Z",valid-before="202606151200Z" ` + public, "", "a", nil},
		{`old valid-before="20260101" ` + public + "new " + public, "", "new", nil},
		{"a " + other, "", "", ErrUnknownKey},
		{`a namespaces="git" ` + public, "", "", ErrUnknownKey},
		{`a namespaces="*,!assay" ` + public, "", "", ErrUnknownKey},
		{`a namespaces="" ` + public, "", "", ErrUnknownKey},
		{`a valid-before="20260615115959Z" ` + public, "", "", ErrLapsed},
		{`a valid-after="20260617" ` + public, "", "", ErrLapsed},
		{"a " + public, "# lost\n" + other + public, "", ErrRevoked},
		{"a " + public, "a " + public, "", ErrRevoked},
		{"# team\ra " + public, "# lost\r" + strings.ReplaceAll(other+public, "\n", "\r"), "", ErrRevoked},
	} {
		signers, err := ParseSigners([]byte(test.allowed))
		if err := errors.Join(err, signers.Revoke([]byte(test.revoked))); err != nil {
			t.Fatal(err)
		}
		who, err := signers.Verify(data, signature, now)
		if who.Principals != test.who || !errors.Is(err, test.want) {
			t.Errorf("%.60s: got %q, %v; want %q, %v", test.allowed, who, err, test.who, test.want)
		}
		if _, err := signers.Verify([]byte("Content"), signature, now); err == nil {
			t.Errorf("%.60s: other content passed", test.allowed)
		}
	}
}

func TestALineThatCannotBeHonouredIsRefused(t *testing.T) {
	_, public := testKey(t, 1)
	for line, want := range map[string]string{
		"a cert-authority " + public:                                 `"cert-authority" is not supported`,
		"a no-touch-required " + public:                              "not supported",
		"a namespaces=git " + public:                                 "double quotes",
		`a namespaces="a",namespaces="assay" ` + public:              "twice",
		`a namespaces="assay" valid-before="20200101" ` + public:     "no whole public key",
		`a valid-before="2020-01-01" ` + public:                      "not a time",
		`a valid-before="00010101Z" ` + public:                       "not a time",
		`a valid-after="20260102",valid-before="20260101" ` + public: "not later",
		`valid-before="20200101" ` + public:                          "has no principal",
		"cert-authority " + public:                                   "has no principal",
		"!a " + public:                                               "no principal",
		public:                                                       "has no principal",
		"a " + strings.TrimSpace(public) + " me@host" + public:       "more than one key",
		"a " + public[:40]:                                           "no whole public key",
		"-----BEGIN OPENSSH PRIVATE KEY-----":                        "private key",
	} {
		if _, err := ParseSigners([]byte("first " + public + line)); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", line, err, want)
		}
	}
	if _, err := ParseSigners([]byte("# nobody\n")); err == nil {
		t.Error("an empty list was accepted")
	}
	if signers, _ := ParseSigners([]byte("a " + public)); signers.Revoke([]byte("SSHKRL\n\x00")) == nil || signers.Revoke([]byte("SHA256:abc")) == nil {
		t.Error("a revocation list that cannot be read was ignored")
	}
}

func FuzzSigners(f *testing.F) {
	key, public := testKey(f, 1)
	data := []byte("content")
	signature := mustSign(f, data, key)
	f.Add(`"a b,!c" namespaces="a*",valid-after="20200101Z" `+public, signature)
	f.Fuzz(func(t *testing.T, allowed string, armored []byte) {
		signers, err := ParseSigners([]byte(allowed))
		if err != nil {
			return
		}
		if _, err := signers.Verify(data, armored, time.Now()); err == nil && !IsBy(armored, key.PublicKey()) {
			t.Fatal("a forged signature passed")
		}
		if _, err := signers.Verify([]byte("other"), armored, time.Now()); err == nil {
			t.Fatal("other content passed")
		}
	})
}
