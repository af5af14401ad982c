package nomue

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
)

// The constants of the supported profile.
const (
	recordSchemaID     = "urn:nomue:schema:record:0.2.0-draft.1"
	profileID          = "urn:nomue:profile:itgc:0.2.0-draft.1"
	canonicalizationID = "urn:nomue:canonicalization:jcs:0.2.0-draft.1"
	welchMethodID      = "urn:nomue:method:welch-two-sample-t:1"
	intervalMethodID   = "urn:nomue:method:welch-satterthwaite-mean-difference-ci:1"
	effectKind         = "unstandardized_arithmetic_mean_difference"
	effectDirection    = "group_order_first_minus_second"
	confidenceLevel    = 0.95

	maxURILength   = 2048
	maxIDLength    = 256
	maxLabelLength = 1024
)

// A rule describes the values allowed in one place.
type rule struct {
	kind    strictjson.Kind
	expect  string
	accepts func(strictjson.Value) bool // nil accepts any value of the kind
	members []member                    // of an object: all are required, and no others allowed
	items   *rule                       // of an array
}

type member struct {
	name string
	rule *rule
}

var recordSchema = sync.OnceValue(func() *rule {
	uri := &rule{kind: strictjson.String, expect: "a URI of at most 2048 characters without spaces, such as urn:uuid:…", accepts: isURI}
	id := &rule{kind: strictjson.String, accepts: func(v strictjson.Value) bool { return isID(v.Bytes()) },
		expect: "an id of 1 to 256 ASCII letters, digits, '.', '_' and '-' that starts with a letter or digit"}
	label, flag := text(maxLabelLength), oneOf("none", "present")
	anyNumber := &rule{kind: strictjson.Number, expect: "a number"}
	positive := number("a number above 0", func(x float64) bool { return x > 0 })
	level := number("a number between 0 and 1, such as 0.95", func(x float64) bool { return x > 0 && x < 1 })

	dataset := object([]member{
		{"dataset_id", id},
		{"observations", &rule{kind: strictjson.Array, expect: "an array of at least 4 observations",
			accepts: func(v strictjson.Value) bool { return v.Index(3).Exists() },
			items: object([]member{
				{"observation_id", id}, {"experimental_unit_id", id}, {"group_id", id}, {"outcome_value", anyNumber},
			})}},
	})
	design := object([]member{
		{"design_id", id},
		{"dataset_id", id},
		{"experimental_unit_type", label},
		{"groups", pair("groups", object([]member{{"group_id", id}, {"label", label}}))},
		{"group_order", &rule{kind: strictjson.Array, expect: "an array of exactly 2 different ids", items: id,
			accepts: func(v strictjson.Value) bool { return v.Len() == 2 && !v.Index(0).Is(v.Index(1).Text()) }}},
		{"outcome", object([]member{{"outcome_id", id}, {"label", label}, {"scale", oneOf("continuous")}})},
		{"declarations", object([]member{
			{"grouping_structure", oneOf("independent_groups")},
			{"pairing", flag},
			{"repeated_measurements", flag},
			{"clustering", oneOf("none_declared", "present")},
		})},
		{"data_handling", object([]member{
			{"analysis_population", oneOf("all_record_observations", "subset_or_exclusions_present")},
			{"missing_outcomes", flag}, {"transformation", flag}, {"weighting", flag},
		})},
	})
	analysis := object([]member{
		{"analysis_id", id},
		{"design_id", id},
		{"method_id", uri},
		{"alternative", text(64)},
		{"estimand", object([]member{{"kind", text(128)}, {"direction", text(128)}})},
		{"confidence_level", level},
	})
	result := object([]member{
		{"result_id", id},
		{"analysis_id", id},
		{"group_summaries", pair("summaries", object([]member{
			{"group_id", id},
			{"n", number("a whole number from 2 to 2^53 - 1", func(x float64) bool { return x == math.Trunc(x) && x >= 2 && x < 1<<53 })},
			{"mean", anyNumber},
			{"sample_variance", number("a number that is not negative", func(x float64) bool { return x >= 0 })},
		}))},
		{"effect_estimate", object([]member{
			{"kind", oneOf(effectKind)},
			{"estimate", anyNumber},
			{"standard_error", positive},
			{"confidence_interval", object([]member{
				{"method_id", uri}, {"confidence_level", level}, {"lower", anyNumber}, {"upper", anyNumber},
			})},
		})},
		{"test", object([]member{
			{"test_statistic", anyNumber},
			{"degrees_of_freedom", positive},
			{"p_value", number("a number from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 })},
		})},
	})
	return object([]member{
		{"$schema", oneOf(recordSchemaID)},
		{"record_type", oneOf("nomue-record")},
		{"record_id", uri},
		{"revision_id", uri},
		{"created_at", &rule{kind: strictjson.String, expect: "a UTC time that ends in Z, such as 2026-01-02T09:30:00Z", accepts: isTime}},
		{"interpretation_bundle_id", uri},
		{"profile_id", oneOf(profileID)},
		{"payload", object([]member{{"dataset", dataset}, {"design", design}, {"analysis", analysis}, {"result", result}})},
		{"integrity", object([]member{
			{"canonicalization_id", oneOf(canonicalizationID)},
			{"digest_algorithm", oneOf("sha-256")},
			{"digest_scope", oneOf("record_without_integrity")},
			{"content_digest", &rule{kind: strictjson.String, expect: "sha256: and 64 lower-case hex digits", accepts: isDigest}},
		})},
	})
})

func object(members []member) *rule {
	return &rule{kind: strictjson.Object, expect: "an object", members: members}
}

func pair(noun string, items *rule) *rule {
	return &rule{kind: strictjson.Array, expect: "an array of exactly 2 " + noun, items: items,
		accepts: func(v strictjson.Value) bool { return v.Len() == 2 }}
}

func number(expect string, accepts func(float64) bool) *rule {
	return &rule{kind: strictjson.Number, expect: expect, accepts: func(v strictjson.Value) bool { return accepts(v.Float()) }}
}

func text(limit int) *rule {
	return &rule{kind: strictjson.String, expect: fmt.Sprintf("a string of 1 to %d characters", limit),
		accepts: func(v strictjson.Value) bool {
			length := utf8.RuneCount(v.Bytes())
			return length >= 1 && length <= limit
		}}
}

func oneOf(allowed ...string) *rule {
	return &rule{kind: strictjson.String, expect: `"` + strings.Join(allowed, `" or "`) + `"`,
		accepts: func(v strictjson.Value) bool { return slices.ContainsFunc(allowed, v.Is) }}
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

// notInID is a table, without branches to mispredict, because ids are most of a large Record.
var notInID = sync.OnceValue(func() *[256]byte {
	var table [256]byte
	for i := range table {
		if c := byte(i); !isLetter(c) && !isDigit(c) && c != '.' && c != '_' && c != '-' {
			table[i] = 1
		}
	}
	return &table
})

func isID(id []byte) bool {
	if len(id) == 0 || len(id) > maxIDLength || !isLetter(id[0]) && !isDigit(id[0]) {
		return false
	}
	table, bad := notInID(), byte(0)
	for ; len(id) >= 4; id = id[4:] {
		bad |= table[id[0]] | table[id[1]] | table[id[2]] | table[id[3]]
	}
	for _, c := range id {
		bad |= table[c]
	}
	return bad == 0
}

func isURI(v strictjson.Value) bool {
	uri := v.Bytes()
	scheme, rest, _ := bytes.Cut(uri, []byte(":"))
	for i, c := range scheme {
		if !isLetter(c) && (i == 0 || !isDigit(c) && c != '+' && c != '.' && c != '-') {
			return false
		}
	}
	// The schema's \S is ECMAScript's, which differs from Go's in two characters.
	isSpace := func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }
	return len(scheme) > 0 && len(rest) > 0 && !bytes.ContainsFunc(rest, isSpace) && utf8.RuneCount(uri) <= maxURILength
}

// isTime checks each field's range but not the calendar, as the schema does.
func isTime(v strictjson.Value) bool {
	const shape = "0000-00-00T00:00:00"
	stamp, isUTC := strings.CutSuffix(v.Text(), "Z")
	stamp, fraction, hasFraction := strings.Cut(stamp, ".")
	if !isUTC || len(stamp) != len(shape) || hasFraction && (fraction == "" || strings.Trim(fraction, "0123456789") != "") {
		return false
	}
	for i := range len(shape) {
		if stamp[i] != shape[i] && (shape[i] != '0' || !isDigit(stamp[i])) {
			return false
		}
	}
	within := func(at int, low, high string) bool { return low <= stamp[at:at+2] && stamp[at:at+2] <= high }
	return within(5, "01", "12") && within(8, "01", "31") && within(11, "00", "23") && within(14, "00", "59") && within(17, "00", "59")
}

func isDigest(v strictjson.Value) bool {
	digits, tagged := bytes.CutPrefix(v.Bytes(), []byte("sha256:"))
	return tagged && len(digits) == 64 && len(bytes.Trim(digits, "0123456789abcdef")) == 0
}
