package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	_, setsYes := s.options.Mapping.constantYes()
	for _, column := range s.ignored {
		if setsYes && s.mayDeny(column) {
			warnings = append(warnings, problemf(overruledState, "every record is set to a yes, but the ignored "+
				"column %s %s; check those rows", s.nameOf(column), s.whatItHolds(column)))
		}
	}
	return warnings
}

// checkConstantYes refuses a yes for every record if the table's own status is left out, and differs in some row.
// A command that suited last term's file, in which everyone had passed, is otherwise run again on this term's.
func (s *sheet) checkConstantYes() record.Problems {
	yes, setsYes := s.options.Mapping.constantYes()
	if !setsYes {
		return nil
	}
	for _, column := range slices.Concat(s.ignored, s.unmapped) {
		values := s.survey.columns[column]
		isState := slices.Contains(synonymsOf(squeeze(s.header.Cell(column)), s.kind), yes.member)
		isMixed := slices.ContainsFunc(values.samples, affirms) && !s.alwaysAffirms(column)
		if isState && (isMixed || values.denial != "") {
			return refusef(deniedState, "every record is set to %s, but the column %s %s; give each row's %s "+
				"in that column, delete the other rows, or rename the column if it is about something else",
				yes.text, s.nameOf(column), s.whatItHolds(column), yes.member)
		}
	}
	return nil
}

// alwaysAffirms reports whether every row of a column has a word for yes.
func (s *sheet) alwaysAffirms(column int) bool {
	values := s.survey.columns[column]
	return values.filled == s.survey.rows && values.all(affirms)
}

// topicOf is [endTopic] for a column. "Graduated" is about a status if it holds Yes and No, and not if it holds dates.
func (s *sheet) topicOf(column int) string {
	header := s.header.Cell(column)
	if affirms(squeeze(header)) && s.survey.columns[column].all(isAnyFlag) {
		return topicState
	}
	return endTopic(header)
}

// concernAbout says why a column seems to hold an expiry, a status or a revocation. It returns "" if it does not.
func (s *sheet) concernAbout(column int) string {
	values := s.survey.columns[column]
	if values.samples == nil {
		return ""
	}
	topic := s.topicOf(column)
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
	switch s.topicOf(column) {
	case topicState:
		return !values.all(func(value string) bool { return affirms(value) || isFlag(value, true) })
	case topicRevocation:
		return !values.all(func(value string) bool { return isFlag(value, false) })
	}
	return values.denial != ""
}

// mayExpire reports whether a column seems to say when some record ends.
func (s *sheet) mayExpire(column int) bool {
	samples := s.survey.columns[column].samples
	return samples != nil && s.topicOf(column) == topicExpiry || slices.ContainsFunc(samples, isFutureDate)
}

// isHarmless reports whether a column clearly says nothing about validity. A word or a
// date under any other header could, in a language or a code that is not known here.
func (s *sheet) isHarmless(column int) bool {
	const longestCode = 2 // as in 0, 1 or W2
	isNumberOrAddress := func(value string) bool {
		isOneWord := !strings.Contains(value, " ") && len(value) > longestCode
		return isOneWord && strings.ContainsAny(value, "0123456789@") && !isWrittenDate(value)
	}
	return harmlessHeader().MatchString(squeeze(s.header.Cell(column))) || s.survey.columns[column].all(isNumberOrAddress)
}

func (s *sheet) whatItHolds(column int) string {
	values := s.survey.columns[column]
	switch {
	case values.denial != "":
		return fmt.Sprintf("holds %q on %s %d", values.denial, lineWord(s.reader.Sheet), values.denialLine)
	case values.filled < s.survey.rows:
		return "holds " + values.examples() + ", and is empty in some rows"
	}
	return "holds " + values.examples()
}

func isAnyFlag(value string) bool { return isFlag(value, true) || isFlag(value, false) }

func isFlag(value string, want bool) bool {
	json, _ := readFlag(value)
	return string(json) == strconv.FormatBool(want)
}

// isWrittenDate passes over plain numbers, since those of students can pass for 20300105.
func isWrittenDate(value string) bool {
	return (!isQuantity(value) || numericDate().MatchString(value)) && resemblesDate(value)
}

func isFutureDate(value string) bool {
	return isWrittenDate(value) && slices.ContainsFunc([]DateOrder{DayFirst, MonthFirst}, func(order DateOrder) bool {
		text, _ := readDate(value, order)
		date, isDate := npcwire.ParseTime(text)
		return isDate && date.After(time.Now())
	})
}
