package nomue

import (
	"strconv"
	"strings"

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

// extractRecord returns the content of a conforming Record.
func (v *verification) extractRecord() *Record {
	return &Record{
		Outcome:  v.payload("design").Get("outcome").Get("label").Text(),
		Groups:   v.extractGroups(),
		Declared: v.extractFigures(),
	}
}

func (v *verification) extractGroups() (groups [2]Group) {
	design := v.payload("design")
	for i, id := range design.Get("group_order").Elements() {
		for _, group := range design.Get("groups").Elements() {
			if group.Get("group_id").Is(id.Text()) {
				groups[i] = Group{ID: id.Text(), Label: group.Get("label").Text()}
			}
		}
	}
	for _, observation := range v.observations().Elements() {
		group := &groups[1]
		if observation.Get("group_id").Is(groups[0].ID) {
			group = &groups[0]
		}
		group.Values = append(group.Values, observation.Get("outcome_value").Float())
	}
	return groups
}

func (v *verification) extractFigures() []Figure {
	locator := strictjson.NewLocator(v.src)
	figures := make([]Figure, len(welch.Quantities))
	for i, quantity := range welch.Quantities {
		value, pointer := v.declaredFigure(i)
		figures[i] = Figure{
			Name:    quantity.Name,
			Value:   value.Float(),
			Text:    string(value.Raw()),
			Pointer: pointer,
			Line:    locator.Locate(value.Offset()).Line,
		}
	}
	return figures
}

// declaredFigure finds the declared value of one of [welch.Quantities].
func (v *verification) declaredFigure(index int) (value strictjson.Value, pointer string) {
	const base = "/payload/result/"
	result := v.payload("result")
	name := welch.Quantities[index].Name
	switch index {
	case welch.Estimate, welch.StandardError:
		return result.Get("effect_estimate").Get(name), base + "effect_estimate/" + name
	case welch.Lower, welch.Upper:
		name = strings.TrimPrefix(name, "ci_")
		return v.interval().Get(name), base + "effect_estimate/confidence_interval/" + name
	case welch.T, welch.DF, welch.P:
		return result.Get("test").Get(name), base + "test/" + name
	}
	group := welch.Quantities[index].Group
	summary := result.Get("group_summaries").Index(group)
	return summary.Get(name), base + "group_summaries/" + strconv.Itoa(group) + "/" + name
}
