package author

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/license"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/strictjson"
)

// warnOfReplacements names each term and author that a note has and its new seal does not.
// It compares with what was sealed, so it does not matter which override did the replacing.
func (s *Sealed) warnOfReplacements(note *markdown.Note, inherited []markdown.Source) {
	payload := payloadOf(s.File)
	own := note.Draft
	s.warnIfReplaced("licence", own.License, payload.Get("license"), license.Same)
	s.warnIfReplaced("privacy level", own.PrivacyLevel, payload.Get("privacy_level"), strings.EqualFold)
	s.warnIfReplaced("quarantine status", own.QuarantineStatus, payload.Get("quarantine_status"), strings.EqualFold)
	s.warnOfReplacedConditions(note, payload)

	credited := slices.Concat(inherited, note.Sources, sourcesIn(parse(note.Extra["attribution"])))
	sealed := sourcesIn(payload.Get("attribution"))
	if dropped := namesOf(notAmong(credited, sealed)); dropped != "" {
		replacement := cmp.Or(namesOf(sealed), anonymous)
		s.warn(Replaced, "the file's own author, %.200q, is replaced by %.200q", dropped, replacement)
	}
}

func (s *Sealed) warnOfReplacedConditions(note *markdown.Note, payload strictjson.Value) {
	for name, sealed := range payload.Members() {
		field := name.Text()
		if !isCondition(field) || note.Extra[field] == nil {
			continue
		}
		if own := asSealed(parse(note.Extra[field])); !bytes.Equal(own, sealed.Raw()) {
			s.warn(Replaced, "the file's own %.60s, %.120s, is replaced by %.120s", field, own, sealed.Raw())
		}
	}
}

func (s *Sealed) warnIfReplaced(what, own string, sealed strictjson.Value, same func(a, b string) bool) {
	own = singleSpaced(own)
	replacement := singleSpaced(sealed.Text())
	if own != "" && !same(own, replacement) {
		s.warn(Replaced, "the file's own %s, %.120q, is replaced by %.120q", what, own, replacement)
	}
}

// asSealed returns the form that a value has in a seal.
func asSealed(value strictjson.Value) []byte {
	text, _ := strictjson.Canonical{Normalize: nfc.Bytes, QuoteNumbers: true}.Append(nil, value)
	return text // a value that cannot be sealed differs from every one that is
}

func sourcesIn(attribution strictjson.Value) (sources []markdown.Source) {
	for _, entry := range attribution.Get("sources").Elements() {
		sources = append(sources, markdown.SourceOf(entry))
	}
	return sources
}

// namesOf lists the authors who have a name.
func namesOf(sources []markdown.Source) string {
	var names []string
	for _, source := range sources {
		if source.Name != "" && source.Name != anonymous {
			names = append(names, source.Name)
		}
	}
	return strings.Join(names, "; ")
}
