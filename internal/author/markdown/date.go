package markdown

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
)

// dateKeys are the keys that stand in for created_date, from the most preferred.
var dateKeys = [][]string{{"date"}, {"created", "date_created"}, {"publish_date", "pub_date"}}

func (r *reader) setCreatedDate(day string) {
	r.note.Extra["created_date"] = strictjson.AppendQuote(nil, []byte(day))
}

func (r *reader) storeCreatedDate(f field) error {
	day, ok := frontmatter.Day(onlyItem(f.value).Text())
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
		if day, ok := frontmatter.Day(text); ok {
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
	return frontmatter.Day(name[:length])
}
