package knobe

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
)

// requiredStrings are the fields that every payload must have as strings, in the protocol's order.
var requiredStrings = []string{
	"spec_version", "title", "summary", "content_type", "created_date", "license", "privacy_level", "quarantine_status",
}

// vocabularies are the fields whose usual values the protocol lists.
var vocabularies = []struct {
	field  string
	values []string
}{
	{"content_type", []string{
		ContentOriginal, ContentSynthesis, ContentAdaptation, ContentCompression,
		ContentAnnotation, ContentSeed, ContentCollection, ContentTranslation,
	}},
	{"quarantine_status", []string{StatusQuarantine, StatusTrusted, StatusRejected}},
	{"privacy_level", []string{PrivacyPublic, PrivacyInternal, PrivacySensitive, PrivacyRestricted}},
	{"identity_status", []string{"declared", "signed"}},
}

type issueList []issue

func (l *issueList) add(code, format string, args ...any) {
	*l = append(*l, *newIssue(code, format, args...))
}

// conformanceErrors applies the protocol's rules. Their order is part of the verdict.
func (f *File) conformanceErrors() (found issueList) {
	found.checkFrontmatter(f)
	found.checkRequiredFields(f.payload)
	found.checkAttribution(f.payload.Get("attribution"))
	found.checkHashFormat(f.payload, "payload_hash", IssuePayloadHashFormat)
	found.checkHashFormat(f.payload, "body_hash", IssueBodyHashFormat)
	found.checkDate(f.payload.Get("created_date"))
	if places := bareNumbers(f.payload); len(places) > 0 {
		found.add(IssueBareNumber, "numbers must be sealed as strings: %s", strings.Join(places, ", "))
	}
	found.checkParents(f.payload.Get("parents"))
	return found
}

func (l *issueList) checkFrontmatter(f *File) {
	switch {
	case !f.layout.Opened:
		l.add(IssueFrontmatterMissing, "line 1 is not ---, so the file has no frontmatter")
	case !f.layout.Closed:
		l.add(IssueFrontmatterUnclosed, "the frontmatter has no closing --- line")
	case f.declaredVersion() == "":
		l.add(IssueFrontmatterNoSpecVersion, "the frontmatter has no spec_version")
	}
}

func (l *issueList) checkRequiredFields(payload strictjson.Value) {
	for _, name := range slices.Concat(requiredStrings, []string{"attribution", "payload_hash"}) {
		if !payload.Get(name).Exists() {
			l.add(IssueFieldMissing, "%s is missing from the payload", name)
		}
	}
	if attribution := payload.Get("attribution"); attribution.Exists() && isFalsy(attribution.Get("sources")) {
		l.add(IssueSourcesMissing, "attribution names no sources")
	}
	for _, name := range requiredStrings {
		if value := payload.Get(name); value.Exists() && value.Kind() != strictjson.String {
			l.add(IssueFieldNotString, "%s is %s, not a string", name, value.Kind())
		}
	}
}

func (l *issueList) checkAttribution(attribution strictjson.Value) {
	sources := attribution.Get("sources")
	switch {
	case attribution.IsSet() && attribution.Kind() != strictjson.Object:
		l.add(IssueAttributionNotObject, "attribution is %s, not an object", attribution.Kind())
	case sources.IsSet() && sources.Kind() != strictjson.Array:
		l.add(IssueSourcesNotArray, "attribution.sources is %s, not an array", sources.Kind())
	case sources.IsSet() && isEmpty(sources):
		l.add(IssueSourcesEmpty, "attribution.sources is empty")
	}
}

func (l *issueList) checkHashFormat(payload strictjson.Value, field, code string) {
	if value := payload.Get(field); value.IsSet() && !isHash(value.Bytes()) {
		l.add(code, "%s is %s, not 64 lower-case hex digits", field, quote(value, valueLimit))
	}
}

func (l *issueList) checkDate(date strictjson.Value) {
	if !date.IsSet() {
		return
	}
	if !isDateShaped(date.Text()) {
		l.add(IssueDateFormat, "created_date is %s, not YYYY-MM-DD", quote(date, valueLimit))
		return
	}
	// Go accepts the year 0000, and the protocol does not.
	if day, err := time.Parse(time.DateOnly, date.Text()); err != nil || day.Year() == 0 {
		l.add(IssueDateNotReal, "created_date is %s, which is not in the calendar", quote(date, valueLimit))
	}
}

func (l *issueList) checkParents(parents strictjson.Value) {
	// The protocol wants an issue for each bad parent, and there may be millions.
	// After this many issues they share one message, to save memory.
	const maxWorded = 1000
	for i, parent := range parents.Elements() {
		hash := parent.Get("payload_hash")
		if !hash.Exists() || isHash(hash.Bytes()) {
			continue
		}
		if len(*l) < maxWorded {
			l.add(IssueParentHashFormat, "parents[%d].payload_hash is not 64 lower-case hex digits", i)
		} else {
			*l = append(*l, issue{IssueParentHashFormat, "so too a later parent's"})
		}
	}
}

func (f *File) conformanceWarnings() (found issueList) {
	declared := f.declaredVersion()
	sealed := f.payload.Get("spec_version")
	if declared != "" && sealed.Kind() == strictjson.String && !sealed.Is(declared) {
		found.add(IssueSpecVersionMismatch, "the frontmatter's spec_version is %s, and the sealed one is %s",
			quoteText(declared, valueLimit), quote(sealed, valueLimit))
	}
	if f.layout.Blocks > 1 {
		found.add(IssueMultipleBlocks,
			"there are %d blocks; the last was used, and the body was not checked", f.layout.Blocks)
	}
	for _, vocabulary := range vocabularies {
		value := f.payload.Get(vocabulary.field)
		isListed := slices.ContainsFunc(vocabulary.values, value.Is)
		if value.Kind() == strictjson.String && !isListed && !isExtension(value.Bytes()) {
			found.add(IssueCustomVocabulary, "%s is %s, which is not one of %s, and has no prefix such as ext-",
				vocabulary.field, quote(value, valueLimit), strings.Join(vocabulary.values, ", "))
		}
	}
	return found
}

// declaredVersion reads the frontmatter's spec_version by the protocol's rule, which is not YAML's.
// The first line that has the key, a colon and anything more decides.
func (f *File) declaredVersion() string {
	for line := range bytes.Lines(f.layout.Frontmatter.In(f.data)) {
		line = bytes.TrimRight(line, "\r\n")
		rest, hasKey := bytes.CutPrefix(bytes.TrimLeftFunc(line, envelope.IsSpace), []byte("spec_version"))
		rest, hasColon := bytes.CutPrefix(bytes.TrimLeftFunc(rest, envelope.IsSpace), []byte(":"))
		if !hasKey || !hasColon || len(rest) == 0 {
			continue
		}
		version := bytes.Trim(bytes.TrimFunc(rest, envelope.IsSpace), `"'`)
		if len(bytes.TrimFunc(version, envelope.IsSpace)) == 0 {
			return ""
		}
		return string(version)
	}
	return ""
}

// bareNumbers returns the places of the first few numbers outside payload_hash.
func bareNumbers(payload strictjson.Value) (places []string) {
	const maxPlaces = 5
	var visit func(value strictjson.Value)
	visit = func(value strictjson.Value) {
		if len(places) == maxPlaces {
			return
		}
		if value.Kind() == strictjson.Number {
			places = append(places, shorten(payload.PointerTo(value.Offset())))
		}
		for _, element := range value.Elements() {
			visit(element)
		}
		for _, member := range value.Members() {
			visit(member)
		}
	}
	for name, member := range payload.Members() {
		if !name.Is("payload_hash") {
			visit(member)
		}
	}
	return places
}

// isFalsy reports whether a value is false in the reference's Python: empty, false or zero.
func isFalsy(value strictjson.Value) bool {
	switch value.Kind() {
	case strictjson.Bool:
		return !value.True()
	case strictjson.Number:
		return value.Float() == 0
	}
	return isEmpty(value)
}

// isDateShaped reports whether text is YYYY-MM-DD in ASCII digits, whatever their values.
func isDateShaped(text string) bool {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return false
	}
	digits := text[:4] + text[5:7] + text[8:]
	return strings.Trim(digits, "0123456789") == ""
}
