package inspect

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/verify"
)

// A Given is a key, a signature or a paper that the person added, apart from the files to check.
// No key is ever taken from among those files, since their sender could have put it there.
type Given struct {
	Content []byte
	// FileName is empty if the content was typed or pasted.
	FileName string
}

func (g Given) isEmpty() bool { return g.FileName == "" && len(bytes.TrimSpace(g.Content)) == 0 }

func (g Given) origin() string {
	if g.FileName == "" {
		return "which you pasted"
	}
	return fmt.Sprintf("from the file %q that you chose", g.FileName)
}

// A Field names one of the page's inputs.
type Field string

// The fields.
const (
	SignatureField    Field = "signature"
	SignerKeyField    Field = "signerKey"
	RegistryKeyField  Field = "registryKey"
	ExpectedHashField Field = "expectedHash"
	PrintedField      Field = "printed"
)

// A Problem says why a field cannot be used. Nothing is checked until it is put right,
// since a pass would look as if that field had been checked too.
type Problem struct {
	Field   Field
	Message string
}

// trust is the policy that the fields amount to.
type trust struct {
	policy verify.Policy
	// origins say where each part of the policy came from.
	origins []string
}

// newTrust takes the signatures that came with the files, and the number of files that are to be checked.
func newTrust(request Request, beside signatureFiles, subjects int) (trust, *Problem) {
	var t trust
	if problem := t.addExpectedHash(strings.TrimSpace(request.ExpectedHash), subjects); problem != nil {
		return t, problem
	}
	if problem := t.addSigner(request.SignerKey, request.Signature, beside, subjects); problem != nil {
		return t, problem
	}
	problem := t.addRegistryKey(request.RegistryKey)
	return t, problem
}

func (t *trust) addExpectedHash(hash string, subjects int) *Problem {
	if hash == "" {
		return nil
	}
	// People paste the whole line that a checksum tool prints, with the file's name after the hash.
	t.policy.ExpectHash = strings.Fields(hash)[0]
	if t.policy.Validate() != nil {
		return &Problem{ExpectedHashField, "This is not a whole SHA-256 hash, which has 64 characters, 0–9 and a–f."}
	}
	if subjects > 1 {
		return &Problem{ExpectedHashField, "A hash belongs to one file. Check that file alone, or clear this field."}
	}
	t.origins = append(t.origins, "the expected hash "+t.policy.ExpectHash+", which you pasted")
	return nil
}

func (t *trust) addSigner(key, signature Given, beside signatureFiles, subjects int) *Problem {
	if key.isEmpty() {
		if signature.isEmpty() {
			return nil
		}
		return &Problem{SignerKeyField, "To check the signature, add the signer's public key. " +
			"Anyone can make a signature, so it proves nothing without a key that you trust."}
	}
	signers, err := sshsig.ParseKeysOrSigners(key.Content, "the holder of the key that you gave")
	if err != nil {
		return &Problem{SignerKeyField, "This cannot be used as a signer's public key: " + err.Error() + "."}
	}
	t.origins = append(t.origins, "the signer's key "+describeKeys(signers.Fingerprints())+", "+key.origin())
	for _, skipped := range signers.Skipped {
		t.origins = append(t.origins, "in that list of keys, "+skipped.String())
	}

	checker := sshsig.Checker{Signers: signers, Read: beside.read}
	if !signature.isEmpty() {
		if subjects > 1 {
			return &Problem{SignatureField, "A signature belongs to one file. To check several, " +
				"clear this field and give each file together with its own .sig file."}
		}
		if !sshsig.IsSignature(signature.Content) {
			return &Problem{SignatureField,
				"This is not one whole signature. It should start with -----BEGIN SSH SIGNATURE-----."}
		}
		checker.Read = func(string) ([]byte, error) { return signature.Content, nil }
		t.origins = append(t.origins, "the signature, "+signature.origin())
	}
	t.policy.Signatures = checker
	return nil
}

func describeKeys(fingerprints []string) string {
	if len(fingerprints) == 1 {
		return fingerprints[0]
	}
	return fmt.Sprintf("%s and %d more", fingerprints[0], len(fingerprints)-1)
}

func (t *trust) addRegistryKey(given Given) *Problem {
	if given.isEmpty() {
		return nil
	}
	// Text that cannot be decoded is empty, and so is refused below.
	text, _ := charset.Decode(given.Content, charset.Options{Encoding: charset.UTF8()})
	key, err := npcwire.ParsePublicKey(strings.TrimSpace(string(text)))
	if err != nil {
		return &Problem{RegistryKeyField, "This is not a registry's public key, which has 44 characters and ends in =."}
	}
	t.policy.Answers = answers.Checker{Keys: []ed25519.PublicKey{key}}
	t.origins = append(t.origins, "the registry's key "+npcwire.FormatPublicKey(key)+", "+given.origin())
	return nil
}
