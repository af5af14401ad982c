package scan

import (
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/verify"
)

// IsSignature reports whether a file is named like a signature, and holds one and nothing else.
func IsSignature(path string, data []byte) bool {
	return strings.HasSuffix(path, sshsig.Suffix) && sshsig.IsSignature(data)
}

const howToCheckSignatures = "get the signer's public key from its owner, list it in a signers file, " +
	"and add: --signers ALLOWED_SIGNERS"

func mentionSignature(result *verify.Result) {
	result.Findings = append(result.Findings, verify.Finding{
		Code:     verify.CodeSignatureNotChecked,
		Severity: verify.CodeSignatureNotChecked.Severity(),
		Message:  "the signature " + result.Path + sshsig.Suffix + " lies beside this file, and was not checked",
		Fix:      "To check it, " + howToCheckSignatures,
	})
}

// UncheckedSignatures says in one phrase which signatures in the folders this verifier does
// not check, or returns "". A file that was named gets a finding instead.
func (v *Verifier) UncheckedSignatures(items []Item) string {
	signed := 0
	var orphans []string
	for _, item := range items {
		if item.Kind != Found {
			continue
		}
		if item.HasSignature {
			signed++
		}
		if strings.HasSuffix(item.Path, sshsig.Suffix) && !item.SignsAnother {
			orphans = append(orphans, item.Path)
		}
	}
	switch {
	case v.Policy.Signatures == nil && signed > 0:
		return "the .sig beside " + printable.Count(signed, "file") + ": to check a signature, " + howToCheckSignatures
	case v.Policy.Signatures != nil && len(orphans) > 0:
		return "the files that are missing for " + printable.Count(len(orphans), "signature") +
			", such as " + printable.Value(orphans[0])
	}
	return ""
}
