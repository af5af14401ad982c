package nomue

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
	"github.com/assay/assay/internal/sys/printable"
)

// A Study is what [Create] makes a Record of.
type Study struct {
	// Independent must be true. It is the caller's statement that each value comes
	// from its own unit, with no pairing, repeated measurement or clustering, and that
	// no value was left out, transformed or weighted. Data cannot show any of that.
	Independent bool
	// UnitType says what one unit is, such as "plant". Outcome says what was measured.
	UnitType, Outcome string
	// Groups are in order: the estimate is the first mean minus the second.
	Groups [2]Group
	// Units may give an id for each of a group's values. Otherwise units are numbered.
	Units [2][]string
}

// Create returns a new Record of a two-sided Welch test, as indented JSON. The
// Record has passed [Verify].
func Create(study Study) ([]byte, error) {
	if err := study.check(); err != nil {
		return nil, err
	}
	test, failure := runTest(study.Groups)
	if failure != welch.None {
		_, message, fix := explainFailure(failure)
		return nil, errors.New(message + ". " + fix)
	}
	content := fmt.Appendf(nil, `{"$schema":%q,"record_type":"nomue-record","record_id":%q,"revision_id":%q,"created_at":%q,`+
		`"interpretation_bundle_id":%q,"profile_id":%q,"payload":{"dataset":%s,"design":%s,"analysis":%s,"result":%s}`,
		recordSchemaID, newURN(), newURN(), time.Now().UTC().Format(time.RFC3339),
		Bundle, profileID, study.dataset(), study.design(), analysisJSON(), study.result(test.Figures()))
	digest, err := Digest(append(slices.Clip(content), '}'))
	if err != nil {
		return nil, err
	}
	compact := fmt.Appendf(content, `,"integrity":{"canonicalization_id":%q,"digest_algorithm":"sha-256",`+
		`"digest_scope":"record_without_integrity","content_digest":%q}}`+"\n", canonicalizationID, digest)
	record := strictjson.Indented.Apply(compact)
	if len(record) > MaxSize {
		record = compact
	}
	if result := Verify(record); result.ExitCode() != 0 {
		fault := result.Faults[0]
		return nil, fmt.Errorf("the Record would not verify at %s: %s", fault.Pointer, fault.Message)
	}
	return record, nil
}

// check covers what Verify could not explain in the study's own terms.
func (s Study) check() error {
	if !s.Independent {
		return errors.New("the design must be stated: only independent groups can be recorded")
	}
	for _, text := range []string{s.UnitType, s.Outcome, s.Groups[0].Label, s.Groups[1].Label} {
		if !utf8.ValidString(text) || text == "" || utf8.RuneCountInString(text) > maxLabelLength {
			return fmt.Errorf("the unit type, the outcome and each label must be 1 to %d characters of UTF-8, unlike %.40q", maxLabelLength, text)
		}
	}
	for i, group := range s.Groups {
		switch {
		case len(group.Values) < 2:
			return fmt.Errorf("the group %q has %s, and needs at least 2", group.Label, printable.Count(len(group.Values), "value"))
		case slices.ContainsFunc(group.Values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }):
			return fmt.Errorf("the group %q has a value that is not a finite number", group.Label)
		case s.Units[i] != nil && len(s.Units[i]) != len(group.Values):
			return fmt.Errorf("the group %q has %d values and %d unit ids", group.Label, len(group.Values), len(s.Units[i]))
		}
	}
	return nil
}

func quoted(text string) []byte { return strictjson.AppendQuote(nil, []byte(text)) }

func (s Study) dataset() []byte {
	out, count := []byte(`{"dataset_id":"dataset","observations":[`), 0
	for i, group := range s.Groups {
		for j, value := range group.Values {
			if count++; count > 1 {
				out = append(out, ',')
			}
			unit := "unit-" + strconv.Itoa(count)
			if s.Units[i] != nil {
				unit = s.Units[i][j]
			}
			out = fmt.Appendf(out, `{"observation_id":"obs-%d","experimental_unit_id":%s,"group_id":%s,"outcome_value":%s}`,
				count, quoted(unit), quoted(group.ID), strictjson.FormatNumber(value))
		}
	}
	return append(out, "]}"...)
}

func (s Study) design() []byte {
	return fmt.Appendf(nil, `{"design_id":"design","dataset_id":"dataset","experimental_unit_type":%[1]s,`+
		`"groups":[{"group_id":%[2]s,"label":%[3]s},{"group_id":%[4]s,"label":%[5]s}],"group_order":[%[2]s,%[4]s],`+
		`"outcome":{"outcome_id":"outcome","label":%[6]s,"scale":"continuous"},`+
		`"declarations":{"grouping_structure":"independent_groups","pairing":"none","repeated_measurements":"none","clustering":"none_declared"},`+
		`"data_handling":{"analysis_population":"all_record_observations","missing_outcomes":"none","transformation":"none","weighting":"none"}}`,
		quoted(s.UnitType), quoted(s.Groups[0].ID), quoted(s.Groups[0].Label), quoted(s.Groups[1].ID), quoted(s.Groups[1].Label), quoted(s.Outcome))
}

func analysisJSON() []byte {
	return fmt.Appendf(nil, `{"analysis_id":"analysis","design_id":"design","method_id":%q,"alternative":"two_sided",`+
		`"estimand":{"kind":%q,"direction":%q},"confidence_level":0.95}`, welchMethodID, effectKind, effectDirection)
}

func (s Study) result(figures welch.Figures) []byte {
	n := func(index int) string { return strictjson.FormatNumber(figures[index]) }
	const summary = `{"group_id":%s,"n":%s,"mean":%s,"sample_variance":%s}`
	return fmt.Appendf(nil, `{"result_id":"result","analysis_id":"analysis","group_summaries":[`+summary+`,`+summary+`],`+
		`"effect_estimate":{"kind":%q,"estimate":%s,"standard_error":%s,`+
		`"confidence_interval":{"method_id":%q,"confidence_level":0.95,"lower":%s,"upper":%s}},`+
		`"test":{"test_statistic":%s,"degrees_of_freedom":%s,"p_value":%s}}`,
		quoted(s.Groups[0].ID), n(welch.N1), n(welch.Mean1), n(welch.Variance1),
		quoted(s.Groups[1].ID), n(welch.N2), n(welch.Mean2), n(welch.Variance2),
		effectKind, n(welch.Estimate), n(welch.StandardError), intervalMethodID, n(welch.Lower), n(welch.Upper),
		n(welch.T), n(welch.DF), n(welch.P))
}

// newURN returns a random (version 4) UUID as a URN.
func newURN() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	id[6], id[8] = id[6]&0x0F|0x40, id[8]&0x3F|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
