package nomue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

// conformance returns the reason codes of the first check. The semantic rules
// assume the schema, so they run only if it holds.
func (v *run) conformance() (codes reasons) {
	if v.validate(v.root, recordSchema(), ""); len(v.faults.entries) == 0 {
		return v.semantics()
	}
	codes.add("SCHEMA-INVALID")
	if groups := v.root.Get("payload").Get("design").Get("groups"); groups.Kind() == strictjson.Array && groups.Len() != 2 {
		codes.add("GROUP-COUNT-NOT-TWO")
	}
	return codes
}

// validate holds a value to its rule. name is that of the nearest member.
func (v *run) validate(value strictjson.Value, r *rule, name string) {
	if value.Kind() != r.kind || r.accepts != nil && !r.accepts(value) {
		v.violation(FaultSchema, likeness{r, "value of " + name}, value, func() (string, string) {
			return "expected " + r.expect + ", found " + show(value), valueFix(value, r)
		})
	}
	switch {
	case value.Kind() != r.kind:
	case r.kind == strictjson.Object:
		v.validateMembers(value, r)
	case r.kind == strictjson.Array:
		for _, item := range value.Elements() {
			v.validate(item, r.items, name)
		}
	}
}

func (v *run) validateMembers(object strictjson.Value, r *rule) {
	var present uint16
	for name, value := range object.Members() {
		text := name.Bytes()
		if i := slices.IndexFunc(r.members, func(m member) bool { return m.name == string(text) }); i >= 0 {
			present |= 1 << i
			v.validate(value, r.members[i].rule, r.members[i].name)
			continue
		}
		v.violation(FaultSchema, likeness{r, "unknown"}, name, func() (string, string) {
			fix := "Remove it: a Record has no room for other members."
			for _, m := range r.members {
				if strings.EqualFold(m.name, strings.TrimSpace(name.Text())) {
					fix = fmt.Sprintf("Spell it %q.", m.name)
				}
			}
			return "the member " + show(name) + " is not allowed here", fix
		})
	}
	for i, m := range r.members {
		if present&(1<<i) == 0 {
			v.violation(FaultSchema, likeness{r, m.name}, object, func() (string, string) {
				return fmt.Sprintf("the member %q is missing", m.name), "Add it, as " + m.rule.expect + "."
			})
		}
	}
}

// violation records a fault that may recur thousands of times.
func (v *run) violation(kind string, like likeness, at strictjson.Value, explain func() (message, fix string)) {
	v.faults.addAlike(like, at.Offset(), func() Fault {
		message, fix := explain()
		return v.describe(kind, at, message, fix)
	})
}

func valueFix(value strictjson.Value, r *rule) string {
	if r.kind == strictjson.Number {
		text := strings.TrimSpace(value.Text())
		if _, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && strings.ContainsAny(text, "0123456789") {
			return "Write the number without quotes, with a point for decimals and no thousands separator."
		}
		if value.Kind() != strictjson.Number {
			return "Give a number. A Record cannot hold a missing or approximate value."
		}
	}
	return "Change it to " + r.expect + "."
}
