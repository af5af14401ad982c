package frontmatter

import (
	"strings"
	"time"
)

// wordedDates are the layouts that name the month, and so cannot be misread.
var wordedDates = []string{
	"January 2, 2006", "January 2 2006", "2 January 2006", "Jan 2, 2006", "Jan 2 2006", "2 Jan 2006",
	time.RFC1123, time.RFC1123Z,
}

// Day returns a date as YYYY-MM-DD. A time of day is dropped, and the day stays that of
// the author's own time zone. A date such as 01/05/2024 is not read, since it has two meanings.
func Day(text string) (day string, ok bool) {
	text = strings.TrimSpace(text)
	for _, layout := range wordedDates {
		if date, err := time.Parse(layout, text); err == nil {
			return date.Format(time.DateOnly), true
		}
	}
	if timeStart := strings.IndexAny(text, "Tt "); timeStart >= 0 {
		if !strings.Contains(text[timeStart:], ":") {
			return "", false // what follows is not a time
		}
		text = text[:timeStart]
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102"} {
		if date, err := time.Parse(layout, text); err == nil && date.Year() > 1 { // Hugo writes year 1 for no date
			return date.Format(time.DateOnly), true
		}
	}
	return "", false
}
