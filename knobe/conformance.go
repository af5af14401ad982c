package knobe

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

var requiredStrings = []string{
	"spec_version", "title", "summary", "content_type", "created_date", "license", "privacy_level", "quarantine_status",
}

var vocabularies = []struct {
	field  string
	values []string
}{
	{"content_type", []string{ContentOriginal, ContentSynthesis, ContentAdaptation, ContentCompression, ContentAnnotation, ContentSeed, ContentCollection, ContentTranslation}},
	{"quarantine_status", []string{StatusQuarantine, StatusTrusted, StatusRejected}},
	{"privacy_level", []string{PrivacyPublic, PrivacyInternal, PrivacySensitive, PrivacyRestricted}},
	{"identity_status", []string{"declared", "signed"}},
}

type issueList []issue

func (l *issueList) add(code, format string, args ...any) {
	*l = append(*l, issue{code, fmt.Sprintf(format, args...)})
}

// conformanceErrors applies the protocol's rules in the protocol's order.
func (f *File) conformanceErrors() (found issueList) {
	switch {
	case !f.layout.Opened:
		found.add(IssueFrontmatterMissing, "line 1 is not ---, so the file has no frontmatter")
	case !f.layout.Closed:
		found.add(IssueFrontmatterUnclosed, "the frontmatter has no closing --- line")
	case f.declaredVersion() == "":
		found.add(IssueFrontmatterNoSpecVersion, "the frontmatter has no spec_version")
	}
	for _, name := range slices.Concat(requiredStrings, []string{"attribution", "payload_hash"}) {
		if !f.payload.Get(name).Exists() {
			found.add(IssueFieldMissing, "%s is missing from the payload", name)
		}
	}
	attribution := f.payload.Get("attribution")
	sources := attribution.Get("sources")
	if attribution.Exists() && isFalsy(sources) {
		found.add(IssueSourcesMissing, "attribution names no sources")
	}
	for _, name := range requiredStrings {
		if value := f.payload.Get(name); value.Exists() && value.Kind() != strictjson.String {
			found.add(IssueFieldNotString, "%s is %s, not a string", name, value.Kind())
		}
	}
	switch {
	case attribution.IsSet() && attribution.Kind() != strictjson.Object:
		found.add(IssueAttributionNotObject, "attribution is %s, not an object", attribution.Kind())
	case sources.IsSet() && sources.Kind() != strictjson.Array:
		found.add(IssueSourcesNotArray, "attribution.sources is %s, not an array", sources.Kind())
	case sources.IsSet() && isEmpty(sources):
		found.add(IssueSourcesEmpty, "attribution.sources is empty")
	}
	for _, name := range []string{"payload_hash", "body_hash"} {
		if value := f.payload.Get(name); value.IsSet() && !isHash(value.Bytes()) {
			found.add(name+"_format", "%s is %s, not 64 lower-case hex digits", name, quote(value, valueLimit))
		}
	}
	if date := f.payload.Get("created_date"); date.IsSet() {
		if !isDateShaped(date.Text()) {
			found.add(IssueDateFormat, "created_date is %s, not YYYY-MM-DD", quote(date, valueLimit))
		} else if day, err := time.Parse(time.DateOnly, date.Text()); err != nil || day.Year() == 0 {
			found.add(IssueDateNotReal, "created_date is %s, which is not in the calendar", quote(date, valueLimit))
		}
	}
	if places := f.bareNumbers(); len(places) > 0 {
		found.add(IssueBareNumber, "numbers must be sealed as strings: %s", strings.Join(places, ", "))
	}
	for i, parent := range f.payload.Get("parents").Elements() {
		switch hash := parent.Get("payload_hash"); {
		case !hash.Exists() || isHash(hash.Bytes()):
		case len(found) < 1000:
			found.add(IssueParentHashFormat, "parents[%d].payload_hash is not 64 lower-case hex digits", i)
		default: // there may be millions, which then share one string
			found = append(found, issue{IssueParentHashFormat, "so too a later parent's"})
		}
	}
	return found
}

func (f *File) conformanceWarnings() (found issueList) {
	if declared, sealed := f.declaredVersion(), f.payload.Get("spec_version"); declared != "" && sealed.Kind() == strictjson.String && !sealed.Is(declared) {
		found.add(IssueSpecVersionMismatch, "the frontmatter's spec_version is %s, and the sealed one is %s",
			quoteText(declared, valueLimit), quote(sealed, valueLimit))
	}
	if f.layout.Blocks > 1 {
		found.add(IssueMultipleBlocks, "there are %d blocks; the last was used, and the body was not checked", f.layout.Blocks)
	}
	for _, vocabulary := range vocabularies {
		value := f.payload.Get(vocabulary.field)
		if value.Kind() == strictjson.String && !slices.ContainsFunc(vocabulary.values, value.Is) && !isExtension(value.Text()) {
			found.add(IssueCustomVocabulary, "%s is %s, which is not one of %s, and has no prefix such as ext-",
				vocabulary.field, quote(value, valueLimit), strings.Join(vocabulary.values, ", "))
		}
	}
	return found
}

// declaredVersion reads the frontmatter's spec_version by the protocol's rule, which is not YAML's.
func (f *File) declaredVersion() string {
	for line := range bytes.Lines(f.layout.Frontmatter.In(f.data)) {
		rest, isKey := bytes.CutPrefix(bytes.TrimLeftFunc(bytes.TrimRight(line, "\r\n"), envelope.IsSpace), []byte("spec_version"))
		rest, hasColon := bytes.CutPrefix(bytes.TrimLeftFunc(rest, envelope.IsSpace), []byte(":"))
		if isKey && hasColon && len(rest) > 0 {
			version := bytes.Trim(bytes.TrimFunc(rest, envelope.IsSpace), `"'`)
			if len(bytes.TrimFunc(version, envelope.IsSpace)) == 0 {
				return ""
			}
			return string(version)
		}
	}
	return ""
}

// bareNumbers returns the places of the first five numbers outside payload_hash.
func (f *File) bareNumbers() (places []string) {
	var visit func(value strictjson.Value)
	visit = func(value strictjson.Value) {
		if len(places) == 5 {
			return
		}
		if value.Kind() == strictjson.Number {
			places = append(places, printable.Escape(printable.Cut(f.payload.PointerTo(value.Offset()), valueLimit)))
		}
		for _, element := range value.Elements() {
			visit(element)
		}
		for name, member := range value.Members() {
			if value != f.payload || !name.Is("payload_hash") {
				visit(member)
			}
		}
	}
	visit(f.payload)
	return places
}

// isEmpty reports whether a value is absent, null, "", [] or {}.
func isEmpty(value strictjson.Value) bool {
	return !value.IsSet() || value.Is("") || value.Kind() >= strictjson.Array && value.Len() == 0
}

// isFalsy adds false and zero to [isEmpty].
func isFalsy(value strictjson.Value) bool {
	return isEmpty(value) || value.Kind() == strictjson.Bool && !value.True() || value.Kind() == strictjson.Number && value.Float() == 0
}

func isHash(text []byte) bool {
	return len(text) == 64 && len(bytes.Trim(text, "0123456789abcdef")) == 0
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isDateShaped(text string) bool {
	return len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-' && isDigits(text[:4]+text[5:7]+text[8:])
}

func isExtension(name string) bool {
	return strings.HasPrefix(name, "ext-") || strings.Contains(name, ":")
}
