package study

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/charset"
)

// A Layout says where and how a table keeps a study.
type Layout struct {
	// In a long table, Group and Outcome name a column each.
	Group, Outcome string
	// In a wide table, Columns names one column for each group.
	Columns []string
	// Unit may name a column of ids.
	Unit string

	// Order may name a table's only two groups. Otherwise they are taken as they first appear.
	Order []string
	// Groups may name two of a long table's groups, in order. The rows of all others are left out.
	Groups []string
	// Where leaves out each row that fails any of the conditions.
	Where []Condition
	// DropMissing leaves out the outcomes that are missing. Otherwise they are an error.
	DropMissing bool
	// Labels may give the two groups other names than the table's, in order.
	Labels []string

	// Decimal is '.' or ',', or 0 to tell from the numbers.
	Decimal rune
	// Sheet may name the sheet of a workbook.
	Sheet string
	// Decoding says how to read a table that is text.
	Decoding charset.Options
}

func (l Layout) isWide() bool { return l.Columns != nil }

// A Condition requires a row to have a value in a column.
type Condition struct{ Column, Value string }

// ParseConditions reads texts of the form COLUMN=VALUE. An empty value stands for a blank cell.
func ParseConditions(texts []string) ([]Condition, error) {
	var conditions []Condition
	for _, text := range texts {
		column, value, hasSign := strings.Cut(text, "=")
		column = strings.TrimSpace(column)
		isOtherComparison := strings.TrimRight(column, "!<>") != column || strings.HasPrefix(value, "=")
		if !hasSign || column == "" || isOtherComparison {
			return nil, fmt.Errorf("%.60q is not of the form COLUMN=VALUE, which is the only kind of condition", text)
		}
		conditions = append(conditions, Condition{Column: column, Value: value})
	}
	return conditions, nil
}

// ParseDecimal returns the value of [Layout.Decimal] for "point", "comma" or "".
func ParseDecimal(name string) (rune, error) {
	mark, isKnown := map[string]rune{"": 0, "point": point, "comma": comma}[name]
	if !isKnown {
		return 0, errors.New("must be point or comma")
	}
	return mark, nil
}

// The errors of [Layout.Check]. A front end words them with its own names for the settings.
var (
	ErrNoColumns         = errors.New("name a group column and an outcome column, or else a column for each group")
	ErrNotTwoNames       = errors.New("a list of columns, groups or labels must have two names")
	ErrSameNames         = errors.New("the two names in a list of groups or labels must differ")
	ErrUnitInWideTable   = errors.New("a row would give one unit two values, which is a paired design")
	ErrGroupsInWideTable = errors.New("the two columns already pick the groups")
	ErrGroupsWithOrder   = errors.New("picking the groups already orders them")
)

// Check returns what is wrong with a layout, whatever the table. Call it before [Read].
func (l Layout) Check() error {
	isLong := l.Group != "" || l.Outcome != ""
	isPair := func(list []string) bool { return list == nil || len(list) == 2 }
	repeats := func(pair []string) bool { return pair != nil && pair[0] == pair[1] }
	switch {
	case isLong == l.isWide(), isLong && (l.Group == "" || l.Outcome == ""):
		return ErrNoColumns
	case !isPair(l.Columns) || !isPair(l.Order) || !isPair(l.Groups) || !isPair(l.Labels):
		return ErrNotTwoNames
	case repeats(l.Groups) || repeats(l.Labels):
		return ErrSameNames
	case l.isWide() && l.Unit != "":
		return ErrUnitInWideTable
	case l.isWide() && l.Groups != nil:
		return ErrGroupsInWideTable
	case l.Groups != nil && l.Order != nil:
		return ErrGroupsWithOrder
	}
	return nil
}
