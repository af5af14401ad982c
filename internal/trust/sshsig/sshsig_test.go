package sshsig

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/verify"
)

func testKey(t testing.TB, seed byte) (key ssh.Signer, line string) {
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	return key, string(ssh.MarshalAuthorizedKey(key.PublicKey()))
}

func mustSign(t testing.TB, data []byte, key ssh.Signer) []byte {
	signature, err := Sign(bytes.NewReader(data), key)
	if err != nil {
		t.Fatal(err)
	}
	return signature
}

func parse(allowed string) (*Signers, error) { return ParseSigners([]byte(allowed), charset.Options{}) }

// codeOf returns "" for no error.
func codeOf(err error) verify.Code {
	if refusal, ok := errors.AsType[*verify.TrustError](err); ok {
		return refusal.Code
	}
	if err != nil {
		return verify.CodeCannotRead
	}
	return ""
}

func TestVerify(t *testing.T) {
	key, public := testKey(t, 1)
	_, other := testKey(t, 2)
	data, now := []byte("content"), time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)
	signature := mustSign(t, data, key)
	for _, test := range []struct {
		allowed, revoked, who string
		want                  verify.Code
	}{
		{"\uFEFF# team\r\n\r\nlab@example.org " + strings.TrimSpace(public) + " a comment\r\n", other, "lab@example.org", ""},
		{`"Example Lab,!x,*@example.org" ` + public, "", "Example Lab, *@example.org", ""},
		{`a NAMESPACES="git,as?a*",valid-after="20260615Z",valid-before="202606151200Z" ` + public, "", "a", ""},
		{`old valid-before="20260101" ` + public + "new " + public, "", "new", ""},
		{"a " + other, "", "", verify.CodeUnknownSigner},
		{`a namespaces="git" ` + public, "", "", verify.CodeUnknownSigner},
		{`a namespaces="*,!assay" ` + public, "", "", verify.CodeUnknownSigner},
		{`a namespaces="" ` + public, "", "", verify.CodeUnknownSigner},
		{`a valid-before="20260615115959Z" ` + public, "", "", verify.CodeSignerLapsed},
		{`a valid-after="20260617" ` + public, "", "", verify.CodeSignerLapsed},
		{"a " + public, "# lost\n" + other + public, "", verify.CodeSignerRevoked},
		{"a " + public, "a " + public, "", verify.CodeSignerRevoked},
		{"# team\ra " + public, "# lost\r" + strings.ReplaceAll(other+public, "\n", "\r"), "", verify.CodeSignerRevoked},
	} {
		signers, err := parse(test.allowed)
		if err := errors.Join(err, signers.Revoke([]byte(test.revoked), charset.Options{})); err != nil {
			t.Fatal(err)
		}
		who, err := signers.Verify(bytes.NewReader(data), signature, now)
		if who.Name != test.who || codeOf(err) != test.want {
			t.Errorf("%.60s: got %q, %v; want %q, %v", test.allowed, who, err, test.who, test.want)
		}
		if _, err := signers.Verify(bytes.NewReader([]byte("Content")), signature, now); err == nil {
			t.Errorf("%.60s: other content passed", test.allowed)
		}
	}
}

func TestALineThatCannotBeHonouredIsRefused(t *testing.T) {
	_, public := testKey(t, 1)
	for line, want := range map[string]string{
		"a no-touch-required " + public:                              "not supported",
		"a namespaces=git " + public:                                 "double quotes",
		`a namespaces="a",namespaces="assay" ` + public:              "twice",
		`a namespaces="assay" valid-before="20200101" ` + public:     "no whole public key",
		`a valid-before="2020-01-01" ` + public:                      "not a time",
		`a valid-before="00010101Z" ` + public:                       "not a time",
		`a valid-after="20260102",valid-before="20260101" ` + public: "not later",
		`valid-before="20200101" ` + public:                          "has no principal",
		"!a " + public:                                               "no principal",
		public:                                                       "has no principal",
		"a " + strings.TrimSpace(public) + " me@host" + public:       "more than one key",
		"a " + public[:40]:                                           "no whole public key",
		"-----BEGIN OPENSSH PRIVATE KEY-----":                        "private key",
	} {
		_, err := parse("first " + public + line)
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", line, err, want)
		}
	}
	if _, err := parse("# nobody\n"); err == nil {
		t.Error("an empty list was accepted")
	}
}

func TestAListOfRevokedKeysMustBeUnderstoodInFull(t *testing.T) {
	_, public := testKey(t, 1)
	for _, list := range []string{"SSHKRL\n\x00", "SHA256:abc", public + "ssh-future AAAAB3Nz\n", "# café \xE9\n" + public} {
		signers, _ := parse("a " + public)
		if signers.Revoke([]byte(list), charset.Options{}) == nil {
			t.Errorf("%.40q was accepted", list)
		}
	}
}

func TestALineOfAnUnsupportedKindIsSkipped(t *testing.T) {
	key, public := testKey(t, 1)
	authority, authorityPublic := testKey(t, 2)
	for line, want := range map[string]string{
		"*@example.org cert-authority " + authorityPublic:                    "cert-authority",
		`*@example.org namespaces="assay",Cert-Authority ` + authorityPublic: "cert-authority",
		"cert-authority " + authorityPublic:                                  "cert-authority",
		"old ssh-dss AAAAB3NzaC1kc3M=\n":                                     "ssh-dss",
		"new ssh-future@example.org AAAAB3Nz a comment\n":                    "ssh-future",
	} {
		signers, err := parse(line + "lab " + public)
		if err != nil || len(signers.Skipped) != 1 || !strings.Contains(signers.Skipped[0].String(), want) {
			t.Fatalf("%.50s: got %+v, %v", line, signers, err)
		}
		for signer, wantCode := range map[ssh.Signer]verify.Code{key: "", authority: verify.CodeUnknownSigner} {
			_, err := signers.Verify(strings.NewReader("x"), mustSign(t, []byte("x"), signer), time.Now())
			if codeOf(err) != wantCode {
				t.Errorf("%.50s: got %v, want %q", line, err, wantCode)
			}
		}
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), "line 1 is skipped") {
			t.Errorf("%.50s alone: got %v", line, err)
		}
	}
}

func TestManySkippedLinesAreCounted(t *testing.T) {
	_, public := testKey(t, 1)
	signers, err := parse(strings.Repeat("a cert-authority "+public, 1000) + "lab " + public)
	if err != nil || len(signers.Skipped) != 10 || signers.Skipped[9].More != 990 {
		t.Errorf("got %+v, %v", signers.Skipped, err)
	}
}

func TestAKeyThatIsListedForAnotherNamespaceIsNamedAsSuch(t *testing.T) {
	key, public := testKey(t, 1)
	signers, _ := parse("# team\n" + `lab namespaces="git" ` + public)
	_, err := signers.Verify(strings.NewReader("x"), mustSign(t, []byte("x"), key), time.Now())
	if err == nil || !strings.Contains(err.Error(), `listed for lab on line 2, but only for the namespaces "git"`) {
		t.Errorf("got %v", err)
	}
}

func TestALongListOfExclusionsIsRefusedBeforeItIsMatched(t *testing.T) {
	_, public := testKey(t, 1)
	if _, err := parse(strings.Repeat("a,", 100_000) + "b " + public); err != nil {
		t.Errorf("plain names: %v", err)
	}
	if _, err := parse(strings.Repeat("a,!b,", 100_000) + "c " + public); err == nil {
		t.Error("the exclusions were accepted")
	}
}

func FuzzSigners(f *testing.F) {
	key, public := testKey(f, 1)
	data := []byte("content")
	signature := mustSign(f, data, key)
	f.Add(`"a b,!c" namespaces="a*",valid-after="20200101Z" `+public, signature)
	f.Fuzz(func(t *testing.T, allowed string, armored []byte) {
		signers, err := parse(allowed)
		if err != nil {
			return
		}
		if _, err := signers.Verify(bytes.NewReader(data), armored, time.Now()); err == nil && !IsBy(armored, key.PublicKey()) {
			t.Fatal("a forged signature passed")
		}
		if _, err := signers.Verify(bytes.NewReader([]byte("other")), armored, time.Now()); err == nil {
			t.Fatal("other content passed")
		}
	})
}
