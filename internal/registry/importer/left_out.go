package importer

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
)

// Leaving out the column that ends a record makes the registry say yes where it should say no.

// leftOutWarnings name the columns that were left out, and then each that looks as if it matters.
func (s *sheet) leftOutWarnings() record.Problems {
	var warnings record.Problems
	if s.unmapped != nil {
		warnings = append(warnings, problemf(leftOut, "%s: %s", leftOut, s.listNames(s.unmapped, ", ")))
	}
	for _, column := range s.unmapped {
		if concern := s.concernAbout(column); concern != "" {
			warnings = append(warnings, problemf(LeftOutEnd, "the column %s is left out, but %s, "+
				"so a record may count as valid when it is not", s.nameOf(column), concern))
		}
	}

	// A column that is ignored by name is the operator's choice, unless a constant overrules what it says.
	setsState := slices.ContainsFunc(s.options.Mapping.constants, func(c assignment) bool {
		return holdsState(c.member) && affirms(c.text)
	})
	for _, column := range s.ignored {
		if setsState && s.mayDeny(column) {
			warnings = append(warnings, problemf(overruledState, "every record is set to a yes, but the ignored "+
				"column %s %s; check those rows", s.nameOf(column), s.whatItHolds(column)))
		}
	}
	return warnings
}

// concernAbout says why a column seems to hold an expiry, a status or a revocation. It returns "" if it does not.
func (s *sheet) concernAbout(column int) string {
	values := s.survey.columns[column]
	if values.samples == nil {
		return ""
	}
	topic := endTopic(s.header.Cell(column))
	switch {
	case topic != "":
		return "it looks like " + topic + " and " + s.whatItHolds(column)
	case values.denial != "" || values.all(affirms):
		return "it looks like " + topicState + " and " + s.whatItHolds(column)
	case slices.ContainsFunc(values.samples, isFutureDate):
		return "it holds dates in the future, as " + topicExpiry + " does"
	}
	return ""
}

// mayDeny reports whether a column seems to say that some record is not valid.
func (s *sheet) mayDeny(column int) bool {
	values := s.survey.columns[column]
	switch endTopic(s.header.Cell(column)) {
	case topicState:
		return !values.all(func(value string) bool { return affirms(value) || isFlag(value, true) })
	case topicRevocation:
		return !values.all(func(value string) bool { return isFlag(value, false) })
	}
	return values.denial != ""
}

func (s *sheet) whatItHolds(column int) string {
	values := s.survey.columns[column]
	if values.denial == "" {
		return "holds " + values.examples()
	}
	return fmt.Sprintf("holds %q on %s %d", values.denial, lineWord(s.reader.Sheet), values.denialLine)
}

func isFlag(value string, want bool) bool {
	json, _ := readFlag(value)
	return string(json) == strconv.FormatBool(want)
}

func isFutureDate(value string) bool {
	// Long numbers, such as those of students, can pass for 20300105.
	if isQuantity(value) && !numericDate().MatchString(value) {
		return false
	}
	return slices.ContainsFunc([]DateOrder{DayFirst, MonthFirst}, func(order DateOrder) bool {
		text, _ := readDate(value, order)
		date, isDate := npcwire.ParseTime(text)
		return isDate && date.After(time.Now())
	})
}
