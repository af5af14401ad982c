package nomue

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/version"
)

const (
	checkPrefix    = "urn:nomue:check:"
	profileVersion = "0.2.0-draft.1"
	welchVersion   = "0.2.1-draft.1"
)

// check runs the five checks. Each blocks those after it, except integrity.
func (v *run) check(digest string) (*Result, *Refusal) {
	report := v.newReport(digest)
	result := &Result{Report: report}
	integrity, admissibility := &report.Results[0], &report.Results[1]
	computability, recomputation := &report.Results[2], &report.Results[3]
	revision := report.RecordReference.RevisionID

	if report.Conformance.complete(v.conformance(), nil); !report.Conformance.Passed() {
		block(report.Results, report.Conformance)
		return result, nil
	}
	payload := v.root.Get("payload")
	admissibility.Scope = report.Conformance.Scope
	computability.Scope.Kind, computability.Scope.ID = "analysis", revision+"#"+payload.Get("analysis").Get("analysis_id").Text()
	recomputation.Scope.Kind, recomputation.Scope.ID = "result", revision+"#"+payload.Get("result").Get("result_id").Text()
	if refusal := v.fitsReport(report); refusal != nil {
		return nil, refusal
	}

	integrity.complete(v.integrity(digest))
	if admissibility.complete(v.admissibility()); !admissibility.Passed() {
		block(report.Results[2:], *admissibility)
		return result, nil
	}
	record := v.record()
	test, codes, evidence := v.computability(record)
	if computability.complete(codes, evidence); !computability.Passed() {
		block(report.Results[3:], *computability)
		return result, nil
	}
	recomputation.complete(v.compare(record, test))
	result.Record = record
	return result, nil
}

func (v *run) newReport(digest string) *Report {
	report := &Report{
		Schema:      "urn:nomue:schema:verification-report:0.2.0-draft.1",
		ReportType:  "nomue-verification-report",
		BundleID:    Bundle,
		Verifier:    Verifier{version.Name, version.Number(), version.Commit()},
		GeneratedAt: timestamp(time.Now()),
		Conformance: Check{ID: checkPrefix + CheckConformance + ":" + profileVersion},
		Results: []Check{
			{ID: checkPrefix + CheckIntegrity + ":" + profileVersion, Version: profileVersion},
			{ID: checkPrefix + CheckAdmissibility + ":" + profileVersion, Version: profileVersion},
			{ID: checkPrefix + CheckComputability + ":" + welchVersion, Version: welchVersion},
			{ID: checkPrefix + CheckRecomputation + ":" + welchVersion, Version: welchVersion},
		},
	}
	identify := func(name string) string {
		if id := v.root.Get(name + "_id"); isURI(id) {
			return id.Text()
		}
		return "urn:nomue:unidentified:" + name
	}
	reference := &report.RecordReference
	reference.RecordID, reference.RevisionID, reference.ContentDigest = identify("record"), identify("revision"), digest
	report.Conformance.Scope.Kind, report.Conformance.Scope.ID = "record", reference.RecordID
	for i := range report.Results {
		report.Results[i].Scope.Kind, report.Results[i].Scope.ID = "record_revision", reference.RevisionID
	}
	b := &report.GuaranteeBoundary
	for _, claim := range []*string{
		&b.ScientificValidity, &b.DeclarationTruth, &b.DistributionalModelValidity, &b.CausalInterpretation, &b.StandardizedEffectSize,
	} {
		*claim = "not_asserted"
	}
	return report
}

func (c *Check) complete(codes reasons, evidence *Evidence) {
	c.Execution, c.Outcome, c.ReasonCodes, c.Evidence = ExecutionCompleted, OutcomeFail, codes, evidence
	if len(codes) == 0 {
		c.Outcome, c.ReasonCodes = OutcomePass, []string{}
	}
}

func block(checks []Check, failed Check) {
	for i := range checks {
		checks[i].Execution, checks[i].ReasonCodes = ExecutionNotRun, slices.Clone(failed.ReasonCodes)
	}
}

// fitsReport refuses a conforming Record whose report would break the report's own schema.
func (v *run) fitsReport(report *Report) *Refusal {
	for _, check := range report.Results {
		if utf8.RuneCountInString(check.Scope.ID) > maxURILength {
			return v.cannotReport(v.root.Get("revision_id"),
				fmt.Sprintf("revision_id and the %s's id are too long together: a report holds %d characters", check.Scope.Kind, maxURILength),
				"Shorten one of them.")
		}
	}
	if method := v.root.Get("payload").Get("analysis").Get("method_id"); utf8.RuneCount(method.Bytes()) > maxLabelLength {
		return v.cannotReport(method, "method_id is not supported, and is too long for a report to quote", "Only "+welchMethodID+" can be checked.")
	}
	return nil
}

func (v *run) integrity(digest string) (codes reasons, _ *Evidence) {
	declared := v.root.Get("integrity").Get("content_digest")
	if !declared.Is(digest) {
		codes.add("DIGEST-MISMATCH")
		v.fault(FaultDigest, declared, fmt.Sprintf("the Record was changed after its digest was made: it declares %s, and its content gives %s", declared.Text(), digest),
			"Get the original from its author. If the change is yours, issue a new revision with a new digest.")
	}
	return codes, &Evidence{DeclaredDigest: declared.Text(), RecomputedDigest: digest}
}

func (v *run) admissibility() (codes reasons, _ *Evidence) {
	var unsupported []Unsupported
	refuse := func(at strictjson.Value, code string, entry Unsupported) {
		codes.add(code)
		unsupported = append(unsupported, entry)
		found := show(at)
		if at.Kind() == strictjson.Object {
			found = fmt.Sprintf("%q", entry.Declared)
		}
		v.fault(FaultInadmissible, at, fmt.Sprintf("%s is %s, and only %s can be checked", entry.Declaration, found, entry.Supported),
			"If the declaration is true, this profile's Welch test does not cover the study. Change it only if it is a mistake.")
	}
	payload := v.root.Get("payload")
	design, analysis := payload.Get("design"), payload.Get("analysis")
	declarations, handling := design.Get("declarations"), design.Get("data_handling")
	for _, row := range []struct {
		object                      strictjson.Value
		path, name, supported, code string
	}{
		{declarations, "design.declarations.", "pairing", "none", "PAIRING-NOT-SUPPORTED"},
		{declarations, "design.declarations.", "repeated_measurements", "none", "REPEATED-MEASURES-NOT-SUPPORTED"},
		{declarations, "design.declarations.", "clustering", "none_declared", "CLUSTERING-NOT-SUPPORTED"},
		{handling, "design.data_handling.", "analysis_population", "all_record_observations", "SUBSET-ANALYSIS-NOT-SUPPORTED"},
		{handling, "design.data_handling.", "missing_outcomes", "none", "MISSING-OUTCOMES-NOT-SUPPORTED"},
		{handling, "design.data_handling.", "transformation", "none", "TRANSFORMATION-NOT-SUPPORTED"},
		{handling, "design.data_handling.", "weighting", "none", "WEIGHTING-NOT-SUPPORTED"},
		{analysis, "analysis.", "method_id", welchMethodID, "UNSUPPORTED-METHOD"},
		{analysis, "analysis.", "alternative", "two_sided", "UNSUPPORTED-ALTERNATIVE"},
	} {
		if declared := row.object.Get(row.name); !declared.Is(row.supported) {
			refuse(declared, row.code, Unsupported{row.path + row.name, declared.Text(), row.supported})
		}
	}
	estimand := analysis.Get("estimand")
	if kind, direction := estimand.Get("kind"), estimand.Get("direction"); !kind.Is(effectKind) || !direction.Is(effectDirection) {
		refuse(estimand, "UNSUPPORTED-ESTIMAND", Unsupported{"analysis.estimand", kind.Text() + "/" + direction.Text(), effectKind + "/" + effectDirection})
	}
	if level := analysis.Get("confidence_level"); level.Float() != confidenceLevel {
		refuse(level, "CONFIDENCE-LEVEL-MISMATCH", Unsupported{"analysis.confidence_level", level.Float(), "0.95"})
	}
	if unsupported == nil {
		return nil, nil
	}
	return codes, &Evidence{Unsupported: unsupported}
}
