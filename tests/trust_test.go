package tests

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

func TestWhoVouchesForAFile(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	publisher := operator{t, d.binary, registrytest.SQLite(t)}
	apiKey := publisher.apiKey("verifier")
	server := publisher.start()
	d.env = append(d.env, "NPC_VERIFY_API_URL="+server.awaitURL(), "NPC_VERIFY_API_KEY="+apiKey)
	trusting := func(name string) []string { return []string{"--signers", "allowed", "--registry", name} }
	memo := filepath.Join(d.folder, "memo.knobe.md")

	// Seal, sign and attest a file.
	d.newKey("lab", "ed25519", "")
	d.write("memo.md", []byte("# Memo\n\nThe dose is 5 mg.\n"))
	d.assay(0, "knobe", "create", "memo.md", "--license", "CC BY 4.0", "-o", memo)
	d.assay(0, "sign", memo, "--key", "lab")
	publisher.run("", "attest", "--file", memo, "--scope", `{"edition":"first"}`, "--expires-at", "2999-01-01")

	// Verifying never pins a key, but asking may. Then the file passes.
	d.expect(2, trusting(memo), "signer=pass", "registry=not_checked", "registry_unavailable")
	claim := "assay-file/1 knobe sha256:" + verify.Bytes(t.Context(), memo, d.read("memo.knobe.md"), verify.Policy{OmitSHA256: true}).SealedHash
	d.assay(0, "ask", "claim", claim, "--save", "answer.json")
	mustContain(t, d.assay(0, append([]string{"verify"}, trusting(memo)...)...), "signed by lab@example.org; vouched for", `{"edition":"first"}`, "until 2999-01-01")
	d.expect(0, []string{memo}, "signer=not_checked", "registry=not_checked")

	// The server's tool makes the same checks.
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"verify_file","arguments":{"file_path":"memo.knobe.md"}}}`
	reply, _ := d.exec(0, []byte(initializeMCP+call), d.binary, "mcp", "--signers", "allowed", "--registry")
	mustContain(t, reply, "Gate: pass", "signed by lab@example.org; vouched for")

	// Transport damage costs neither check.
	d.write("pasted.txt", []byte("```\r\n"+strings.ReplaceAll(string(d.read("memo.knobe.md")), "\n", "\r\n")+"\r\n```"))
	d.write("pasted.txt.sig", d.read("memo.knobe.md.sig"))
	d.expect(0, trusting("pasted.txt"), "transport_damage", "signer=pass", "registry=pass")

	// An edited copy, sealed again, is intact but fails both.
	d.write("memo.md", []byte("# Memo\n\nThe dose is 50 mg.\n"))
	d.assay(0, "knobe", "create", "memo.md", "--license", "CC BY 4.0", "-o", "copy.knobe.md")
	d.expect(1, trusting("copy.knobe.md"), "seal=pass", "body=pass", "unsigned", "not_vouched_for")
	d.write("copy.knobe.md.sig", d.read("memo.knobe.md.sig"))
	d.expect(1, trusting("copy.knobe.md"), "signature_mismatch", "registry=fail")

	// So does an edited copy that keeps the attested seal, and it can be neither signed nor attested.
	d.write("copy.knobe.md", testkit.Replace(t, d.read("memo.knobe.md"), "5 mg", "50 mg"))
	d.expect(1, trusting("copy.knobe.md"), "seal=pass", "signer=fail", "registry=fail")
	mustContain(t, d.assay(1, "sign", "copy.knobe.md", "--key", "lab"), "not signed")
	mustContain(t, d.assay(1, "registry", "attest", "--data", publisher.place.Data, "--file", "copy.knobe.md"), "not attested")
	d.write("copy.knobe.md", append(d.read("memo.knobe.md"), "P.S. Double it."...))
	d.expect(1, trusting("copy.knobe.md"), "body=pass", "signer=fail", "registry=fail")
	d.write("empty.md", nil)
	d.assay(0, "knobe", "create", "empty.md", "--title", "T", "--license", "MIT", "-o", "unsealed.knobe.md")
	mustContain(t, d.assay(1, "registry", "attest", "--data", publisher.place.Data, "--file", "unsealed.knobe.md"), "body_not_sealed")

	// The publisher rotates the key and retracts the original, which now fails too.
	publisher.run("", "key", "rotate")
	publisher.run("", "revoke", "--file", memo)
	d.expect(1, trusting(memo), "signer=pass", "registry=fail", "withdrawn")
	d.assay(1, "ask", "claim", claim, "--save", "withdrawn.json")

	// With the server stopped, the saved answer still verifies, but only for someone who trusts the key.
	server.kill()
	d.expect(2, trusting(memo), "registry_unavailable")
	mustContain(t, d.assay(0, "verify", "answer.json"), "verified when saved", claim, "may have changed since")
	d.expect(1, []string{"withdrawn.json"}, "signature=pass", "answer_not_positive")
	stranger := newDesk(t, d.binary)
	stranger.write("answer.json", d.read("answer.json"))
	stranger.expect(1, []string{"answer.json"}, "answer_untrusted")
	if bytes.Contains(d.read("answer.json"), []byte(apiKey)) {
		t.Error("the saved answer holds the API key")
	}

	// Changing any letter or digit from the answer on fails it: its body, its signatures, its binding or its keys.
	saved := d.read("answer.json")
	body, end := bytes.Index(saved, []byte(`"response"`)), len(saved)
	altered := 0
	for at := body; at < end; at++ {
		if c := saved[at]; 'a' <= c && c <= 'z' || '0' <= c && c <= '9' {
			changed := bytes.Clone(saved)
			changed[at] ^= 1
			d.write(fmt.Sprintf("altered/%d.json", at), changed)
			altered++
		}
	}
	mustContain(t, d.assay(1, "verify", "altered"), fmt.Sprintf("0 passed, %d failed.", altered))
}

const initializeMCP = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
	`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n"
