package nomue

import (
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/version"
)

// A parseRule gives the reason code and the fix for some of the parser's problems.
type parseRule struct {
	problems  []strictjson.Problem
	code, fix string
}

// parseRules are in the protocol's order. The first that applies decides, wherever in the text its fault lies.
var parseRules = []parseRule{
	{
		problems: []strictjson.Problem{strictjson.BadEncoding},
		code:     "PARSE-FAILED",
		fix:      "Save the file as UTF-8.",
	},
	{
		problems: []strictjson.Problem{strictjson.BadSyntax, strictjson.NonFinite},
		code:     "PARSE-FAILED",
		fix:      "Correct the JSON there. If the file ends early, get a complete copy.",
	},
	{
		problems: []strictjson.Problem{strictjson.Duplicate},
		code:     "DUPLICATE-JSON-MEMBER",
		fix:      "Remove one of the two members.",
	},
	{
		problems: []strictjson.Problem{strictjson.LoneSurrogate},
		code:     "INVALID-UNICODE-STRING",
		fix:      "Write the whole character, or remove the escape.",
	},
	{
		problems: []strictjson.Problem{strictjson.NegativeZero},
		code:     "NEGATIVE-ZERO-NUMBER",
		fix:      "Write it as 0.",
	},
}

// ingest parses the input, and refuses it unless it is strict JSON within the limits.
func (v *verification) ingest() *Refusal {
	if v.size > MaxSize {
		return v.tooLarge()
	}
	v.doc = strictjson.Parse(v.src, strictjson.Limits{Depth: maxDepth, StringUnits: maxStringUnits})
	v.root = v.doc.Root()
	for _, rule := range parseRules {
		if fault := v.doc.Fault(rule.problems...); fault != nil {
			v.addParseFault(FaultSyntax, fault, fault.Detail, rule.fix)
			return v.newRefusal(RefusalParseError, fault.Error(), rule.code)
		}
	}
	return v.checkLimits()
}

// checkBundle refuses a Record that does not ask for the supported bundle.
func (v *verification) checkBundle() *Refusal {
	const fix = "Only " + Bundle + " is supported. " +
		"Make the Record again for it, or use a verifier for the Record's own bundle."
	refuse := func(at strictjson.Value, kind, code, message string) *Refusal {
		v.addFault(FaultBundle, at, message, fix)
		return v.newRefusal(kind, message, code)
	}
	declared := v.root.Get("interpretation_bundle_id")
	switch {
	case declared.Is(Bundle):
		return nil
	case !declared.Exists():
		return refuse(v.root, RefusalRoutingError, "BUNDLE-ID-MISSING",
			"the top value is not an object with an interpretation_bundle_id")
	case declared.Kind() != strictjson.String:
		return refuse(declared, RefusalRoutingError, "BUNDLE-ID-INVALID",
			"interpretation_bundle_id is "+show(declared)+", not a string")
	}
	refusal := refuse(declared, RefusalUnsupportedBundle, "UNSUPPORTED-BUNDLE",
		"the bundle "+show(declared)+" is not supported")
	// The refusal's schema can quote only a URI.
	if isURI(declared) && strictjson.UTF16Len(declared.Bytes()) <= maxURILength {
		refusal.DeclaredBundleID = declared.Text()
	}
	return refusal
}

// cannotReport refuses a Record for which no valid report can be made.
func (v *verification) cannotReport(at strictjson.Value, message, fix string) *Refusal {
	v.addFault(FaultNotReportable, at, message, fix)
	return v.newRefusal(RefusalInternalError, message, "INTERNAL-VERIFIER-ERROR")
}

func (v *verification) newRefusal(kind, message string, codes ...string) *Refusal {
	var reasonCodes reasons
	reasonCodes.add(codes...)
	refusal := &Refusal{
		Schema:      "urn:nomue:schema:verifier-refusal:0.2.0-draft.3",
		OutputType:  "nomue-verifier-refusal",
		Kind:        kind,
		ReasonCodes: reasonCodes,
		Message:     message,
		Verifier:    Verifier{Name: version.Name, Version: version.Number()},
		GeneratedAt: timestamp(time.Now()),
	}
	refusal.InputEvidence.InputSizeBytes = v.size
	return refusal
}
