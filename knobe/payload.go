package knobe

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"

	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// maxDepth is the deepest nesting allowed, counting the payload itself as 1.
// The protocol starts counting at the payload's members, and allows 498.
const maxDepth = 499

// decodePayload turns the content of a block into a JSON object.
func decodePayload(content []byte) (strictjson.Value, *issue) {
	// The protocol allows spaces, tabs and line ends in a block. The decoder skips only line ends.
	for _, blank := range []string{" ", "\t"} {
		if bytes.Contains(content, []byte(blank)) {
			content = bytes.ReplaceAll(content, []byte(blank), nil)
		}
	}
	text, err := base64.StdEncoding.AppendDecode(nil, content)
	if err != nil {
		return strictjson.Value{}, newIssue(IssuePayloadUndecodable,
			"the seal is not valid Base64: it was cut short, or other text got into it")
	}
	document := strictjson.Parse(text, strictjson.Limits{Depth: maxDepth, GiveUpDepth: 10_000, IntegerDigits: 4300})
	if failure := decidingFault(document); failure != nil {
		return strictjson.Value{}, failure
	}
	return document.Root(), nil
}

// decidingFault returns the fault that the protocol ranks first, or nil if the payload has none.
func decidingFault(document *strictjson.Document) *issue {
	if fault := document.Fault(strictjson.BadEncoding); fault != nil {
		return jsonIssue(fault)
	}
	fault := document.Fault(
		strictjson.BadSyntax, strictjson.LongInteger, strictjson.Duplicate, strictjson.NonFinite, strictjson.Overflow)
	if fault != nil {
		return jsonIssue(fault)
	}
	if root := document.Root(); root.Exists() && root.Kind() != strictjson.Object {
		return newIssue(IssuePayloadNotObject, "the payload is %s, not an object", root.Kind())
	}
	if fault := document.Fault(strictjson.LoneSurrogate, strictjson.TooDeep); fault != nil {
		return jsonIssue(fault)
	}
	return nil
}

func jsonIssue(fault *strictjson.Fault) *issue {
	code := IssuePayloadUndecodable
	switch fault.Problem {
	case strictjson.Duplicate:
		code = IssueDuplicateKey
	case strictjson.NonFinite, strictjson.Overflow:
		code = IssueNonFiniteNumber
	case strictjson.LoneSurrogate:
		code = IssueLoneSurrogate
	case strictjson.TooDeep:
		code = IssueNestingTooDeep
	}
	return newIssue(code, "the payload is not acceptable JSON: %s, at its byte %d", fault.Detail, fault.Offset)
}

// hashPayload returns the hash that payload_hash should hold. It fails if two keys are equal in NFC.
func hashPayload(payload strictjson.Value) (string, error) {
	hash := sha256.New()
	err := strictjson.Canonical{Omit: "payload_hash", Normalize: nfc.Bytes}.Write(hash, payload)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// checkStoredHashKeys looks for keys that are equal in NFC inside payload_hash, which
// [hashPayload] skips. The protocol forbids them there too.
func checkStoredHashKeys(stored strictjson.Value) error {
	if !isContainer(stored) {
		return nil
	}
	return strictjson.Canonical{Normalize: nfc.Bytes}.Write(io.Discard, stored)
}

// canonicalJSON returns the canonical form of a hashed payload, or of a part of one.
func canonicalJSON(value strictjson.Value) []byte {
	text, _ := strictjson.Canonical{}.Append(nil, value) // hashing has ruled out every error
	return text
}

// normalText returns a string in NFC, as the hash sees it. Its other spellings are not sealed.
func normalText(value strictjson.Value) string { return string(nfc.Bytes(value.Bytes())) }

func isContainer(value strictjson.Value) bool {
	return value.Kind() == strictjson.Array || value.Kind() == strictjson.Object
}

// isEmpty reports whether a value is absent, null, "", [] or {}.
func isEmpty(value strictjson.Value) bool {
	if isContainer(value) {
		return value.Len() == 0
	}
	return !value.IsSet() || value.Is("")
}

// isHash reports whether text is 64 lower-case hex digits.
func isHash(text []byte) bool {
	return len(text) == 64 && len(bytes.Trim(text, "0123456789abcdef")) == 0
}

// isExtension reports whether a key or a vocabulary value is marked as its author's own addition.
func isExtension(name []byte) bool {
	return bytes.HasPrefix(name, []byte("ext-")) || bytes.IndexByte(name, ':') >= 0
}
