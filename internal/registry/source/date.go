package source

import (
	"cmp"
	"errors"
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

var errNotADate = errors.New("is not a date; write it as YYYY-MM-DD")

// spreadsheetDate matches three parts, then perhaps a time of day and a zone.
var spreadsheetDate = sync.OnceValue(func() *regexp.Regexp {
	const part, gap = `(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?`, `(?:[-/]|[.,]? +|\.)`
	return regexp.MustCompile(`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?` + part + gap + part + gap + `(\d{1,4})\.?` +
		`(?:(?:,? +|t)(\d{1,2}):(\d\d)(?::(\d\d))? *([ap]m)? *(?:z|utc|gmt|([+-]\d\d:?\d\d))?)?$`)
})

// readDate returns a cell's date in full RFC 3339, so that every way of writing one
// day gives the same record. Without a zone it is in UTC.
func readDate(cell string, order DateOrder) (string, error) {
	t, ok := npcwire.ParseTime(cell)
	if _, err := time.Parse(time.RFC3339, cell); ok && err == nil {
		return cell, nil
	}
	if !ok {
		iso, err := toISO(strings.ToLower(strings.Join(strings.Fields(cell), " ")), order)
		if err != nil {
			return "", err
		}
		if t, ok = npcwire.ParseTime(iso); !ok {
			return "", errors.New("is not in the calendar; check the day, the month and any --date-order")
		}
	}
	return t.Format("2006-01-02T15:04:05-07:00"), nil
}

func toISO(cell string, order DateOrder) (string, error) {
	m := spreadsheetDate().FindStringSubmatch(cell)
	if m == nil {
		if serial, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && serial >= 10_000 && serial < 100_000 {
			return "", errors.New("looks like a spreadsheet's day number, whose start differs between programs; format the column as YYYY-MM-DD")
		}
		return "", errNotADate
	}
	year, month, day, err := calendarDay(m[1], m[2], m[3], order)
	hour := number(m[4])
	if m[7] != "" && (hour < 1 || hour > 12) {
		return "", errNotADate
	} else if m[7] != "" {
		if hour %= 12; m[7] == "pm" {
			hour += 12
		}
	}
	return fmt.Sprintf("%04d-%02d-%02dT%02d:%s:%s%s", year, month, day, hour, cmp.Or(m[5], "00"), cmp.Or(m[6], "00"), m[8]), err
}

func calendarDay(first, second, third string, order DateOrder) (year, month, day int, err error) {
	a, b, c := number(first), number(second), number(third)
	switch {
	case len(first) == 4 && a > 0:
		return a, cmp.Or(monthNamed(second), b), c, nil
	case len(third) != 4:
		return 0, 0, 0, errors.New("is ambiguous: its year has no century; write it as YYYY-MM-DD")
	case monthNamed(first) > 0:
		return c, monthNamed(first), b, nil
	case monthNamed(second) > 0:
		return c, monthNamed(second), a, nil
	case a == 0 || b == 0:
		return 0, 0, 0, errNotADate
	case order == DayFirst, order == "" && (a > 12 || a == b):
		return c, b, a, nil
	case order == MonthFirst, b > 12:
		return c, a, b, nil
	}
	return 0, 0, 0, fmt.Errorf("is ambiguous: it could be %d %v or %d %v; write it as YYYY-MM-DD, or give --date-order dmy or mdy",
		a, time.Month(b), b, time.Month(a))
}

// number returns 0 for anything but digits.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// monthNamed returns the month whose English name starts with word, or 0.
func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}
