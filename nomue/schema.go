package nomue

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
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
	expect  string                      // the allowed values, in words
	accepts func(strictjson.Value) bool // nil accepts any value of the kind
	members []member                    // for an object: all are required, and no other is allowed
	items   *rule                       // for an array
}

type member struct {
	name string
	rule *rule
}

// recordSchema returns the rule for a whole Record. It is built on first use.
var recordSchema = sync.OnceValue(func() *rule {
	s := newSchemaParts()
	return object([]member{
		{"$schema", oneOf(recordSchemaID)},
		{"record_type", oneOf("nomue-record")},
		{"record_id", s.uri},
		{"revision_id", s.uri},
		{"created_at", formatted("a UTC time that ends in Z, such as 2026-01-02T09:30:00Z", isTime)},
		{"interpretation_bundle_id", s.uri},
		{"profile_id", oneOf(profileID)},
		{"payload", object([]member{
			{"dataset", s.dataset()},
			{"design", s.design()},
			{"analysis", s.analysis()},
			{"result", s.result()},
		})},
		{"integrity", object([]member{
			{"canonicalization_id", oneOf(canonicalizationID)},
			{"digest_algorithm", oneOf("sha-256")},
			{"digest_scope", oneOf("record_without_integrity")},
			{"content_digest", formatted("sha256: and 64 lower-case hex digits", isDigest)},
		})},
	})
})

// schemaParts holds the rules that several places share. Faults are counted by rule, so each is built once.
type schemaParts struct {
	uri, id, label, flag       *rule
	anyNumber, positive, level *rule
}

func newSchemaParts() schemaParts {
	const idForm = "an id of 1 to 256 ASCII letters, digits, '.', '_' and '-' that starts with a letter or digit"
	return schemaParts{
		uri:       formatted("a URI of at most 2048 characters without spaces, such as urn:uuid:…", isURI),
		id:        formatted(idForm, isID),
		label:     text(maxLabelLength),
		flag:      oneOf("none", "present"),
		anyNumber: &rule{kind: strictjson.Number, expect: "a number"},
		positive:  number("a number above 0", func(x float64) bool { return x > 0 }),
		level:     number("a number between 0 and 1, such as 0.95", func(x float64) bool { return x > 0 && x < 1 }),
	}
}

func (s schemaParts) dataset() *rule {
	observations := &rule{
		kind:    strictjson.Array,
		expect:  "an array of at least 4 observations",
		accepts: func(list strictjson.Value) bool { return list.Index(3).Exists() },
		items: object([]member{
			{"observation_id", s.id},
			{"experimental_unit_id", s.id},
			{"group_id", s.id},
			{"outcome_value", s.anyNumber},
		}),
	}
	return object([]member{{"dataset_id", s.id}, {"observations", observations}})
}

func (s schemaParts) design() *rule {
	groupOrder := &rule{
		kind:    strictjson.Array,
		expect:  "an array of exactly 2 different ids",
		accepts: func(ids strictjson.Value) bool { return ids.Len() == 2 && !ids.Index(0).Is(ids.Index(1).Text()) },
		items:   s.id,
	}
	return object([]member{
		{"design_id", s.id},
		{"dataset_id", s.id},
		{"experimental_unit_type", s.label},
		{"groups", pair("groups", object([]member{{"group_id", s.id}, {"label", s.label}}))},
		{"group_order", groupOrder},
		{"outcome", object([]member{{"outcome_id", s.id}, {"label", s.label}, {"scale", oneOf("continuous")}})},
		{"declarations", object([]member{
			{"grouping_structure", oneOf("independent_groups")},
			{"pairing", s.flag},
			{"repeated_measurements", s.flag},
			{"clustering", oneOf("none_declared", "present")},
		})},
		{"data_handling", object([]member{
			{"analysis_population", oneOf("all_record_observations", "subset_or_exclusions_present")},
			{"missing_outcomes", s.flag},
			{"transformation", s.flag},
			{"weighting", s.flag},
		})},
	})
}

func (s schemaParts) analysis() *rule {
	return object([]member{
		{"analysis_id", s.id},
		{"design_id", s.id},
		{"method_id", s.uri},
		{"alternative", text(64)},
		{"estimand", object([]member{{"kind", text(128)}, {"direction", text(128)}})},
		{"confidence_level", s.level},
	})
}

func (s schemaParts) result() *rule {
	isGroupSize := func(x float64) bool { return x == math.Trunc(x) && x >= 2 && x < 1<<53 }
	return object([]member{
		{"result_id", s.id},
		{"analysis_id", s.id},
		{"group_summaries", pair("summaries", object([]member{
			{"group_id", s.id},
			{"n", number("a whole number from 2 to 2^53 - 1", isGroupSize)},
			{"mean", s.anyNumber},
			{"sample_variance", number("a number that is not negative", func(x float64) bool { return x >= 0 })},
		}))},
		{"effect_estimate", object([]member{
			{"kind", oneOf(effectKind)},
			{"estimate", s.anyNumber},
			{"standard_error", s.positive},
			{"confidence_interval", object([]member{
				{"method_id", s.uri},
				{"confidence_level", s.level},
				{"lower", s.anyNumber},
				{"upper", s.anyNumber},
			})},
		})},
		{"test", object([]member{
			{"test_statistic", s.anyNumber},
			{"degrees_of_freedom", s.positive},
			{"p_value", number("a number from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 })},
		})},
	})
}

func object(members []member) *rule {
	return &rule{kind: strictjson.Object, expect: "an object", members: members}
}

// pair is the rule for an array of exactly two items.
func pair(noun string, items *rule) *rule {
	return &rule{
		kind:    strictjson.Array,
		expect:  "an array of exactly 2 " + noun,
		accepts: func(list strictjson.Value) bool { return list.Len() == 2 },
		items:   items,
	}
}

func number(expect string, accepts func(float64) bool) *rule {
	return &rule{
		kind:    strictjson.Number,
		expect:  expect,
		accepts: func(value strictjson.Value) bool { return accepts(value.Float()) },
	}
}

// formatted is the rule for a string of a certain form.
func formatted(expect string, accepts func(strictjson.Value) bool) *rule {
	return &rule{kind: strictjson.String, expect: expect, accepts: accepts}
}

// text is the rule for any string of 1 to limit characters.
func text(limit int) *rule {
	return formatted(fmt.Sprintf("a string of 1 to %d characters", limit), func(value strictjson.Value) bool {
		length := utf8.RuneCount(value.Bytes())
		return length >= 1 && length <= limit
	})
}

func oneOf(allowed ...string) *rule {
	return formatted(`"`+strings.Join(allowed, `" or "`)+`"`, func(value strictjson.Value) bool {
		return slices.ContainsFunc(allowed, value.Is)
	})
}
