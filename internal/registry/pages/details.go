package pages

import (
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
)

const (
	dateAlone   = "2 January 2006"
	dateAndTime = "2 January 2006 at 15:04 UTC"
)

// details say what a record is, for whom, and from when.
type details struct {
	// Kind is a word above the title.
	Kind, Title string
	Rows        []row
	// CopyWarning says what can be copied from a real record to a false thing.
	CopyWarning string
}

// A row has a label, and one or more lines from the record.
type row struct {
	Label string
	Lines []string
	// IsRemark means that the line is the page's own, and stands in for a value.
	IsRemark bool
}

// IsWordy reports whether the record needs smaller type, to fit on one printed page.
func (d details) IsWordy() bool {
	const roomyBytes = 500
	// The title's type is about twice as wide and twice as high.
	size := 4 * len(d.Title)
	for _, row := range d.Rows {
		size += len(strings.Join(row.Lines, "; "))
	}
	return size > roomyBytes
}

// add adds a row, unless all its lines are empty.
func (d *details) add(label string, lines ...string) {
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	if len(lines) > 0 {
		d.Rows = append(d.Rows, row{Label: label, Lines: lines})
	}
}

func (d *details) addRemark(label, remark string) {
	d.Rows = append(d.Rows, row{Label: label, Lines: []string{remark}, IsRemark: true})
}

func (d *details) addEnd(end time.Time) {
	if end.IsZero() {
		d.addRemark("End date", "None")
	} else {
		d.add("End date", formatDate(end))
	}
}

func (r Record) details() details {
	switch r.Answer.Question.Kind {
	case npc.Product:
		return r.productDetails()
	case npc.Agent:
		return r.agentDetails()
	}
	return r.credentialDetails()
}

func (r Record) credentialDetails() details {
	d := details{
		Kind:  "Credential",
		Title: r.body.Get("title").Text(),
		CopyWarning: "A link, a QR code or a tag can be copied. " +
			"Make sure that the credential belongs to the person who shows it.",
	}
	switch {
	case r.hasPrivateHolder():
		d.addRemark("Holder", "Kept private")
	case r.HasHolder:
		d.add("Holder", r.body.Get("holder_name").Text())
	default:
		d.addRemark("Holder", "Not recorded")
	}
	d.add("Issuer", r.body.Get("issuer").Text())
	d.add("Issued on", formatDate(r.Answer.Since))
	d.addEnd(r.Answer.Until)
	d.add("Number", r.Answer.Question.Subject)
	d.add("Skills", linesOf(r.body.Get("assessed_skills"))...)
	return d
}

func (r Record) productDetails() details {
	d := details{
		Kind:        "Product",
		Title:       r.body.Get("name").Text(),
		CopyWarning: "A tag can be copied from a real product to a fake. Compare the item with what this page says.",
	}
	d.add("Maker", r.body.Get("creator").Text())
	d.add("Tag", r.Answer.Question.Subject)
	d.add("Description", r.body.Get("description").Text())
	var events []string
	for _, event := range r.body.Get("provenance").Elements() {
		events = append(events, describeEvent(event))
	}
	d.add("History", events...)
	return d
}

func (r Record) agentDetails() details {
	d := details{
		Kind:  "Agent",
		Title: r.Answer.Question.Subject,
		CopyWarning: "A link, an id or a tag can be copied. " +
			"This page does not show that you are dealing with this agent.",
	}
	d.add("Scope", linesOf(r.body.Get("scope"))...)
	d.add("Start date", formatDate(r.Answer.Since))
	d.addEnd(r.Answer.Until)
	d.add("Notes", r.body.Get("notes").Text())
	return d
}

// describeEvent gives one event of a product's history in a line, with its date first.
func describeEvent(event strictjson.Value) string {
	at := plain(event.Get("at"))
	if date, ok := npcwire.ParseTime(at); ok {
		at = formatDate(date)
	}
	parts := []string{at, plain(event.Get("event")), plain(event.Get("detail"))}
	for name, value := range event.Members() {
		if !name.Is("at") && !name.Is("event") && !name.Is("detail") {
			parts = append(parts, describeMember(name, value))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// linesOf gives a line for each element of a list, or each member of an object.
func linesOf(value strictjson.Value) (lines []string) {
	for _, element := range value.Elements() {
		lines = append(lines, plain(element))
	}
	for name, member := range value.Members() {
		lines = append(lines, describeMember(name, member))
	}
	return lines
}

func describeMember(name, value strictjson.Value) string {
	return strings.ReplaceAll(name.Text(), "_", " ") + ": " + plain(value)
}

// plain gives text and lists without JSON's punctuation. An object keeps it, since its nesting may matter.
func plain(value strictjson.Value) string {
	switch {
	case value.Kind() == strictjson.String:
		return value.Text()
	case value.Kind() == strictjson.Array && value.Len() > 0:
		return strings.Join(linesOf(value), ", ")
	}
	return string(value.Raw())
}

// formatDate gives the day as the issuer wrote it. It adds the time only if that is not the start of the day.
func formatDate(date time.Time) string {
	if hour, minute, second := date.Clock(); hour == 0 && minute == 0 && second == 0 {
		return date.Format(dateAlone)
	}
	return date.UTC().Format(dateAndTime)
}
