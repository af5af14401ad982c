package nomue

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/internal/sys/version"
)

const (
	checkPrefix    = "urn:nomue:check:"
	profileVersion = "0.2.0-draft.1"
	welchVersion   = "0.2.1-draft.1"
)

// The places of the checks in [Report.Results].
const (
	integrityIndex = iota
	admissibilityIndex
	computabilityIndex
	recomputationIndex
)

// runChecks runs the five checks. A failure blocks the later ones, unless it is a failure of integrity.
func (v *verification) runChecks(digest string) (*Result, *Refusal) {
	report := v.newReport(digest)
	result := &Result{Report: report}
	checks := report.Results

	report.Conformance.complete(v.checkConformance(), nil)
	if !report.Conformance.Passed() {
		block(checks, report.Conformance)
		return result, nil
	}
	v.narrowScopes(report)
	if refusal := v.checkReportable(report); refusal != nil {
		return nil, refusal
	}

	checks[integrityIndex].complete(v.checkIntegrity(digest))

	checks[admissibilityIndex].complete(v.checkAdmissibility())
	if !checks[admissibilityIndex].Passed() {
		block(checks[computabilityIndex:], checks[admissibilityIndex])
		result.CompleteCases = v.checkCompleteCases(checks[admissibilityIndex].Evidence.Unsupported)
		return result, nil
	}

	record := v.extractRecord()
	test, failure := runTest(record.Groups)
	checks[computabilityIndex].complete(v.checkComputability(test, failure))
	if !checks[computabilityIndex].Passed() {
		block(checks[recomputationIndex:], checks[computabilityIndex])
		return result, nil
	}

	checks[recomputationIndex].complete(v.checkDeclaredResult(record, test))
	result.Record = record
	return result, nil
}

// newReport returns a report in which no check has run yet.
func (v *verification) newReport(digest string) *Report {
	report := &Report{
		Schema:      "urn:nomue:schema:verification-report:0.2.0-draft.1",
		ReportType:  "nomue-verification-report",
		BundleID:    Bundle,
		Verifier:    Verifier{version.Name, version.Number(), version.Commit()},
		GeneratedAt: timestamp(time.Now()),
		Conformance: Check{ID: checkID(CheckConformance, profileVersion)},
		Results: []Check{
			integrityIndex:     {ID: checkID(CheckIntegrity, profileVersion), Version: profileVersion},
			admissibilityIndex: {ID: checkID(CheckAdmissibility, profileVersion), Version: profileVersion},
			computabilityIndex: {ID: checkID(CheckComputability, welchVersion), Version: welchVersion},
			recomputationIndex: {ID: checkID(CheckRecomputation, welchVersion), Version: welchVersion},
		},
	}
	reference := &report.RecordReference
	reference.RecordID = v.reportedID("record")
	reference.RevisionID = v.reportedID("revision")
	reference.ContentDigest = digest

	report.Conformance.setScope("record", reference.RecordID)
	for i := range report.Results {
		report.Results[i].setScope("record_revision", reference.RevisionID)
	}

	const notAsserted = "not_asserted"
	boundary := &report.GuaranteeBoundary
	boundary.ScientificValidity = notAsserted
	boundary.DeclarationTruth = notAsserted
	boundary.DistributionalModelValidity = notAsserted
	boundary.CausalInterpretation = notAsserted
	boundary.StandardizedEffectSize = notAsserted
	return report
}

func checkID(name, version string) string { return checkPrefix + name + ":" + version }

// reportedID returns the id of the "record" or the "revision", or a placeholder if it is not a URI.
func (v *verification) reportedID(of string) string {
	if id := v.root.Get(of + "_id"); isURI(id) {
		return id.Text()
	}
	return "urn:nomue:unidentified:" + of
}

// narrowScopes points each check at the part that it covers. Only a conforming Record has the ids for that.
func (v *verification) narrowScopes(report *Report) {
	revision := report.RecordReference.RevisionID
	analysisID := v.payload("analysis").Get("analysis_id").Text()
	resultID := v.payload("result").Get("result_id").Text()
	report.Results[admissibilityIndex].Scope = report.Conformance.Scope
	report.Results[computabilityIndex].setScope("analysis", revision+"#"+analysisID)
	report.Results[recomputationIndex].setScope("result", revision+"#"+resultID)
}

func (c *Check) setScope(kind, id string) {
	c.Scope.Kind = kind
	c.Scope.ID = id
}

// complete records that the check ran. It passed if there is no reason code.
func (c *Check) complete(codes reasons, evidence *Evidence) {
	c.Execution = ExecutionCompleted
	c.Evidence = evidence
	c.ReasonCodes = append([]string{}, codes...) // never nil, which would print as null
	c.Outcome = OutcomePass
	if len(codes) > 0 {
		c.Outcome = OutcomeFail
	}
}

// block records that the checks did not run because of an earlier one.
func block(checks []Check, failed Check) {
	for i := range checks {
		checks[i].Execution = ExecutionNotRun
		checks[i].ReasonCodes = slices.Clone(failed.ReasonCodes)
	}
}

// checkReportable refuses a conforming Record whose report would break the report's own schema.
func (v *verification) checkReportable(report *Report) *Refusal {
	for _, check := range report.Results {
		if utf8.RuneCountInString(check.Scope.ID) > maxURILength {
			message := fmt.Sprintf("revision_id and the %s's id are too long together: a report holds %d characters",
				check.Scope.Kind, maxURILength)
			return v.cannotReport(v.root.Get("revision_id"), message, "Shorten one of them.")
		}
	}
	if method := v.payload("analysis").Get("method_id"); utf8.RuneCount(method.Bytes()) > maxLabelLength {
		return v.cannotReport(method, "method_id is not supported, and is too long for a report to quote",
			"Only "+welchMethodID+" can be checked.")
	}
	return nil
}

func (v *verification) checkIntegrity(digest string) (reasons, *Evidence) {
	var codes reasons
	declared := v.root.Get("integrity").Get("content_digest")
	if !declared.Is(digest) {
		codes.add("DIGEST-MISMATCH")
		message := fmt.Sprintf(
			"the Record was changed after its digest was made: it declares %s, and its content gives %s",
			declared.Text(), digest)
		v.addFault(FaultDigest, declared, message,
			"Get the original from its author. If the change is yours, issue a new revision with a new digest.")
	}
	return codes, &Evidence{DeclaredDigest: declared.Text(), RecomputedDigest: digest}
}
