package npcwire

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// StartSlack allows for a date of issue or testing that was written in a zone ahead of the reader's.
const StartSlack = 24 * time.Hour

// FormatTime writes a time as a registry does: UTC, in whole seconds.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05+00:00") }

var isoTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})(?:-(\d\d-\d\d)|(\d{4})|-?W(\d\d)(?:-?([1-7]))?)` +
		`(?:[Tt ](\d\d)(?::?(\d\d)(?::?(\d\d)([.,]\d+)?)?)?(?:Z|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?)?)?$`)
})

// ParseTime reads the forms of ISO 8601 that issuers may use. A time without a
// zone is in UTC, and a date alone is the start of that day.
func ParseTime(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil && inRFC3339Range(text) {
		return t, t.Year() > 0
	}
	m := isoTime().FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, false
	}
	year, monthDay, week, weekday := m[1], strings.ReplaceAll(m[2], "-", "")+m[3], m[4], m[5]
	date := year + monthDay
	if week != "" {
		date = weekDate(year, week, cmp.Or(weekday, "1"))
	}
	clock := fmt.Sprintf("%s:%s:%s%s", cmp.Or(m[6], "00"), cmp.Or(m[7], "00"), cmp.Or(m[8], "00"), m[9])
	zone := cmp.Or(m[10], "+00") + cmp.Or(m[11], "00")
	t, err := time.Parse("20060102 15:04:05 -0700", date+" "+clock+" "+zone)
	return t, err == nil && t.Year() > 0
}

// inRFC3339Range refuses what [time.Parse] lets through: an hour of one digit, and
// a zone with hour 24 or minute 60.
func inRFC3339Range(parsed string) bool {
	zone := parsed[len(parsed)-len("00:00"):]
	return parsed[len("2006-01-02T15")] == ':' && (strings.HasSuffix(zone, "Z") || zone[:2] < "24" && zone[3:] < "60")
}

// weekDate turns an ISO week date into YYYYMMDD, or "" if the year has no such week.
func weekDate(yearDigits, weekDigits, dayDigit string) string {
	year, _ := strconv.Atoi(yearDigits)
	week, _ := strconv.Atoi(weekDigits)
	day, _ := strconv.Atoi(dayDigit)
	inWeekOne := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	sinceMonday := (int(inWeekOne.Weekday()) + 6) % 7
	date := inWeekOne.AddDate(0, 0, (week-1)*7+day-1-sinceMonday)
	if y, w := date.ISOWeek(); y != year || w != week {
		return ""
	}
	return date.Format("20060102")
}
