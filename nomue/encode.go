package nomue

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
)

// encode writes the study as a Record that declares the given figures.
//
// The JSON is written from templates, so that its members keep the schema's order
// and its numbers have the canonical form.
func (s Study) encode(figures welch.Figures) ([]byte, error) {
	members := headerJSON() + fmt.Sprintf(`,"payload":{"dataset":%s,"design":%s,"analysis":%s,"result":%s}`,
		s.datasetJSON(), s.designJSON(), analysisJSON(), s.resultJSON(figures))
	digest, err := Digest([]byte("{" + members + "}"))
	if err != nil {
		return nil, err
	}
	compact := []byte("{" + members + `,"integrity":` + integrityJSON(digest) + "}\n")
	indented := strictjson.Indented.Apply(compact)
	if len(indented) > MaxSize {
		return compact, nil
	}
	return indented, nil
}

// headerJSON returns the members that come before the payload.
func headerJSON() string {
	const template = `"$schema":%q,"record_type":"nomue-record","record_id":%q,"revision_id":%q,"created_at":%q,` +
		`"interpretation_bundle_id":%q,"profile_id":%q`
	now := time.Now().UTC().Format(time.RFC3339)
	return fmt.Sprintf(template, recordSchemaID, newURN(), newURN(), now, Bundle, profileID)
}

func (s Study) datasetJSON() string {
	const template = `{"observation_id":"obs-%d","experimental_unit_id":%s,"group_id":%s,"outcome_value":%s}`
	var observations []string
	for i, group := range s.Groups {
		for j, value := range group.Values {
			serial := len(observations) + 1
			unit := "unit-" + strconv.Itoa(serial)
			if s.Units[i] != nil {
				unit = s.Units[i][j]
			}
			observations = append(observations,
				fmt.Sprintf(template, serial, quoted(unit), quoted(group.ID), strictjson.FormatNumber(value)))
		}
	}
	return `{"dataset_id":"dataset","observations":[` + strings.Join(observations, ",") + "]}"
}

func (s Study) designJSON() string {
	const template = `{"design_id":"design","dataset_id":"dataset","experimental_unit_type":%s,` +
		`"groups":[%s,%s],"group_order":[%s,%s],` +
		`"outcome":{"outcome_id":"outcome","label":%s,"scale":"continuous"},` +
		`"declarations":{"grouping_structure":"independent_groups","pairing":"none",` +
		`"repeated_measurements":"none","clustering":"none_declared"},` +
		`"data_handling":{"analysis_population":"all_record_observations","missing_outcomes":%q,` +
		`"transformation":"none","weighting":"none"}}`
	missingOutcomes := "none"
	if s.MissingOutcomes {
		missingOutcomes = "present"
	}
	first, second := s.Groups[0], s.Groups[1]
	return fmt.Sprintf(template, quoted(s.UnitType),
		groupJSON(first), groupJSON(second), quoted(first.ID), quoted(second.ID), quoted(s.Outcome), missingOutcomes)
}

func groupJSON(group Group) string {
	return fmt.Sprintf(`{"group_id":%s,"label":%s}`, quoted(group.ID), quoted(group.Label))
}

func analysisJSON() string {
	const template = `{"analysis_id":"analysis","design_id":"design","method_id":%q,"alternative":"two_sided",` +
		`"estimand":{"kind":%q,"direction":%q},"confidence_level":0.95}`
	return fmt.Sprintf(template, welchMethodID, effectKind, effectDirection)
}

func (s Study) resultJSON(figures welch.Figures) string {
	figure := func(index int) string { return strictjson.FormatNumber(figures[index]) }

	const summary = `{"group_id":%s,"n":%s,"mean":%s,"sample_variance":%s}`
	first := fmt.Sprintf(summary,
		quoted(s.Groups[0].ID), figure(welch.N1), figure(welch.Mean1), figure(welch.Variance1))
	second := fmt.Sprintf(summary,
		quoted(s.Groups[1].ID), figure(welch.N2), figure(welch.Mean2), figure(welch.Variance2))
	interval := fmt.Sprintf(`{"method_id":%q,"confidence_level":0.95,"lower":%s,"upper":%s}`,
		intervalMethodID, figure(welch.Lower), figure(welch.Upper))
	effect := fmt.Sprintf(`{"kind":%q,"estimate":%s,"standard_error":%s,"confidence_interval":%s}`,
		effectKind, figure(welch.Estimate), figure(welch.StandardError), interval)
	test := fmt.Sprintf(`{"test_statistic":%s,"degrees_of_freedom":%s,"p_value":%s}`,
		figure(welch.T), figure(welch.DF), figure(welch.P))

	const template = `{"result_id":"result","analysis_id":"analysis","group_summaries":[%s,%s],` +
		`"effect_estimate":%s,"test":%s}`
	return fmt.Sprintf(template, first, second, effect, test)
}

func integrityJSON(digest string) string {
	const template = `{"canonicalization_id":%q,"digest_algorithm":"sha-256",` +
		`"digest_scope":"record_without_integrity","content_digest":%q}`
	return fmt.Sprintf(template, canonicalizationID, digest)
}

// quoted returns text as a JSON string. The verb %q is only for our own ASCII constants.
func quoted(text string) []byte { return strictjson.AppendQuote(nil, []byte(text)) }

// newURN returns a random UUID as a URN.
func newURN() string {
	var id [16]byte
	_, _ = rand.Read(id[:])   // never fails
	id[6] = id[6]&0x0F | 0x40 // version 4
	id[8] = id[8]&0x3F | 0x80 // the variant of RFC 9562
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
