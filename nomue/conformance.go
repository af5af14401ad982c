package nomue

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

// checkConformance returns the reason codes of the first check. The semantic rules
// assume the schema, so they run only if it holds.
func (v *verification) checkConformance() (codes reasons) {
	schema := schemaCheck{faults: &v.faults}
	schema.validate(v.root, recordSchema(), "")
	if len(v.faults.entries) == 0 {
		return v.checkSemantics()
	}
	codes.add("SCHEMA-INVALID")
	if groups := v.payload("design").Get("groups"); groups.Kind() == strictjson.Array && groups.Len() != 2 {
		codes.add("GROUP-COUNT-NOT-TWO")
	}
	return codes
}

// A schemaCheck validates a document against the schema's rules.
type schemaCheck struct {
	faults *faultLog
	// path leads to the value being validated. Keeping it saves searching the whole document for each fault.
	path []pathStep
}

// A pathStep is a member's name, or else an array's index.
type pathStep struct {
	name  string
	index int
}

// validate checks a value, and all within it, against a rule. name is that of the nearest enclosing member.
func (c *schemaCheck) validate(value strictjson.Value, r *rule, name string) {
	isRightKind := value.Kind() == r.kind
	isAccepted := isRightKind && (r.accepts == nil || r.accepts(value))
	if !isAccepted {
		c.fail(faultClass{r, "value of " + name}, value, value.Offset(), func() (string, string) {
			return "expected " + r.expect + ", found " + show(value), fixForValue(value, r)
		})
	}
	if !isRightKind {
		return
	}
	switch r.kind {
	case strictjson.Object:
		c.validateMembers(value, r)
	case strictjson.Array:
		for i, item := range value.Elements() {
			c.enter(pathStep{index: i})
			c.validate(item, r.items, name)
			c.leave()
		}
	}
}

func (c *schemaCheck) validateMembers(object strictjson.Value, r *rule) {
	var present uint16 // bit i is set once r.members[i] has been seen
	for name, value := range object.Members() {
		text := name.Bytes()
		i := slices.IndexFunc(r.members, func(m member) bool { return m.name == string(text) })
		if i < 0 {
			c.fail(faultClass{r, "unknown"}, object, name.Offset(), func() (string, string) {
				return "the member " + show(name) + " is not allowed here", fixForUnknownMember(name.Text(), r)
			})
			continue
		}
		present |= 1 << i
		known := r.members[i]
		c.enter(pathStep{name: known.name})
		c.validate(value, known.rule, known.name)
		c.leave()
	}
	for i, m := range r.members {
		if present&(1<<i) == 0 {
			c.fail(faultClass{r, m.name}, object, object.Offset(), func() (string, string) {
				return fmt.Sprintf("the member %q is missing", m.name), "Add it, as " + m.rule.expect + "."
			})
		}
	}
}

func (c *schemaCheck) enter(step pathStep) { c.path = append(c.path, step) }
func (c *schemaCheck) leave()              { c.path = c.path[:len(c.path)-1] }

// fail records a fault at an offset within current, which is the value that the path leads to.
func (c *schemaCheck) fail(class faultClass, current strictjson.Value, offset int, explain explanation) {
	c.faults.addRecurring(class, offset, func() Fault {
		// The schema's own names have no character that a pointer must escape.
		var pointer string
		for _, step := range c.path {
			pointer += "/" + cmp.Or(step.name, strconv.Itoa(step.index))
		}
		pointer += current.PointerTo(offset)
		message, fix := explain()
		return Fault{Kind: FaultSchema, Pointer: pointer, Message: message, Fix: fix}
	})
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
