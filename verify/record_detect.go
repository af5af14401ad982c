package verify

import (
	"bytes"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/nomue"
)

const recordSchemaPrefix = "urn:nomue:schema:record:"

func detectRecord(file *sample, strength clue) bool {
	switch strength {
	case byShape:
		return file.startsAsJSON() && isRecord(file.start)
	case byTraces:
		// A JSON file may start with something that is not JSON, such as a comment.
		namedAsJSON := strings.HasSuffix(strings.ToLower(file.name), ".json")
		if namedAsJSON && !file.startsAsJSON() && isRecord(file.start) {
			return true
		}
		return opensAsRecord(afterGreeting(file.start))
	}
	return false
}

// opensAsRecord reports whether text starts with a Record's schema, as nearly every Record does.
func opensAsRecord(text []byte) bool {
	value, found := bytes.CutPrefix(bytes.TrimLeft(text, "{ \t\r\n"), []byte(`"$schema":`))
	return found && bytes.HasPrefix(bytes.TrimLeft(value, " "), []byte(`"`+recordSchemaPrefix))
}

// afterGreeting skips the few words that a chat may put before JSON.
// A page that is about Records has more than that before its example.
func afterGreeting(text []byte) []byte {
	const longestGreeting = 200
	if brace := bytes.IndexByte(firstBytes(text, longestGreeting), '{'); brace >= 0 {
		return text[brace:]
	}
	return text
}

func isRecord(text []byte) bool {
	if opensAsRecord(text) {
		return true // this spares the usual Record from being parsed twice
	}
	if len(text) <= nomue.MaxSize {
		if root := strictjson.Parse(text, strictjson.Limits{GiveUpDepth: 1000}).Root(); root.Exists() {
			return hasRecordMembers(root)
		}
	}
	return hasRecordWords(text)
}

// hasRecordWords is for JSON that is broken or too large to parse. One word alone is too
// little, since a data file or a log may have it, and could then never be signed.
func hasRecordWords(text []byte) bool {
	has := func(word string) bool { return containsAny(text, word) }
	// A verifier's report names a bundle too.
	namesBundle := has("interpretation_bundle_id") && !has("nomue-verification-report")
	return namesBundle || has(recordSchemaPrefix) ||
		has("record_type") && has("nomue-record") ||
		has("observations") && has("experimental_unit_id") && has("outcome_value")
}

func hasRecordMembers(root strictjson.Value) bool {
	// Some exporters wrap a Record in an array.
	if root.Kind() == strictjson.Array {
		root = root.Index(0)
	}
	namesBundle := root.Get("interpretation_bundle_id").Exists() && !root.Get("report_type").Exists()
	return namesBundle ||
		root.Get("record_type").Is("nomue-record") ||
		strings.HasPrefix(root.Get("$schema").Text(), recordSchemaPrefix) ||
		strings.HasPrefix(root.Get("profile_id").Text(), "urn:nomue:")
}
