package nomue

import (
	"strconv"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/stats/welch"
)

// A Record is the data and the declared test of a conforming Record.
type Record struct {
	// Outcome is the label of what was measured.
	Outcome string
	// Groups are in the declared order: the estimate is the first minus the second.
	Groups [2]Group
	// Declared holds n, mean and sample_variance of each group in turn, then estimate,
	// standard_error, ci_lower, ci_upper, test_statistic, degrees_of_freedom and p_value.
	Declared []Figure
}

// A Group is one of the two groups of a study.
type Group struct {
	ID, Label string
	Values    []float64
}

// A Figure is one declared number.
type Figure struct {
	// Name is the protocol's name for it, such as "p_value".
	Name  string
	Value float64
	// Text is the number as it is written, which shows its precision.
	Text    string
	Pointer string
	Line    int
}

// record extracts the content of a conforming Record.
func (v *run) record() *Record {
	design := v.root.Get("payload").Get("design")
	record := &Record{Outcome: design.Get("outcome").Get("label").Text()}
	for i, id := range design.Get("group_order").Elements() {
		for _, group := range design.Get("groups").Elements() {
			if group.Get("group_id").Is(id.Text()) {
				record.Groups[i] = Group{ID: id.Text(), Label: group.Get("label").Text()}
			}
		}
	}
	for _, observation := range v.observations().Elements() {
		group := &record.Groups[1]
		if observation.Get("group_id").Is(record.Groups[0].ID) {
			group = &record.Groups[0]
		}
		group.Values = append(group.Values, observation.Get("outcome_value").Float())
	}

	locator := strictjson.NewLocator(v.src)
	record.Declared = make([]Figure, len(welch.Quantities))
	for i := range record.Declared {
		value, pointer := v.figure(i)
		record.Declared[i] = Figure{welch.Quantities[i].Name, value.Float(), string(value.Raw()), pointer, locator.Locate(value.Offset()).Line}
	}
	return record
}

// figure finds the declared value of one of [welch.Quantities].
func (v *run) figure(index int) (_ strictjson.Value, pointer string) {
	const base = "/payload/result/"
	result, quantity := v.root.Get("payload").Get("result"), welch.Quantities[index]
	switch name := quantity.Name; {
	case quantity.Group >= 0:
		return result.Get("group_summaries").Index(quantity.Group).Get(name), base + "group_summaries/" + strconv.Itoa(quantity.Group) + "/" + name
	case index == welch.Estimate || index == welch.StandardError:
		return result.Get("effect_estimate").Get(name), base + "effect_estimate/" + name
	case index == welch.Lower || index == welch.Upper:
		name = name[len("ci_"):]
		return v.interval().Get(name), base + "effect_estimate/confidence_interval/" + name
	default:
		return result.Get("test").Get(name), base + "test/" + name
	}
}

func (v *run) interval() strictjson.Value {
	return v.root.Get("payload").Get("result").Get("effect_estimate").Get("confidence_interval")
}
