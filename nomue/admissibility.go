package nomue

import (
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

const (
	populationPath      = "design.data_handling.analysis_population"
	missingOutcomesPath = "design.data_handling.missing_outcomes"
)

// supportedDeclarations gives the one value that each declaration may have, in the protocol's order.
// A path starts at the payload.
var supportedDeclarations = []struct{ path, value, code string }{
	{"design.declarations.pairing", "none", "PAIRING-NOT-SUPPORTED"},
	{"design.declarations.repeated_measurements", "none", "REPEATED-MEASURES-NOT-SUPPORTED"},
	{"design.declarations.clustering", "none_declared", "CLUSTERING-NOT-SUPPORTED"},
	{populationPath, "all_record_observations", "SUBSET-ANALYSIS-NOT-SUPPORTED"},
	{missingOutcomesPath, "none", "MISSING-OUTCOMES-NOT-SUPPORTED"},
	{"design.data_handling.transformation", "none", "TRANSFORMATION-NOT-SUPPORTED"},
	{"design.data_handling.weighting", "none", "WEIGHTING-NOT-SUPPORTED"},
	{"analysis.method_id", welchMethodID, "UNSUPPORTED-METHOD"},
	{"analysis.alternative", "two_sided", "UNSUPPORTED-ALTERNATIVE"},
}

// checkAdmissibility requires the declared design and analysis to be the ones that the profile covers.
func (v *verification) checkAdmissibility() (reasons, *Evidence) {
	var codes reasons
	var unsupported []Unsupported
	fail := func(at strictjson.Value, code string, entry Unsupported) {
		codes.add(code)
		unsupported = append(unsupported, entry)
		v.addInadmissibleFault(at, entry)
	}

	for _, supported := range supportedDeclarations {
		if declared := v.declaration(supported.path); !declared.Is(supported.value) {
			fail(declared, supported.code, Unsupported{supported.path, declared.Text(), supported.value})
		}
	}
	estimand := v.declaration("analysis.estimand")
	kind := estimand.Get("kind").Text()
	direction := estimand.Get("direction").Text()
	if kind != effectKind || direction != effectDirection {
		fail(estimand, "UNSUPPORTED-ESTIMAND",
			Unsupported{"analysis.estimand", kind + "/" + direction, effectKind + "/" + effectDirection})
	}
	if level := v.declaration("analysis.confidence_level"); level.Float() != confidenceLevel {
		fail(level, "CONFIDENCE-LEVEL-MISMATCH", Unsupported{"analysis.confidence_level", level.Float(), "0.95"})
	}

	if unsupported == nil {
		return nil, nil
	}
	return codes, &Evidence{Unsupported: unsupported}
}

// declaration returns the value at a dotted path below the payload.
func (v *verification) declaration(path string) strictjson.Value {
	value := v.root.Get("payload")
	for name := range strings.SplitSeq(path, ".") {
		value = value.Get(name)
	}
	return value
}

func (v *verification) addInadmissibleFault(at strictjson.Value, entry Unsupported) {
	found := show(at)
	if at.Kind() == strictjson.Object {
		found = fmt.Sprintf("%q", entry.Declared)
	}
	message := fmt.Sprintf("%s is %s, and only %s can be checked", entry.Declaration, found, entry.Supported)
	const fix = "If the declaration is true, this profile's Welch test does not cover the study. " +
		"Change it only if it is a mistake."
	v.addFault(FaultInadmissible, at, message, fix)
}
