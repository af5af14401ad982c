//go:build unix

package tests

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestSignaturesWorkBothWaysWithSSHKeygen(t *testing.T) {
	d, keygen := newDesk(t, testkit.Binary(t)), testkit.Program(t, "ssh-keygen")
	record := testkit.Example(t, "seedlings.json")
	signed := []string{"--signers", "allowed", "r.json"}
	for _, kind := range []string{"ed25519", "ecdsa", "rsa"} {
		d.newKey(kind, kind, "")
		d.write("r.json", record)
		d.assay(0, "sign", "r.json", "--key", kind, "--overwrite")
		theirs := []string{"-Y", "verify", "-f", "allowed", "-I", kind + "@example.org", "-n", "assay", "-s", "r.json.sig"}
		d.exec(0, record, keygen, theirs...)
		d.exec(255, append(bytes.Clone(record), ' '), keygen, theirs...)

		for namespace, exitCode := range map[string]int{"assay": 0, "file": 1} {
			signature, _ := d.exec(0, record, keygen, "-Y", "sign", "-f", kind, "-n", namespace, "-O", "hashalg=sha256")
			d.write("r.json.sig", []byte(signature))
			d.expect(exitCode, signed)
		}
	}

	// The digest does not notice these changes, and the signature does.
	d.assay(0, "sign", "r.json", "--key", "rsa", "--overwrite")
	d.write("r.json", bytes.ReplaceAll(record, []byte("\n"), []byte("\r\n")))
	d.expect(0, signed, "signer=pass", "transport_damage")
	d.write("r.json", testkit.Replace(t, record, "15.8", "15.80"))
	d.expect(1, signed, "integrity=pass", "signature_mismatch")

	d.assay(0, "sign", "r.json", "--key", "rsa")
	mustContain(t, d.assay(2, "sign", "r.json", "--key", "ecdsa"), "--overwrite")
	d.expect(1, append([]string{"--revoked-keys", "rsa.pub"}, signed...), "signer_revoked")
	for list, wantsWarning := range map[string]bool{"": true, "# none yet\n": true, string(d.read("ecdsa.pub")): false} {
		d.write("revoked", []byte(list))
		output := d.assay(0, "verify", "--signers", "allowed", "--revoked-keys", "revoked", "r.json")
		if strings.Contains(output, "warning: revoked lists no key") != wantsWarning {
			t.Errorf("with the revoked keys %q: %s", list, output)
		}
	}
	d.write("lapsed", append([]byte(`a valid-before="20200101" `), d.read("rsa.pub")...))
	d.expect(1, []string{"--signers", "lapsed", "r.json"}, "signer_lapsed")
	d.write("others", append([]byte("a "), d.read("ecdsa.pub")...))
	d.expect(1, []string{"--signers", "others", "r.json"}, "unknown_signer")
	mustContain(t, d.assay(2, "verify", "--signers", "rsa.pub", "r.json"), "rsa.pub: line 1: the key has no principal")
	d.assay(2, "verify", "--signers", "", "r.json")

	// In a folder a signature needs no --exclude, and any other file does.
	d.write("folder/r.json", d.read("r.json"))
	d.write("folder/r.json.sig", d.read("r.json.sig"))
	d.assay(0, "verify", "--signers", "allowed", "folder")
	d.write("folder/stripped.sig", []byte("# Memo"))
	d.assay(2, "verify", "--signers", "allowed", "folder")
}

func TestASignersFileThatSSHKeygenAcceptsIsUsed(t *testing.T) {
	d, keygen := newDesk(t, testkit.Binary(t)), testkit.Program(t, "ssh-keygen")
	d.exec(0, nil, keygen, "-q", "-t", "ed25519", "-N", "", "-f", "authority")
	d.write("allowed", slices.Concat([]byte("*@example.org cert-authority "), d.read("authority.pub")))
	d.newKey("lab", "ed25519", "")
	d.write("r.json", testkit.Example(t, "seedlings.json"))
	d.assay(0, "sign", "r.json", "--key", "lab")

	d.exec(0, d.read("r.json"), keygen,
		"-Y", "verify", "-f", "allowed", "-I", "lab@example.org", "-n", "assay", "-s", "r.json.sig")
	mustContain(t, d.assay(0, "verify", "--signers", "allowed", "r.json"), "warning: allowed: line 1 is skipped")

	// The skipped line must not make the authority's own key a signer.
	d.assay(0, "sign", "r.json", "--key", "authority", "--overwrite")
	d.expect(1, []string{"--signers", "allowed", "r.json"}, "unknown_signer")
}

func TestAnUnsupportedCipherIsNamedWithAFixThatWorks(t *testing.T) {
	d, keygen := newDesk(t, testkit.Binary(t)), testkit.Program(t, "ssh-keygen")
	d.write("r.json", testkit.Example(t, "seedlings.json"))
	d.write("passphrase", []byte("open sesame\n"))
	for _, cipher := range []string{"chacha20-poly1305@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr"} {
		d.exec(0, nil, keygen, "-q", "-t", "ed25519", "-a", "1", "-N", "open sesame", "-Z", cipher, "-f", cipher)
		sign := []string{"sign", "r.json", "--overwrite", "--key", cipher, "--passphrase-file", "passphrase"}
		mustContain(t, d.assay(2, sign...), `encrypted with "`+cipher, "ssh-keygen -p -Z aes256-ctr")

		d.exec(0, nil, keygen, "-p", "-Z", "aes256-ctr", "-a", "1", "-P", "open sesame", "-N", "open sesame", "-f", cipher)
		d.assay(0, sign...)
	}
}

func TestPassphrasesAndTheAgent(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	d.newKey("locked", "rsa", "open sesame")
	d.write("n.knobe.md", testkit.Example(t, "notes.knobe.md"))
	sign := func(args ...string) {
		t.Helper()
		d.write("n.knobe.md.sig", nil)
		d.assay(0, append([]string{"sign", "n.knobe.md", "--overwrite"}, args...)...)
		d.expect(0, []string{"--signers", "allowed", "n.knobe.md"}, "signer=pass")
	}
	mustContain(t, d.assay(2, "sign", "n.knobe.md", "--key", "locked"), "needs a passphrase", "ssh-add")
	d.write("wrong", []byte("open barley\n"))
	mustContain(t, d.assay(2, "sign", "n.knobe.md", "--key", "locked", "--passphrase-file", "wrong"), "the passphrase is wrong")
	d.write("right", []byte("open sesame\r\n"))
	sign("--key", "locked", "--passphrase-file", "right")

	askpass, plain := filepath.Join(d.folder, "askpass"), d.env
	if err := os.WriteFile(askpass, []byte("#!/bin/sh\necho open sesame\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	d.env = append(d.env, "SSH_ASKPASS="+askpass, "SSH_ASKPASS_REQUIRE=force")
	sign("--key", "locked.pub")

	// A socket's path must be short, which a test's own folder is not.
	sockets, err := os.MkdirTemp("", "agent")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(sockets)
	socket := "SSH_AUTH_SOCK=" + filepath.Join(sockets, "s")
	agent := exec.Command(testkit.Program(t, "ssh-agent"), "-D", "-a", filepath.Join(sockets, "s"))
	ready, err := agent.StdoutPipe()
	if err == nil {
		err = agent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = agent.Process.Kill(), agent.Wait() }()
	bufio.NewScanner(ready).Scan()

	d.write("elsewhere.pub", d.read("locked.pub"))
	d.env = append(d.env, socket)
	mustContain(t, d.assay(2, "sign", "n.knobe.md", "--key", "elsewhere.pub"), "ssh-agent does not hold it")
	d.exec(0, nil, testkit.Program(t, "ssh-add"), "locked")
	d.env = append(plain[:2:2], socket)
	sign("--key", "elsewhere.pub")
	sign("--key", "locked")
}
