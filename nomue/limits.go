package nomue

import (
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
)

// The protocol's limits, besides [MaxSize]. Each maximum is itself allowed.
const (
	maxDepth        = 64
	maxStringUnits  = 16384
	maxObservations = 10000
	maxDuration     = 5 * time.Second
	maxMemory       = 512 << 20
)

// A breach is one limit that the input exceeds.
type breach struct{ category, code, message string }

// overLimit makes the refusal for one or more breaches. The first gives its category.
func (v *verification) overLimit(breaches ...breach) *Refusal {
	codes := []string{"RESOURCE-LIMIT-EXCEEDED"}
	var messages []string
	for _, b := range breaches {
		codes = append(codes, b.code)
		messages = append(messages, b.message)
	}
	refusal := v.newRefusal(RefusalResourceLimit, strings.Join(messages, "; "), codes...)
	refusal.LimitCategory = breaches[0].category
	return refusal
}

func (v *verification) tooLarge() *Refusal {
	message := fmt.Sprintf("the input is %d bytes, over the limit of %d (5 MiB)", v.size, MaxSize)
	v.addFault(FaultLimit, noValue, message, "Save the Record without indentation, or with shorter ids.")
	return v.overLimit(breach{LimitFileSize, "FILE-SIZE-LIMIT-EXCEEDED", message})
}

// checkLimits refuses a parsed Record that is too deep, or has too long a string or too many observations.
func (v *verification) checkLimits() *Refusal {
	var breaches []breach
	if fault := v.doc.Fault(strictjson.TooDeep); fault != nil {
		message := fmt.Sprintf("values are nested deeper than the limit of %d", maxDepth)
		v.addParseFault(FaultLimit, fault, message, "Remove the nested value: a Record needs only 6 levels.")
		breaches = append(breaches, breach{LimitNestingDepth, "NESTING-LIMIT-EXCEEDED", message})
	}
	if fault := v.doc.Fault(strictjson.LongString); fault != nil {
		message := fmt.Sprintf("a string is longer than the limit of %d UTF-16 code units", maxStringUnits)
		v.addParseFault(FaultLimit, fault, message, "Shorten it.")
		breaches = append(breaches, breach{LimitStringLength, "STRING-LIMIT-EXCEEDED", message})
	}
	if list := v.observations(); list.Kind() == strictjson.Array && list.Len() > maxObservations {
		message := fmt.Sprintf("there are %d observations, over the limit of %d", list.Len(), maxObservations)
		v.addFault(FaultLimit, list, message,
			"The protocol cannot check a study this large. Do not drop observations to fit it.")
		breaches = append(breaches, breach{LimitObservationCount, "OBSERVATION-LIMIT-EXCEEDED", message})
	}
	if breaches == nil {
		return nil
	}
	return v.overLimit(breaches...)
}

// checkBudget tests time, then memory. It counts only this verification's memory,
// because the heap of a server or a host program says nothing about the Record.
func (v *verification) checkBudget() *Refusal {
	refuse := func(category, code, message string) *Refusal {
		v.addFault(FaultLimit, noValue, message, "Try again on a machine that is less busy.")
		return v.overLimit(breach{category, code, message})
	}
	if time.Now().After(v.deadline) {
		return refuse(LimitProcessingTimeout, "TIMEOUT-LIMIT-EXCEEDED",
			"checking took longer than the limit of 5 seconds")
	}
	if v.doc.Footprint() > v.maxMemory {
		return refuse(LimitMemory, "MEMORY-LIMIT-EXCEEDED", "checking needed more than the limit of 512 MiB")
	}
	return nil
}
