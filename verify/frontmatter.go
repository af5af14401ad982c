package verify

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
)

const goByTheSeal = "Go by the seal, and correct the frontmatter to match it."

// compareFrontmatter compares what a reader sees at the top of a KNOBE with what is sealed.
// Nothing seals the frontmatter, so this is where a file can show terms that it does not have.
func (e *examination) compareFrontmatter(text []byte, file *knobe.File) {
	entries, problem := frontmatter.Visible(text)
	if problem != nil {
		e.addFindingAt(problem.Line, CodeFrontmatterMalformed, problem.Message,
			"Keep one key: value line for each key. Nothing here is sealed, so do not take it for the author's.")
	}

	fields := sealedFields{file: file, known: map[string]sealedField{}}
	conditions := sealedConditions{file: file}
	var differences findingPile
	for entry := range withTermsInTables(entries) {
		if name, isCondition := frontmatter.ConditionNamed(entry.Key); isCondition {
			if difference := conditions.compare(name, entry); difference != "" {
				differences.add(entry.Line, CodeFrontmatterContradictsSeal, difference, goByTheSeal)
			}
			continue
		}
		key, isTerm := frontmatter.TermNamed(entry.Key)
		sealed := fields.lookUp(key, isTerm)
		// The protocol compares spec_version itself.
		if key == "spec_version" || sealed.exists && sealed.isShownBy(entry) {
			continue
		}
		if !isTerm && saysNothingElse(key, entry, sealed) {
			continue
		}
		code := CodeFrontmatterDiffers
		if isTerm {
			code = CodeFrontmatterContradictsSeal
		}
		if isTerm || sealed.exists {
			differences.add(entry.Line, code, describeDifference(key, entry, sealed), goByTheSeal)
		}
	}
	e.addPile(&differences)
}

// withTermsInTables yields the entries, and then the terms that sealing would take from a table such as params.
// As in sealing, a term there counts only if nothing before it has given that term a value.
func withTermsInTables(entries iter.Seq[frontmatter.Entry]) iter.Seq[frontmatter.Entry] {
	return func(yield func(frontmatter.Entry) bool) {
		var members []frontmatter.Entry
		isRead := map[string]bool{}
		isGiven := map[string]bool{}
		for entry := range entries {
			if !yield(entry) {
				return
			}
			if name, isTerm := frontmatter.AnyTermNamed(entry.Key); isTerm && !entry.IsBlank() {
				isGiven[name] = true
			}
			if frontmatter.HoldsOwnKeys(entry.Key) && !isRead[entry.Key] {
				isRead[entry.Key] = true
				members = append(members, entry.Members()...)
			}
		}
		for _, member := range members {
			name, isTerm := frontmatter.AnyTermNamed(member.Key)
			if !isTerm || isGiven[name] || member.IsBlank() {
				continue
			}
			isGiven[name] = true
			if !yield(member) {
				return
			}
		}
	}
}

// saysNothingElse is true of a key that a template left blank, of the sealed day written with
// a time or in words, and of a number from TOML or JSON as YAML spells it.
func saysNothingElse(key string, entry frontmatter.Entry, sealed sealedField) bool {
	if key == "created_date" {
		day, isDay := frontmatter.Day(entry.Text())
		return isDay && day == sealed.value
	}
	return entry.IsBlank() || entry.Value == frontmatter.Respell(sealed.value)
}

func describeDifference(key string, entry frontmatter.Entry, sealed sealedField) string {
	says := "has none"
	if sealed.exists {
		says = fmt.Sprintf("says %.120q", sealed.value)
	}
	visible := cmp.Or(entry.Value, entry.Written)
	return fmt.Sprintf("the frontmatter shows %s %.120q, but the seal %s", key, visible, says)
}

type sealedField struct {
	value string
	// words is value with one space between its words. It is worked out once, since a key
	// may be repeated thousands of times beside a long value.
	words  string
	exists bool
}

// sealedFields remembers the fields that it has looked up, because each look-up scans the payload.
type sealedFields struct {
	file  *knobe.File
	known map[string]sealedField
}

// maxOtherKeys bounds the look-ups of keys that are not terms. A difference in one of those is only a note.
const maxOtherKeys = 100

func (s sealedFields) lookUp(key string, isTerm bool) sealedField {
	field, known := s.known[key]
	if !known && (isTerm || len(s.known) < maxOtherKeys) {
		field.value, field.exists = s.file.Field(key)
		field.words = singleSpaced(field.value)
		s.known[key] = field
	}
	return field
}

// isShownBy reports whether a frontmatter entry gives the sealed value.
func (f sealedField) isShownBy(entry frontmatter.Entry) bool {
	if f.readsAs(entry.Value) {
		return true
	}
	if item := entry.Text(); item != "" && f.readsAs(item) {
		return true // a list of one
	}
	// The protocol's own tools write values without quotes. YAML cuts such a value short
	// at " #", but a person sees all of it, so it is right as written.
	return strings.Contains(entry.Written, entry.Value) && f.readsAs(entry.Written)
}

// readsAs ignores the differences that re-saving a file makes: spacing, Unicode form and mojibake.
func (f sealedField) readsAs(visible string) bool {
	return visible == f.value ||
		singleSpaced(nfc.String(visible)) == f.words ||
		string(restore.FromMojibake([]byte(visible))) == f.value
}

func singleSpaced(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}
