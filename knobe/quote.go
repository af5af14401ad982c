package knobe

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// The lengths, in characters, at which sealed values are cut when they are shown.
const (
	valueLimit = 120
	titleLimit = 160
	termsLimit = 2000 // for terms in their author's own words
)

// shorten makes a name or a place safe to show on one line.
func shorten(text string) string { return printable.Escape(printable.Cut(text, valueLimit)) }

// quote shows a sealed value as JSON on one line, cut at limit characters.
// The result can neither start a new line nor close its own quotes.
func quote(value strictjson.Value, limit int) string {
	switch value.Kind() {
	case strictjson.Missing:
		return "absent"
	case strictjson.String:
		return quoteText(value.Text(), limit)
	}
	return printable.Escape(printable.Cut(string(canonicalJSON(value)), limit))
}

// quoteText is [quote] for a string.
func quoteText(text string, limit int) string {
	return `"` + printable.Escape(quoteEscaper().Replace(printable.Cut(text, limit))) + `"`
}

var quoteEscaper = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\`, `\\`, `"`, `\"`) })

// quoteTerms says so when it cuts a value, since the part cut off could be the restriction.
func quoteTerms(value strictjson.Value) string {
	quoted := quote(value, termsLimit)
	wasCut := len(value.Raw()) > termsLimit && quoted != quote(value, termsLimit+1)
	if wasCut {
		quoted += " (cut short: read the rest in the metadata before acting)"
	}
	return quoted
}

// quoteEach quotes one member of each of an array's first few objects, and counts the rest.
// An item without that member is quoted whole.
func quoteEach(array strictjson.Value, member string) string {
	const maxQuoted = 10
	var items []string
	for i, item := range array.Elements() {
		if i == maxQuoted {
			items = append(items, fmt.Sprintf("and %d more", array.Len()-maxQuoted))
			break
		}
		if item.Get(member).Exists() {
			item = item.Get(member)
		}
		items = append(items, quote(item, valueLimit))
	}
	return strings.Join(items, ", ")
}

// cite returns a sealed value for [Basis.Value]. A very long one is cut to a string.
func cite(value strictjson.Value) json.RawMessage {
	if !value.Exists() {
		return json.RawMessage("null")
	}
	text := canonicalJSON(value)
	if len(text) > 4*termsLimit {
		return citeText(string(text))
	}
	return text
}

// citeText is [cite] for any text, which need not be UTF-8.
func citeText(text string) json.RawMessage {
	return jsonString(strings.ToValidUTF8(printable.Cut(text, termsLimit), "\uFFFD"))
}
