package markdown

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
)

// dateKeys are the keys that stand in for created_date, from the most preferred.
var dateKeys = [][]string{{"date"}, {"created", "date_created"}, {"publish_date", "pub_date"}}

// wordedDates are the layouts that name the month, and so cannot be misread.
var wordedDates = []string{
	"January 2, 2006", "January 2 2006", "2 January 2006", "Jan 2, 2006", "Jan 2 2006", "2 Jan 2006",
	time.RFC1123, time.RFC1123Z,
}

// dayOf returns a date as YYYY-MM-DD. A time of day is dropped, and the day stays that of
// the author's own time zone. A date such as 01/05/2024 is not read, since it has two meanings.
func dayOf(text string) (day string, ok bool) {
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

func (r *reader) setCreatedDate(day string) {
	r.note.Extra["created_date"] = strictjson.AppendQuote(nil, []byte(day))
}

func (r *reader) storeCreatedDate(f field) error {
	day, ok := dayOf(onlyItem(f.value).Text())
	if !ok {
		return f.mustBe("a date written as YYYY-MM-DD")
	}
	r.setCreatedDate(day)
	return nil
}

// readDate finds the creation date of a note that has no created_date.
func (r *reader) readDate() {
	if r.note.Extra["created_date"] != nil || r.isOverridden("created_date") {
		return
	}
	if f, found := r.dateField(); found {
		text := textOf(onlyItem(f.value))
		if day, ok := dayOf(text); ok {
			r.setCreatedDate(day)
		} else if !slices.Contains([]string{"today", "now"}, text) { // Quarto's words for the default
			r.warn(f, "%.60s is %.60q, which is not a certain day, so the seal is dated today; write it as YYYY-MM-DD",
				f.Key, text)
		}
	} else if day, ok := dayOfPost(r.Path); ok && r.page.Syntax != "" {
		r.setCreatedDate(day)
	}
}

func (r *reader) dateField() (f field, found bool) {
	for _, names := range dateKeys {
		for _, entry := range r.page.Entries {
			f := r.read[entry.Key]
			if frontmatter.ReadsAs(entry.Key, names...) && !isBlank(f.value) {
				return f, true
			}
		}
	}
	return field{}, false
}

// dayOfPost returns the day in a name such as 2024-01-05-pond-survey.md, by which Jekyll dates a post.
func dayOfPost(path string) (day string, ok bool) {
	name := filepath.Base(path)
	length := len(time.DateOnly)
	if len(name) <= length || name[length] != '-' {
		return "", false
	}
	return dayOf(name[:length])
}
