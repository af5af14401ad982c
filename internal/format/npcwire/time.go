package npcwire

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// StartSlack is how far in the future a date of issue or testing may lie. The issuer
// may have written it in a time zone that is ahead of the reader's.
const StartSlack = 24 * time.Hour

// FormatTime writes a time as a registry does: UTC, in whole seconds.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05+00:00") }

// The parts of an ISO 8601 time. Dashes and colons may be left out.
const (
	calendarDatePattern = `-(?P<dashedMonthDay>\d\d-\d\d)|(?P<monthDay>\d{4})`
	weekDatePattern     = `-?W(?P<week>\d\d)(?:-?(?P<weekday>[1-7]))?`
	datePattern         = `(?P<year>\d{4})(?:` + calendarDatePattern + `|` + weekDatePattern + `)`
	clockPattern        = `(?P<hour>\d\d)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?P<fraction>[.,]\d+)?)?)?`
	zonePattern         = `Z|(?P<zoneHour>[+-](?:[01]\d|2[0-3]))(?::?(?P<zoneMinute>[0-5]\d))?`
)

var isoTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + datePattern + `(?:[Tt ]` + clockPattern + `(?:` + zonePattern + `)?)?$`)
})

// ParseTime reads the forms of ISO 8601 that issuers may use. A time without a
// zone is in UTC, and a date alone is the start of that day.
func ParseTime(text string) (time.Time, bool) {
	// Nearly all times are in RFC 3339 form, which needs no regular expression.
	t, err := time.Parse(time.RFC3339, text)
	if err == nil && isStrictRFC3339(text) {
		return t, t.Year() > 0
	}
	return parseISOTime(text)
}

// isStrictRFC3339 refuses what [time.Parse] wrongly accepts: an hour of one digit, and
// a zone with hour 24 or minute 60. The text must have passed time.Parse.
func isStrictRFC3339(text string) bool {
	if text[len("2006-01-02T15")] != ':' {
		return false
	}
	if strings.HasSuffix(text, "Z") {
		return true
	}
	zoneHour, zoneMinute, _ := strings.Cut(text[len(text)-len("00:00"):], ":")
	return zoneHour < "24" && zoneMinute < "60"
}

// parseISOTime rewrites any of the forms as one full form, and has [time.Parse] check its ranges.
func parseISOTime(text string) (time.Time, bool) {
	match := isoTime().FindStringSubmatch(text)
	if match == nil {
		return time.Time{}, false
	}
	part := func(name, ifAbsent string) string {
		return cmp.Or(match[isoTime().SubexpIndex(name)], ifAbsent)
	}

	year := part("year", "")
	date := year + part("monthDay", "") + strings.ReplaceAll(part("dashedMonthDay", ""), "-", "")
	if week := part("week", ""); week != "" {
		date = weekDate(year, week, part("weekday", "1"))
	}
	clock := part("hour", "00") + ":" + part("minute", "00") + ":" + part("second", "00") + part("fraction", "")
	zone := part("zoneHour", "+00") + part("zoneMinute", "00")
	t, err := time.Parse("20060102 15:04:05 -0700", date+" "+clock+" "+zone)
	return t, err == nil && t.Year() > 0
}

// weekDate turns an ISO week date into YYYYMMDD, or "" if the year has no such week.
func weekDate(yearDigits, weekDigits, weekdayDigit string) string {
	// The pattern lets only digits through, so these cannot fail.
	year, _ := strconv.Atoi(yearDigits)
	week, _ := strconv.Atoi(weekDigits)
	weekday, _ := strconv.Atoi(weekdayDigit)

	// Week 1 is the one that holds 4 January, and weeks start on Monday.
	januaryFourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	daysSinceMonday := (int(januaryFourth.Weekday()) + 6) % 7
	firstMonday := januaryFourth.AddDate(0, 0, -daysSinceMonday)
	date := firstMonday.AddDate(0, 0, (week-1)*7+(weekday-1))
	if actualYear, actualWeek := date.ISOWeek(); actualYear != year || actualWeek != week {
		return ""
	}
	return date.Format("20060102")
}
