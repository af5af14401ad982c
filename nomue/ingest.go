package nomue

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/version"
)

const (
	maxDepth        = 64
	maxStringUnits  = 16384
	maxObservations = 10000
	maxDuration     = 5 * time.Second
	maxMemory       = 512 << 20
)

func newRun(data []byte) *run {
	src := bytes.TrimPrefix(data, []byte("\uFEFF"))
	return &run{src: src, size: int64(len(src)), deadline: time.Now().Add(maxDuration), maxMemory: maxMemory}
}

func (v *run) refusal(kind, message string, codes ...string) *Refusal {
	refusal := &Refusal{
		Schema:      "urn:nomue:schema:verifier-refusal:0.2.0-draft.3",
		OutputType:  "nomue-verifier-refusal",
		Kind:        kind,
		Message:     message,
		Verifier:    Verifier{Name: version.Name, Version: version.Number()},
		GeneratedAt: timestamp(time.Now()),
	}
	(*reasons)(&refusal.ReasonCodes).add(codes...)
	refusal.InputEvidence.InputSizeBytes = v.size
	return refusal
}

// ingest parses the text. The protocol ranks faults by kind, wherever each lies.
func (v *run) ingest() *Refusal {
	if v.size > MaxSize {
		return v.tooLarge()
	}
	v.doc = strictjson.Parse(v.src, strictjson.Limits{Depth: maxDepth, StringUnits: maxStringUnits})
	v.root = v.doc.Root()
	for _, rank := range []struct {
		problems  []strictjson.Problem
		code, fix string
	}{
		{[]strictjson.Problem{strictjson.BadEncoding}, "PARSE-FAILED", "Save the file as UTF-8."},
		{[]strictjson.Problem{strictjson.BadSyntax, strictjson.NonFinite}, "PARSE-FAILED",
			"Correct the JSON there. If the file ends early, get a complete copy."},
		{[]strictjson.Problem{strictjson.Duplicate}, "DUPLICATE-JSON-MEMBER", "Remove one of the two members."},
		{[]strictjson.Problem{strictjson.LoneSurrogate}, "INVALID-UNICODE-STRING", "Write the whole character, or remove the escape."},
		{[]strictjson.Problem{strictjson.NegativeZero}, "NEGATIVE-ZERO-NUMBER", "Write it as 0."},
	} {
		if fault := v.doc.Fault(rank.problems...); fault != nil {
			v.parseFault(FaultSyntax, fault, fault.Detail, rank.fix)
			return v.refusal(RefusalParseError, fault.Error(), rank.code)
		}
	}
	return v.withinLimits()
}

func (v *run) parseFault(kind string, fault *strictjson.Fault, message, fix string) {
	located := Fault{Kind: kind, Message: message, Fix: fix}
	// A pointer is only short if depth and names are within their limits.
	if v.root.Exists() && v.doc.Fault(strictjson.TooDeep, strictjson.LongString) == nil {
		located.Pointer = v.root.PointerTo(fault.Offset)
	}
	v.faults.add(located, fault.Offset)
}

type breach struct{ category, code, message string }

func (v *run) overLimit(breaches ...breach) *Refusal {
	codes, messages := []string{"RESOURCE-LIMIT-EXCEEDED"}, []string{}
	for _, b := range breaches {
		codes, messages = append(codes, b.code), append(messages, b.message)
	}
	refusal := v.refusal(RefusalResourceLimit, strings.Join(messages, "; "), codes...)
	refusal.LimitCategory = breaches[0].category
	return refusal
}

func (v *run) tooLarge() *Refusal {
	message := fmt.Sprintf("the input is %d bytes, over the limit of %d (5 MiB)", v.size, MaxSize)
	v.fault(FaultLimit, strictjson.Value{}, message, "Save the Record without indentation, or with shorter ids.")
	return v.overLimit(breach{LimitFileSize, "FILE-SIZE-LIMIT-EXCEEDED", message})
}

func (v *run) withinLimits() *Refusal {
	var breaches []breach
	if fault := v.doc.Fault(strictjson.TooDeep); fault != nil {
		message := fmt.Sprintf("values are nested deeper than the limit of %d", maxDepth)
		v.parseFault(FaultLimit, fault, message, "Remove the nested value: a Record needs only 6 levels.")
		breaches = append(breaches, breach{LimitNestingDepth, "NESTING-LIMIT-EXCEEDED", message})
	}
	if fault := v.doc.Fault(strictjson.LongString); fault != nil {
		message := fmt.Sprintf("a string is longer than the limit of %d UTF-16 code units", maxStringUnits)
		v.parseFault(FaultLimit, fault, message, "Shorten it.")
		breaches = append(breaches, breach{LimitStringLength, "STRING-LIMIT-EXCEEDED", message})
	}
	if list := v.observations(); list.Kind() == strictjson.Array && list.Len() > maxObservations {
		message := fmt.Sprintf("there are %d observations, over the limit of %d", list.Len(), maxObservations)
		v.fault(FaultLimit, list, message, "The protocol cannot check a study this large. Do not drop observations to fit it.")
		breaches = append(breaches, breach{LimitObservationCount, "OBSERVATION-LIMIT-EXCEEDED", message})
	}
	if breaches == nil {
		return nil
	}
	return v.overLimit(breaches...)
}

func (v *run) observations() strictjson.Value {
	return v.root.Get("payload").Get("dataset").Get("observations")
}

// withinBudget tests time, then memory. It counts only this run's memory: the heap
// of a server or a host program says nothing about the Record.
func (v *run) withinBudget() *Refusal {
	var over breach
	switch {
	case time.Now().After(v.deadline):
		over = breach{LimitProcessingTimeout, "TIMEOUT-LIMIT-EXCEEDED", "checking took longer than the limit of 5 seconds"}
	case v.doc.Footprint() > v.maxMemory:
		over = breach{LimitMemory, "MEMORY-LIMIT-EXCEEDED", "checking needed more than the limit of 512 MiB"}
	default:
		return nil
	}
	v.fault(FaultLimit, strictjson.Value{}, over.message, "Try again on a machine that is less busy.")
	return v.overLimit(over)
}

// route accepts only a Record that asks for the supported bundle.
func (v *run) route() *Refusal {
	declared := v.root.Get("interpretation_bundle_id")
	refuse := func(kind, code, message string, at strictjson.Value) *Refusal {
		v.fault(FaultBundle, at, message, "Only "+Bundle+" is supported. Make the Record again for it, or use a verifier for the Record's own bundle.")
		return v.refusal(kind, message, code)
	}
	switch {
	case declared.Is(Bundle):
		return nil
	case !declared.Exists():
		return refuse(RefusalRoutingError, "BUNDLE-ID-MISSING", "the top value is not an object with an interpretation_bundle_id", v.root)
	case declared.Kind() != strictjson.String:
		return refuse(RefusalRoutingError, "BUNDLE-ID-INVALID", "interpretation_bundle_id is "+show(declared)+", not a string", declared)
	}
	refusal := refuse(RefusalUnsupportedBundle, "UNSUPPORTED-BUNDLE", "the bundle "+show(declared)+" is not supported", declared)
	if isURI(declared) && strictjson.UTF16Len(declared.Bytes()) <= maxURILength {
		refusal.DeclaredBundleID = declared.Text()
	}
	return refusal
}

func (v *run) cannotReport(at strictjson.Value, message, fix string) *Refusal {
	v.fault(FaultNotReportable, at, message, fix)
	return v.refusal(RefusalInternalError, message, "INTERNAL-VERIFIER-ERROR")
}
