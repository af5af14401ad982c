package knobe

import (
	"encoding/json"
	"fmt"
)

// Allowed is an answer on an action. In JSON it is false, "conditional" or true.
type Allowed int

// The answers, from the strictest. The zero value denies.
const (
	Denied Allowed = iota
	Conditional
	Permitted
)

// MarshalJSON implements [json.Marshaler].
func (a Allowed) MarshalJSON() ([]byte, error) {
	if a == Conditional {
		return []byte(`"conditional"`), nil
	}
	return json.Marshal(a == Permitted)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (a *Allowed) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		*a = Permitted
	case `"conditional"`:
		*a = Conditional
	case "false":
		*a = Denied
	default:
		return fmt.Errorf("knobe: %s is not an answer", text)
	}
	return nil
}

// An Answer says what a file declares about an action. Enforcing it is up to the caller.
type Answer struct {
	Action  string  `json:"action"`
	Allowed Allowed `json:"allowed"`
	// Obligations are each one line, with every sealed value quoted and escaped.
	Obligations []string `json:"obligations"`
	Basis       []Basis  `json:"basis"`
	Integrity   struct {
		State       State       `json:"state"`
		Conformance Conformance `json:"conformance"`
	} `json:"integrity"`
}

// A Basis is one row of the decision table that applied.
type Basis struct {
	Field string `json:"field"`
	// Value is the field's value. A very long one is cut to a string.
	Value  json.RawMessage `json:"value"`
	Effect string          `json:"effect"`
	Denies bool            `json:"denies,omitempty"`
	// Obliges means that Effect is also one of the answer's obligations.
	Obliges bool `json:"obliges,omitempty"`
	// NeedsJudgement means that only a person can tell whether the obligation is met.
	NeedsJudgement bool `json:"needs_judgement,omitempty"`
	// Condition is the kind of an obligation that needs judgement, such as [ConditionNonCommercial].
	Condition string `json:"condition,omitempty"`
	// Count is set on the one entry that stands for the extension terms beyond [MaxListedTerms].
	// It is their number.
	Count int `json:"count,omitempty"`
}

// String returns the answer in one line.
func (a Answer) String() string {
	outcome := "not permitted"
	switch a.Allowed {
	case Conditional:
		outcome = "permitted with obligations"
	case Permitted:
		outcome = "permitted"
	}
	return outcome + ": " + shorten(a.Action)
}

// AwaitsReview reports whether all that denies the action is the quarantine in which every new file starts.
func (a Answer) AwaitsReview() bool {
	for _, basis := range a.Basis {
		isQuarantine := basis.Field == "quarantine_status" && string(basis.Value) == `"`+StatusQuarantine+`"`
		if basis.Denies && !isQuarantine {
			return false
		}
	}
	return a.Allowed == Denied && len(a.Basis) > 0
}
