package verify

import (
	"bytes"
	"path"
	"strings"
)

// reportUnrecognized says what a file of no known format seems to be, and what would make it checkable.
func (e *examination) reportUnrecognized(file otherFile) *Finding {
	message, fix := describeForeignFormat(e.Path, file.head)
	if message == "" {
		message = "this is not a nomue Record, a KNOBE or a saved answer"
		if file.size > MaxSize {
			message = overTheLimit() + ", and does not start like a nomue Record or a KNOBE"
		}
		fix = "Check the path. " + suggestCommand(e.Path, firstBytes(file.head, headSize))
	}
	return e.addFindingAt(0, CodeUnrecognizedFormat, message, fix)
}

// describeForeignFormat knows the files that people mistake for assay's. For any other it returns "".
func describeForeignFormat(name string, data []byte) (message, fix string) {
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
	return "", ""
}

// suggestCommand goes by a file's extension. Only where that says nothing does it look at the text.
func suggestCommand(name string, head []byte) string {
	const (
		forTable    = "To make a Record from a table, run: assay nomue create FILE"
		forMarkdown = "To seal Markdown, run: assay knobe create FILE"
	)
	switch strings.ToLower(path.Ext(name)) {
	case ".csv", ".tsv", ".tab", ".xlsx":
		return forTable
	case ".md", ".markdown", ".mdx", ".qmd", ".rmd":
		return forMarkdown
	case "", ".txt", ".dat":
		file := newSample(name, head)
		if bytes.HasPrefix(file.start, []byte("# ")) || file.startsWithDash() {
			return forMarkdown
		}
		if !file.isBinary() && startsAsTable(file.start) {
			return forTable
		}
	}
	return "To vouch for a file of any kind, run: assay sign FILE --key KEY"
}

// startsAsTable reports whether the first three lines all have the same number of some delimiter.
func startsAsTable(text []byte) bool {
	lines := bytes.SplitN(text, []byte("\n"), 4)
	if len(lines) < 3 {
		return false
	}
	for _, delimiter := range [][]byte{{','}, {';'}, {'\t'}} {
		count := func(line int) int { return bytes.Count(lines[line], delimiter) }
		if count(0) > 0 && count(1) == count(0) && count(2) == count(0) {
			return true
		}
	}
	return false
}
