package verify

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// signatureOf stands for a signature on the content with this SHA-256. With no hash, the file is unsigned.
type signatureOf struct{ hash string }

func (s signatureOf) CheckSignature(_ string, content io.Reader) (Signer, error) {
	if s.hash == "" {
		return Signer{}, &TrustError{Code: CodeUnsigned, Reason: "there is no signature"}
	}
	if hashOf(content) != s.hash {
		return Signer{}, &TrustError{Code: CodeSignatureMismatch}
	}
	return Signer{Name: "lab"}, nil
}

// registryOf has one record, about the bytes with this SHA-256.
type registryOf struct {
	Registry
	hash     string
	standing Standing
}

func (r registryOf) AskClaim(_ context.Context, claim string) (Statement, error) {
	if claim != "assay-file/1 bytes sha256:"+r.hash {
		return Statement{Standing: StandingUnknown}, nil
	}
	return Statement{Standing: r.standing}, nil
}

func TestAFileOfAnotherKind(t *testing.T) {
	const pdf = "%PDF-1.7 a report"
	right := hashOf(strings.NewReader(pdf))
	wrong := hashOf(strings.NewReader(pdf + " "))
	attested := registryOf{hash: right, standing: StandingInForce}
	const nothingToGoOn = "unknown: unchecked unrecognized_format"
	for name, c := range map[string]struct {
		policy Policy
		want   string
	}{
		"no trust check":     {Policy{Strict: true}, nothingToGoOn},
		"unsigned":           {Policy{Signatures: signatureOf{}}, nothingToGoOn},
		"never attested":     {Policy{Signatures: signatureOf{}, Registry: registryOf{hash: wrong}}, nothingToGoOn},
		"the expected hash":  {Policy{ExpectHash: right, Strict: true}, "bytes: pass"},
		"another hash":       {Policy{ExpectHash: wrong}, "bytes: fail unexpected_hash"},
		"signed":             {Policy{Signatures: signatureOf{right}, OmitSHA256: true}, "bytes: pass"},
		"signed, then saved": {Policy{Signatures: signatureOf{wrong}}, "bytes: fail signature_mismatch"},
		"attested":           {Policy{Registry: attested, OmitSHA256: true}, "bytes: pass vouched_for"},
		"all three": {
			Policy{ExpectHash: right, Signatures: signatureOf{right}, Registry: attested}, "bytes: pass vouched_for",
		},
		"withdrawn": {
			Policy{Registry: registryOf{hash: right, standing: StandingWithdrawn}}, "bytes: fail withdrawn",
		},
		"lapsed": {
			Policy{Registry: registryOf{hash: right, standing: StandingNotInForce}}, "bytes: fail not_vouched_for",
		},
		"the registry is down": {
			Policy{Registry: failingChecker{errors.New("down")}}, "bytes: unchecked registry_unavailable",
		},
		"attested but unsigned": {
			Policy{Signatures: signatureOf{}, Registry: attested}, "bytes: fail unsigned vouched_for",
		},
		"signed but not attested": {
			Policy{Signatures: signatureOf{right}, Registry: registryOf{}}, "bytes: fail not_vouched_for",
		},
		"signed, with no terms": {Policy{Signatures: signatureOf{right}, Permits: "read"}, "bytes: fail not_permitted"},
	} {
		result := Bytes(t.Context(), "report.pdf", []byte(pdf), c.policy)
		if got := string(result.Format) + ": " + outline(result); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if result.Gate == Pass && !strings.Contains(result.Headline, "content not examined") {
			t.Errorf("%s: the pass overstates: %s", name, result.Headline)
		}
	}
}

func TestADamagedKnobeIsNeverCheckedAsBytesButAnArchiveIs(t *testing.T) {
	edited := testkit.Replace(t, testkit.Example(t, "notes.knobe.md"), "2.4", "4.2")
	var archive bytes.Buffer
	packer := tar.NewWriter(&archive)
	err := packer.WriteHeader(&tar.Header{Name: "notes.knobe.md", Size: int64(len(edited))})
	_, writeErr := packer.Write(edited)
	if err := errors.Join(err, writeErr, packer.Close()); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		data []byte
		want Gate
	}{
		{edited, Fail},
		{slices.Concat(edited[:200], make([]byte, 512), edited[200:]), Fail},
		{archive.Bytes(), Pass},
	} {
		policy := Policy{Signatures: signatureOf{hashOf(bytes.NewReader(c.data))}}
		if result := Bytes(t.Context(), "file", c.data, policy); result.Gate != c.want {
			t.Errorf("%.30q: got %s", c.data, outline(result))
		}
	}
}

func TestAnUnknownFileIsToldTheCommandThatFitsIt(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"data.CSV", "x", "nomue create"},
		{"book.xlsx", "PK\x03\x04", "nomue create"},
		{"-", "group;gain\r\na;1,5\r\nb;2,5\r\n", "nomue create"},
		{"memo.md", "Plain, short.\nPlain, short.\nPlain, short.\n", "knobe create"},
		{"memo.txt", "\uFEFF# Memo\n", "knobe create"},
		{"letter.txt", "Dear reader,\n\nthank you.\n", "assay sign"},
		{"script.py", "# A comment\n", "assay sign"},
		{"report.pdf", "%PDF", "assay sign"},
	} {
		if fix := checkNamed(t, c.name, []byte(c.content)).Findings[0].Fix; !strings.Contains(fix, c.want) {
			t.Errorf("%s: got %q, want %s", c.name, fix, c.want)
		}
	}
}
