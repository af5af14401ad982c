package check

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/nomue"
)

// hasKnobeName reports whether a path is named *.knobe.md, in any case.
func hasKnobeName(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".knobe.md") }

// LikelyReported guesses from its name alone whether a file is one that assay checks.
func LikelyReported(path string) bool { return hasKnobeName(path) || hasJSONName(path) }

func hasJSONName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// detect recognises a format even in a damaged file, but not in a document or a
// program that merely mentions it.
func detect(path string, data []byte) Format {
	if hasKnobeName(path) {
		return Knobe
	}
	text := restore.FromUTF16(data)
	start := skipWrapping(text)
	isJSON := bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
	switch {
	case isJSON && trust.IsSavedAnswer(start):
		return Answer
	case isJSON && isRecord(start):
		return Nomue
	case holdsSeal(text, start):
		return Knobe
	case !isJSON && hasJSONName(path) && isRecord(start), opensAsRecord(afterGreeting(start)):
		return Nomue
	}
	return Unknown
}

// padding is what mail, chat and editors put before a line, in any encoding.
const padding = " \t\r\n>\u00A0\uFEFF" + "Âï»¿\uFFFD"

// skipWrapping skips to the content, past padding and the opening of a code fence.
func skipWrapping(text []byte) []byte {
	text = bytes.TrimLeft(text, padding)
	if bytes.HasPrefix(text, []byte("```")) || bytes.HasPrefix(text, []byte("~~~")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return bytes.TrimLeft(text, padding)
}

func containsAny(text []byte, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// holdsSeal looks for a marker that Base64 follows, or any marker below a KNOBE's frontmatter.
func holdsSeal(text, start []byte) bool {
	const dashes = "-–—"
	const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	markerEnd := []byte("B64") // the spaces and dashes around it may be damaged
	opensAsKnobe := len(bytes.TrimLeft(start, dashes)) < len(start) && containsAny(start[:min(len(start), 4096)], "spec_version")
	for {
		before, after, found := bytes.Cut(text, markerEnd)
		if !found {
			return false
		}
		rest := bytes.TrimLeft(after, dashes)
		text = bytes.TrimLeft(rest, padding)
		if len(rest) < len(after) && bytes.Contains(before[max(len(before)-12, 0):], []byte("KNOBE")) &&
			(opensAsKnobe || len(text) >= 16 && len(bytes.Trim(text[:16], base64Alphabet)) == 0) {
			return true
		}
	}
}

const recordSchema = "urn:nomue:schema:record:"

// opensAsRecord reports whether text starts with a Record's schema, as nearly every Record does.
func opensAsRecord(text []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(text, "{ \t\r\n"), []byte(`"$schema":`))
	return ok && bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte(`"`+recordSchema))
}

// afterGreeting skips the few words that a chat may put before JSON. A page about Records has more.
func afterGreeting(text []byte) []byte {
	return text[max(bytes.IndexByte(text[:min(len(text), 200)], '{'), 0):]
}

func isRecord(text []byte) bool {
	if opensAsRecord(text) {
		return true // without parsing it twice
	}
	var root strictjson.Value
	if len(text) <= nomue.MaxSize {
		root = strictjson.Parse(text, strictjson.Limits{GiveUpDepth: 1000}).Root()
	}
	if !root.Exists() {
		return containsAny(text, "nomue-record", recordSchema, "experimental_unit_id") ||
			containsAny(text, "interpretation_bundle_id") && !containsAny(text, "nomue-verification-report")
	}
	if root.Kind() == strictjson.Array {
		root = root.Index(0)
	}
	return root.Get("record_type").Is("nomue-record") || strings.HasPrefix(root.Get("$schema").Text(), recordSchema) ||
		strings.HasPrefix(root.Get("profile_id").Text(), "urn:nomue:") ||
		root.Get("interpretation_bundle_id").Exists() && !root.Get("report_type").Exists()
}

func isSignature(path string, data []byte) bool {
	return strings.HasSuffix(path, sshsig.Suffix) && len(data) <= sshsig.MaxSignatureSize && sshsig.IsSignature(data)
}

// unrecognized says what an unknown file seems to be, and which tool checks it.
func unrecognized(path string, data []byte) *File {
	message, fix := "this is not a nomue Record, a KNOBE or a saved answer", "Check the path. To seal Markdown, run: assay knobe create FILE"
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		message, fix = "the file is empty", "Check the step that made or copied it."
	case isSignature(path, data):
		message, fix = "this is a signature, not the signed file", "Run: assay verify --signers ALLOWED_SIGNERS FILE"
	case containsAny(data, "dev.sigstore.bundle", `"tlogEntries"`, `"rekorBundle"`):
		message, fix = "this looks like a Sigstore bundle, which assay does not check", "Check it with cosign."
	case containsAny(data, "VerifiableCredential", "VerifiablePresentation", "w3.org/2018/credentials", "w3.org/ns/credentials"):
		message, fix = "this looks like a W3C Verifiable Credential, which assay does not check", "Check it with a credential verifier such as DIDKit."
	case containsAny(data, "c2pa") && containsAny(data, "jumb", "c2pa.claim", "c2pa.actions", "c2pa.signature"):
		message, fix = "this seems to carry C2PA Content Credentials, which assay does not check", "Check it with c2patool."
	case containsAny(data, `"nomue-verification-report"`, `"nomue-verifier-refusal"`, `"`+Schema+`"`):
		message, fix = "this looks like a verifier's output, which proves nothing by itself", "Verify the file that it is about."
	}
	file := newFile(path, Unknown)
	file.find(unrecognizedFormat, 0, message, fix)
	return file
}
