package nomue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

// checkConformance returns the reason codes of the first check. The semantic rules
// assume the schema, so they run only if it holds.
func (v *verification) checkConformance() (codes reasons) {
	v.validate(v.root, recordSchema(), "")
	if len(v.faults.entries) == 0 {
		return v.checkSemantics()
	}
	codes.add("SCHEMA-INVALID")
	if groups := v.payload("design").Get("groups"); groups.Kind() == strictjson.Array && groups.Len() != 2 {
		codes.add("GROUP-COUNT-NOT-TWO")
	}
	return codes
}

// validate checks a value, and all within it, against a rule. name is that of the nearest enclosing member.
func (v *verification) validate(value strictjson.Value, r *rule, name string) {
	isRightKind := value.Kind() == r.kind
	isAccepted := isRightKind && (r.accepts == nil || r.accepts(value))
	if !isAccepted {
		v.addRecurringFault(FaultSchema, faultClass{r, "value of " + name}, value, func() (string, string) {
			return "expected " + r.expect + ", found " + show(value), fixForValue(value, r)
		})
	}
	if !isRightKind {
		return
	}
	switch r.kind {
	case strictjson.Object:
		v.validateMembers(value, r)
	case strictjson.Array:
		for _, item := range value.Elements() {
			v.validate(item, r.items, name)
		}
	}
}

func (v *verification) validateMembers(object strictjson.Value, r *rule) {
	var present uint16 // bit i is set once r.members[i] has been seen
	for name, value := range object.Members() {
		text := name.Bytes()
		i := slices.IndexFunc(r.members, func(m member) bool { return m.name == string(text) })
		if i < 0 {
			v.addRecurringFault(FaultSchema, faultClass{r, "unknown"}, name, func() (string, string) {
				return "the member " + show(name) + " is not allowed here", fixForUnknownMember(name.Text(), r)
			})
			continue
		}
		present |= 1 << i
		v.validate(value, r.members[i].rule, r.members[i].name)
	}
	for i, m := range r.members {
		if present&(1<<i) == 0 {
			v.addRecurringFault(FaultSchema, faultClass{r, m.name}, object, func() (string, string) {
				return fmt.Sprintf("the member %q is missing", m.name), "Add it, as " + m.rule.expect + "."
			})
		}
	}
}

func fixForUnknownMember(name string, r *rule) string {
	for _, m := range r.members {
		if strings.EqualFold(m.name, strings.TrimSpace(name)) {
			return fmt.Sprintf("Spell it %q.", m.name)
		}
	}
	return "Remove it: a Record has no room for other members."
}

func fixForValue(value strictjson.Value, r *rule) string {
	if r.kind != strictjson.Number || value.Kind() == strictjson.Number {
		return "Change it to " + r.expect + "."
	}
	if looksLikeNumber(value.Text()) {
		return "Write the number without quotes, with a point for decimals and no thousands separator."
	}
	return "Give a number. A Record cannot hold a missing or approximate value."
}

// looksLikeNumber accepts a decimal comma too. It wants a digit, because ParseFloat also reads "NaN" and "Inf".
func looksLikeNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	return err == nil && strings.ContainsAny(text, "0123456789")
}
