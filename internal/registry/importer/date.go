package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
)

// A DateOrder says which of a date's first two numbers is the day.
type DateOrder string

// The orders. Without one, a date that could be either is refused.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// IsValid reports whether o is one of the orders, or is empty.
func (o DateOrder) IsValid() bool { return o == "" || o == DayFirst || o == MonthFirst }

const (
	writeAsISO = "write it as YYYY-MM-DD"
	// fullTime is RFC 3339 with a numeric zone, even for UTC.
	fullTime = "2006-01-02T15:04:05-07:00"
)

// spreadsheetDate splits a date in lower case into its three parts, its time of day and its zone.
// It drops what [time.Parse] has no layout for: a weekday, endings such as "th", and a choice of separators.
var spreadsheetDate = sync.OnceValue(func() *regexp.Regexp {
	const (
		weekday   = `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?`
		part      = `(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?`
		separator = `(?:[-/]|[.,]? |\.)`
		lastPart  = `(\d{1,4})\.?`
		clock     = `(?:,? |t)(\d{1,2}:\d\d(?::\d\d)? ?(?:[ap]m)?)`
		zone      = ` ?(?:z|utc|gmt|([+-]\d\d:?\d\d))?`
	)
	const day = part + separator + part + separator + lastPart
	return regexp.MustCompile(`^` + weekday + day + `(?:` + clock + zone + `)?$`)
})

// readDate returns a cell's date in full RFC 3339, so that every way of writing one
// day gives the same record. A time without a zone is in UTC.
func readDate(cell string, order DateOrder) (string, *valueFault) {
	if iso, ok := npcwire.ParseTime(cell); ok {
		if _, err := time.Parse(time.RFC3339, cell); err == nil {
			return cell, nil
		}
		return iso.Format(fullTime), nil
	}

	plain := strings.ToLower(strings.Join(strings.Fields(cell), " "))
	parts := spreadsheetDate().FindStringSubmatch(plain)
	if parts == nil && isDayNumber(plain) {
		return "", &valueFault{dayNumber,
			string(dayNumber) + ", whose start differs between programs; format the column as YYYY-MM-DD"}
	} else if parts == nil {
		return "", faultWithFix(notADate, writeAsISO)
	}
	day, fault := readDay(parts[1], parts[2], parts[3], order)
	if fault != nil {
		return "", fault
	}
	clock, isClock := readClock(cmp.Or(parts[4], "0:00"))
	zone := parts[5]
	moment, isMoment := npcwire.ParseTime(day.Format(time.DateOnly) + "T" + clock.Format(time.TimeOnly) + zone)
	if !isClock || !isMoment {
		return "", faultWithFix(notADate, writeAsISO)
	}
	return moment.Format(fullTime), nil
}

// isDayNumber reports whether text could be a count of days, which is how spreadsheets store a date.
func isDayNumber(text string) bool {
	days, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil && days >= 10_000 && days < 100_000
}

// readDay finds the day that a date's three parts name.
func readDay(first, second, third string, order DateOrder) (time.Time, *valueFault) {
	if isYear(first) {
		return parseDay(first+" "+tidyPart(second)+" "+tidyPart(third), "2006 1 2", "2006 Jan 2")
	}
	if !isYear(third) {
		return time.Time{}, &valueFault{noCentury, "is ambiguous: its year has no century; " + writeAsISO}
	}
	text := tidyPart(first) + " " + tidyPart(second) + " " + third
	if day, fault := parseDay(text, "Jan 2 2006", "2 Jan 2006"); fault == nil {
		return day, nil
	}

	dayFirst, dayFirstFault := parseDay(text, "2 1 2006")
	monthFirst, monthFirstFault := parseDay(text, "1 2 2006")
	switch {
	case dayFirstFault != nil && monthFirstFault != nil:
		return time.Time{}, dayFirstFault
	case order == DayFirst && dayFirstFault != nil, order == MonthFirst && monthFirstFault != nil:
		return time.Time{}, &valueFault{NotInDateOrder, "is not in the calendar in the order " + string(order)}
	case order == DayFirst || monthFirstFault != nil:
		return dayFirst, nil
	case order == MonthFirst || dayFirstFault != nil || dayFirst.Equal(monthFirst):
		return monthFirst, nil
	}
	return time.Time{}, &valueFault{AmbiguousDate, fmt.Sprintf("is ambiguous: it could be %s or %s; %s",
		dayFirst.Format("2 January"), monthFirst.Format("2 January"), writeAsISO)}
}

func isYear(part string) bool {
	_, err := time.Parse("2006", part)
	return err == nil
}

// tidyPart writes a day or a month as a layout expects it: a number without
// leading zeros, or the first three letters of a month, such as "sep" for "sept".
func tidyPart(part string) string {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), part) {
			return part[:3]
		}
	}
	return strings.TrimLeft(part, "0")
}

func parseDay(text string, layouts ...string) (time.Time, *valueFault) {
	day, ok := parseAny(text, layouts...)
	if !ok {
		return time.Time{}, faultWithFix(notInCalendar, "check the day and the month")
	}
	return day, nil
}

func readClock(text string) (time.Time, bool) {
	text = strings.ReplaceAll(text, " ", "")
	// The 12-hour clock has no hour 0, although time.Parse allows one.
	if hour, _, _ := strings.Cut(text, ":"); hour == "0" || hour == "00" {
		return parseAny(text, "15:04", "15:04:05")
	}
	return parseAny(text, "15:04", "15:04:05", "3:04pm", "3:04:05pm")
}

// parseAny parses text with the first layout that fits it.
func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
