package verify

import (
	"bytes"
	"strings"
)

// reportUnrecognized says what a file of no known format seems to be, and which tool checks it.
func (e *examination) reportUnrecognized() {
	message, fix := describeUnrecognized(e.Path, e.data)
	e.addFinding(CodeUnrecognizedFormat, message, fix)
}

func describeUnrecognized(name string, data []byte) (message, fix string) {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return "the file is empty", "Check the step that made or copied it."
	case strings.HasSuffix(name, ".sig") && containsAny(newSample(name, data).text, "-----BEGIN SSH SIGNATURE-----"):
		return "this is a signature, not the signed file", "Run: assay verify --signers ALLOWED_SIGNERS FILE"
	case containsAny(data, "dev.sigstore.bundle", `"tlogEntries"`, `"rekorBundle"`):
		return "this looks like a Sigstore bundle, which assay does not check", "Check it with cosign."
	case containsAny(data, "VerifiableCredential", "VerifiablePresentation"),
		containsAny(data, "w3.org/2018/credentials", "w3.org/ns/credentials"):
		return "this looks like a W3C Verifiable Credential, which assay does not check",
			"Check it with a credential verifier such as DIDKit."
	case containsAny(data, "c2pa") && containsAny(data, "jumb", "c2pa.claim", "c2pa.actions", "c2pa.signature"):
		return "this seems to carry C2PA Content Credentials, which assay does not check", "Check it with c2patool."
	case containsAny(data, `"nomue-verification-report"`, `"nomue-verifier-refusal"`, `"assay.report/1"`):
		return "this looks like a verifier's output, which proves nothing by itself",
			"Verify the file that it is about."
	}
	return "this is not a nomue Record, a KNOBE or a saved answer",
		"Check the path. To seal Markdown, run: assay knobe create FILE"
}
