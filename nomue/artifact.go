package nomue

import (
	"slices"
	"strings"
	"time"
)

// A Report gives the outcome of each check. It has no overall verdict.
type Report struct {
	Schema          string `json:"$schema"`
	ReportType      string `json:"report_type"`
	RecordReference struct {
		RecordID   string `json:"record_id"`
		RevisionID string `json:"revision_id"`
		// ContentDigest is the recomputed digest.
		ContentDigest string `json:"content_digest"`
	} `json:"record_reference"`
	BundleID    string   `json:"interpretation_bundle_id"`
	Verifier    Verifier `json:"verifier"`
	GeneratedAt string   `json:"generated_at"`
	Conformance Check    `json:"conformance"`
	// Results are the checks of integrity, admissibility, computability and recomputation.
	Results []Check `json:"verification_results"`
	// GuaranteeBoundary lists what no report asserts.
	GuaranteeBoundary struct {
		ScientificValidity          string `json:"scientific_validity"`
		DeclarationTruth            string `json:"declaration_truth"`
		DistributionalModelValidity string `json:"distributional_model_validity"`
		CausalInterpretation        string `json:"causal_interpretation"`
		StandardizedEffectSize      string `json:"standardized_effect_size"`
	} `json:"guarantee_boundary"`
}

// Checks returns all five checks, conformance first.
func (r *Report) Checks() []Check { return append([]Check{r.Conformance}, r.Results...) }

// Integrity returns the check of the content digest.
func (r *Report) Integrity() Check { return r.Results[integrityIndex] }

// Recomputation returns the check of the declared result.
func (r *Report) Recomputation() Check { return r.Results[recomputationIndex] }

// A Verifier identifies the implementation that made an artifact.
type Verifier struct {
	Name         string `json:"name"`
	Version      string `json:"version"`
	SourceCommit string `json:"source_commit,omitempty"`
}

// A Check is one scoped result. One that an earlier failure blocked has the
// Execution [ExecutionNotRun] and no Outcome: it neither passed nor failed.
type Check struct {
	ID        string `json:"check_id"`
	Version   string `json:"check_version,omitempty"`
	Execution string `json:"execution"`
	Outcome   string `json:"outcome,omitempty"`
	Scope     struct {
		Kind string `json:"kind"`
		ID   string `json:"id"`
	} `json:"scope"`
	ReasonCodes []string  `json:"reason_codes"`
	Evidence    *Evidence `json:"evidence,omitempty"`
}

// Name returns the check's short name, such as [CheckIntegrity].
func (c Check) Name() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(c.ID, checkPrefix), ":")
	return name
}

// Passed reports whether the check ran and passed.
func (c Check) Passed() bool { return c.Outcome == OutcomePass }

// Evidence holds what a check found. Each check uses its own members.
type Evidence struct {
	DeclaredDigest   string        `json:"declared_content_digest,omitempty"`
	RecomputedDigest string        `json:"recomputed_content_digest,omitempty"`
	Unsupported      []Unsupported `json:"unsupported_declarations,omitempty"`
	StandardError    *float64      `json:"standard_error,omitempty"`
	Recomputed       *Recomputed   `json:"recomputed,omitempty"`
	Mismatches       []Mismatch    `json:"mismatches,omitempty"`
}

// Unsupported is a declaration outside the profile. Declared is a string or a float64.
type Unsupported struct {
	Declaration string `json:"declaration"`
	Declared    any    `json:"declared"`
	Supported   string `json:"supported"`
}

// A Mismatch is a declared result that the data do not give. Its values are strings or float64s.
type Mismatch struct {
	Quantity   string `json:"quantity"`
	GroupID    string `json:"group_id,omitempty"`
	Declared   any    `json:"declared"`
	Recomputed any    `json:"recomputed"`
}

// Recomputed is the test that the observations give.
type Recomputed struct {
	GroupSummaries [2]GroupSummary `json:"group_summaries"`
	EffectEstimate struct {
		Estimate           float64 `json:"estimate"`
		StandardError      float64 `json:"standard_error"`
		ConfidenceInterval struct {
			ConfidenceLevel float64 `json:"confidence_level"`
			CriticalValue   float64 `json:"critical_value"`
			Lower           float64 `json:"lower"`
			Upper           float64 `json:"upper"`
		} `json:"confidence_interval"`
	} `json:"effect_estimate"`
	Test struct {
		TestStatistic    float64 `json:"test_statistic"`
		DegreesOfFreedom float64 `json:"degrees_of_freedom"`
		PValue           float64 `json:"p_value"`
	} `json:"test"`
}

// A GroupSummary describes one group's observations.
type GroupSummary struct {
	GroupID        string  `json:"group_id"`
	N              int     `json:"n"`
	Mean           float64 `json:"mean"`
	SampleVariance float64 `json:"sample_variance"`
}

// A Refusal says why there is no report. It is also the error of [Canonicalize] and [Digest].
type Refusal struct {
	Schema           string   `json:"$schema"`
	OutputType       string   `json:"output_type"`
	Kind             string   `json:"refusal_kind"`
	ReasonCodes      []string `json:"reason_codes"`
	Message          string   `json:"message"`
	DeclaredBundleID string   `json:"declared_bundle_id,omitempty"`
	LimitCategory    string   `json:"limit_category,omitempty"`
	Verifier         Verifier `json:"verifier"`
	InputEvidence    struct {
		InputSizeBytes int64 `json:"input_size_bytes"`
	} `json:"input_evidence"`
	GeneratedAt string `json:"generated_at"`
}

// Error returns the refusal's message.
func (r *Refusal) Error() string { return r.Message }

// ExitCode returns the protocol's exit code, from 2 to 5.
func (r *Refusal) ExitCode() int {
	switch r.Kind {
	case RefusalParseError, RefusalCanonicalizationFailure:
		return 2
	case RefusalRoutingError, RefusalUnsupportedBundle:
		return 3
	case RefusalResourceLimit:
		return 4
	}
	return 5
}

// reasons lists reason codes, each once, in the order in which they first arose.
type reasons []string

const (
	reasonPrefix = "NRS-"
	// noReason is the code of a fault that has none of its own.
	noReason = ""
)

// add takes codes without their prefix, and ignores [noReason].
func (r *reasons) add(codes ...string) {
	for _, code := range codes {
		isCode := func(listed string) bool { return listed[len(reasonPrefix):] == code }
		if code != noReason && !slices.ContainsFunc(*r, isCode) {
			*r = append(*r, reasonPrefix+code)
		}
	}
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
