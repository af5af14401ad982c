package tests

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

var pdf = []byte("%PDF-1.7\n\x00\xE2\xE3 a diploma supplement\n%%EOF\n")

// newPublisher starts a registry, and sets a desk to ask it and to trust its key on first use.
func newPublisher(d *desk) (publisher operator, url string) {
	publisher = operator{d.t, d.binary, registrytest.SQLite(d.t)}
	apiKey := publisher.apiKey("verifier")
	url = publisher.start().awaitURL()
	d.env = append(d.env, "NPC_VERIFY_API_URL="+url, "NPC_VERIFY_API_KEY="+apiKey)
	d.assay(1, "ask", "credential", "absent")
	return publisher, url
}

func TestSigningAFolderOfAnyFiles(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	d.newKey("lab", "ed25519", "")
	note := testkit.Example(t, "notes.knobe.md")
	d.write("set/report.pdf", pdf)
	d.write("set/raw/empty.csv", nil)
	d.write("set/note.knobe.md", note)
	d.write("set/scratch.tmp", []byte("x"))
	check := []string{"verify", "--signers", "allowed", "--exclude", "*.tmp", "set"}

	mustContain(t, d.assay(2, check...), "0 passed, 1 failed, 2 could not be checked", "there is no signature at")
	for range 2 { // the second time, the signatures are not signed in their turn
		d.assay(0, "sign", "set", "--exclude", "*.tmp", "--key", "lab")
		mustContain(t, d.assay(0, check...), "3 passed", "content not examined; signed by lab@example.org")
	}
	d.exec(0, pdf, testkit.Program(t, "ssh-keygen"),
		"-Y", "verify", "-f", "allowed", "-I", "lab@example.org", "-n", "assay", "-s", "set/report.pdf.sig")
	d.expect(1, []string{"--signers", "allowed", "--permits", "read", "set/report.pdf"}, "not_permitted")

	d.assay(0, "verify", "--signers", "allowed", "set/report.pdf", "set/report.pdf.sig")
	d.assay(2, "verify", "--signers", "allowed", "set/note.knobe.md", "set/report.pdf.sig")
	d.write("set/deleted.pdf.sig", d.read("set/report.pdf.sig"))
	mustContain(t, d.assay(0, check...), "missing for 1 signature", "deleted.pdf.sig")

	// Without --signers, the signatures are only mentioned.
	mustContain(t, d.assay(0, "verify", "set"), "the .sig beside 3 files", "--signers ALLOWED_SIGNERS")
	mustContain(t, d.assay(2, "verify", "set/report.pdf"), "report.pdf.sig lies beside", "--signers ALLOWED_SIGNERS")

	d.write("set/report.pdf", bytes.ToUpper(pdf))
	d.expect(1, []string{"--signers", "allowed", "set/report.pdf"}, "signature_mismatch")

	// A damaged KNOBE is refused under any name, and does not stop the other files.
	d.write("set/edited.txt", testkit.Replace(t, note, "2.4", "4.2"))
	mustContain(t, d.assay(1, "sign", "set", "--key", "lab"), "edited.txt: not signed", "report.pdf.sig")
	d.expect(1, []string{"--signers", "allowed", "set/edited.txt"}, "unsigned")
	mustContain(t, d.assay(2, "sign", "set/raw", "--exclude", "*", "--key", "lab"), "nothing to sign")

	// A signature is not signed, but another file under such a name is.
	d.write("pair/real.sig", d.read("set/report.pdf.sig"))
	d.write("pair/memo.sig", []byte("# Memo"))
	mustContain(t, d.assay(0, "sign", "pair/real.sig", "pair/memo.sig", "--key", "lab"),
		"real.sig: is a signature", "memo.sig.sig")
}

func TestAnExpectedHashFailsNoBystanderInAFolder(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	hash := fmt.Sprintf("%x", sha256.Sum256(pdf))
	d.write("set/report.pdf", pdf)
	d.write("set/README", []byte("Read me."))
	mustContain(t, d.assay(0, "verify", "--expect-hash", hash, "set"), "1 passed, 0 failed; 1 other file skipped")
	d.expect(1, []string{"--expect-hash", hash, "set/README"}, "unexpected_hash")
	d.write("set/report.pdf", bytes.ToUpper(pdf))
	d.expect(2, []string{"--expect-hash", hash, "set"}, "nothing_found")
}

func TestAttestingAnyFile(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	publisher, _ := newPublisher(d)
	d.write("report.pdf", pdf)
	d.write("forged.pdf", bytes.ToUpper(pdf))
	asking := []string{"--registry", "report.pdf"}

	d.expect(2, asking, "unrecognized_format")
	publisher.run("", "attest", "--file", filepath.Join(d.folder, "report.pdf"))
	d.expect(0, asking, "registry=pass", "content=not_checked")
	d.assay(0, "ask", "claim", fmt.Sprintf("assay-file/1 bytes sha256:%x", sha256.Sum256(pdf)))
	d.expect(2, []string{"--registry", "forged.pdf"}, "unrecognized_format")

	publisher.run(string(pdf), "revoke", "--file", "-")
	d.expect(1, asking, "withdrawn")
}

func TestASavedAnswerIsPutToItsRegistryAgain(t *testing.T) {
	credential := func(holder, expiry string) string {
		return `{"kind":"credential","id":"c-1","status":"valid","title":"Welding","issuer":"Example Institute",` +
			`"holder_name":"` + holder + `","holder_public":true,"issued_at":"2020-01-05","expires_at":"` + expiry + `"}`
	}
	d := newDesk(t, testkit.Binary(t))
	publisher, url := newPublisher(d)
	publisher.run(credential("First Holder", "2998-01-01"), "import", "-")
	d.assay(0, "ask", "credential", "c-1", "--save", "answer.json")
	asking := []string{"--registry", "answer.json"}
	d.expect(0, asking, "answer=pass", "current=pass")

	// The address in the file is never followed.
	decoy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the address in the file was asked")
	}))
	defer decoy.Close()
	d.write("moved.json", testkit.Replace(t, d.read("answer.json"), url, decoy.URL))
	d.expect(0, []string{"--registry", "moved.json"}, "current=pass")

	// A renewal and a new key change nothing that the answer is for, but a new holder does.
	publisher.run(credential("First Holder", "2999-01-01"), "import", "-")
	publisher.run("", "key", "rotate")
	d.expect(0, asking, "current=pass")
	publisher.run(credential("Second Holder", "2999-01-01"), "import", "-")
	d.expect(1, asking, "answer=pass", "answer_changed")

	publisher.run("", "revoke", "credential", "c-1")
	d.expect(1, asking, "current=fail", "withdrawn")
	d.expect(0, []string{"answer.json"}, "current=not_checked")

	// Another registry with the same id cannot confirm it, even if the user trusts both.
	firstKey := pinnedKey(d, url)
	other, otherURL := newPublisher(d)
	other.run(credential("First Holder", "2998-01-01"), "import", "-")
	d.expect(2, asking, "answer_unchecked")
	bothKeys := []string{"--trust-key", firstKey, "--trust-key", pinnedKey(d, otherURL)}
	d.expect(2, append(bothKeys, asking...), "signature=pass", "answer_unchecked")
}

func pinnedKey(d *desk, url string) string {
	type pin struct {
		Current struct {
			Key string `json:"public_key"`
		}
	}
	pins := testkit.JSON[struct{ Registries map[string]pin }](d.t, []byte(d.assay(0, "pins", "list", "--json")))
	return pins.Registries[url].Current.Key
}
