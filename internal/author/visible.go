package author

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// This file gives a sealed file its note's own frontmatter, which sites and editors still need.
// The frontmatter is outside the seal, so none of this changes the payload or its hash.

// standardKeys are those that the protocol's own tools put in every frontmatter, in their order.
var standardKeys = []string{"title", "spec_version", "content_type", "license", "created_date"}

// keepFrontmatter replaces the frontmatter of a newly sealed file with the note's own. A key whose value
// was not sealed gets the one that was, and the standard keys that the note lacks are added.
// addTitle may be false for a page that has no title key, since a site would print a title that was added.
func (s *Sealed) keepFrontmatter(note *markdown.Note, addTitle bool) error {
	if note.Page.Syntax == "" {
		return nil
	}
	data := s.File.Bytes()
	layout := envelope.Scan(data)
	plan := newVisiblePlan(note, fieldsOf(s.File), layout.Frontmatter.In(data), addTitle)
	edit, err := plan.edit()
	if err != nil {
		return err
	}
	if plan.lostVersion != "" {
		s.warn(Replaced, `the file's own spec_version, %.60s, is replaced by the seal's, "1.0"`, plan.lostVersion)
	}

	withFrontmatter := func(text []byte) *knobe.File {
		return knobe.Verify(slices.Concat(data[:layout.Frontmatter.Start], text, data[layout.Frontmatter.End:]))
	}
	// The author's own lines are best. They are written anew only if they would not verify as they are.
	if text, ok := note.Page.Edited(edit); ok {
		if file := withFrontmatter(text); faultIn(file, s.File) == "" {
			s.File = file
			return nil
		}
	}
	file := withFrontmatter(note.Page.Rewritten(edit))
	if fault := faultIn(file, s.File); fault != "" {
		return &knobe.FieldError{Field: "frontmatter", Problem: "cannot be kept beside the seal: " + fault}
	}
	s.File = file
	if note.Page.HasComments() {
		s.warn(Reformatted, "the frontmatter was written anew as YAML, with its keys but without its comments")
	}
	return nil
}

// faultIn says what a verifier would object to in a file's frontmatter, or returns "".
// standard is the same file with the standard frontmatter.
func faultIn(file, standard *knobe.File) string {
	verdict := file.Verdict
	if verdict.State != knobe.Verified || !slices.Equal(verdict.IssueCodes, standard.Verdict.IssueCodes) {
		return verdict.String()
	}
	for _, finding := range verify.ExplainKnobe(file) {
		if finding.Code == verify.CodeFrontmatterMalformed || finding.Code == verify.CodeFrontmatterContradictsSeal {
			return finding.Message
		}
	}
	return ""
}

// A visiblePlan works out what must change in a note's frontmatter for it to agree with its seal.
type visiblePlan struct {
	note   *markdown.Note
	sealed fields
	// standardLines has the line of each standard key that is to be shown.
	standardLines map[string]string
	// corrections has the sealed value of each field that the note shows otherwise. nil removes the field.
	corrections fields
	// lostVersion is the note's own spec_version, if that must give way to the protocol's.
	lostVersion string
}

func newVisiblePlan(note *markdown.Note, sealed fields, standard []byte, addTitle bool) *visiblePlan {
	p := &visiblePlan{note: note, sealed: sealed, standardLines: map[string]string{}, corrections: fields{}}
	for line := range strings.Lines(string(standard)) {
		key, _, _ := strings.Cut(line, ":")
		p.standardLines[key] = line
	}
	if !addTitle {
		delete(p.standardLines, "title")
	}
	p.correctFields()
	p.correctBlanks()
	p.correctAuthors()
	return p
}

func (p *visiblePlan) correctFields() {
	for field, stated := range statedIn(p.note) {
		// A given creation date keeps the note's date out of the seal. Sites still make addresses from it.
		isUnsealedDate := field == "date" && p.sealed[field] == nil
		if !isUnsealedDate && !shows(field, stated, p.sealed[field]) {
			p.corrections[field] = p.sealed[field]
		}
	}
	for _, field := range p.note.Unread {
		p.corrections[field] = p.sealed[field]
	}
}

// correctBlanks fills in a term or a standard key that a template left without a value.
func (p *visiblePlan) correctBlanks() {
	for _, entry := range p.note.Page.Entries {
		field := markdown.FieldOf(entry.Key)
		_, isTerm := frontmatter.TermNamed(entry.Key)
		mustHaveValue := isTerm || p.standardLines[field] != ""
		if mustHaveValue && !isBookkeeping(field) && entry.Text() == "" {
			p.corrections[field] = p.sealed[field]
		}
	}
}

// correctAuthors shows the sealed authors in place of any who were replaced.
func (p *visiblePlan) correctAuthors() {
	merged := creditsIn(p.sealed)
	sealedNames := merged.names()
	merged.addVisible(p.note)
	isUnread := slices.Contains(p.note.Unread, "author")
	if !merged.changed && !isUnread {
		return
	}
	if p.note.Stated["attribution"] != nil {
		p.corrections["attribution"] = p.sealed["attribution"]
		return
	}
	if p.note.Gives("contribution") {
		p.corrections["contribution"] = p.sealed.get("attribution").Get("sources").Index(0).Get("contribution").Raw()
		if !isUnread && slices.Equal(merged.names(), sealedNames) {
			return // the same people, in another role
		}
	}
	p.corrections["author"] = jsonOf(sealedNames)
	if len(sealedNames) == 1 {
		p.corrections["author"] = jsonOf(sealedNames[0])
	}
	if slices.ContainsFunc(p.note.Page.Entries, isSourcesKey) {
		p.corrections["sources"] = p.sealed["sources"] // only the cited works stay
	}
}

func isSourcesKey(entry frontmatter.Entry) bool { return markdown.FieldOf(entry.Key) == "sources" }

func (p *visiblePlan) edit() (frontmatter.Edit, error) {
	edit := frontmatter.Edit{Replaced: map[string]string{}, SealedFields: p.removableFields()}
	isShown := map[string]bool{}
	for _, entry := range p.note.Page.Entries {
		field := nfc.String(markdown.FieldOf(entry.Key))
		_, isCorrected := p.corrections[field]
		switch {
		case field == "spec_version" && !p.declaresVersion(entry):
			edit.Replaced[entry.Key] = ""
			if entry.Text() != "1.0" {
				p.lostVersion = string(p.note.Stated[field])
			}
			continue
		case isCorrected && isShown[field]:
			edit.Replaced[entry.Key] = "" // the same field again, under another name
		case isCorrected:
			edit.Replaced[entry.Key] = p.corrected(entry.Key, field)
		}
		isShown[field] = true
	}

	for _, key := range standardKeys {
		// A copy of a licence that stands inside a table would win over every later edit to it.
		isInTable := key == "license" && p.note.Gives(key)
		if !isShown[key] && !isInTable && p.standardLines[key] != "" {
			edit.Added = append(edit.Added, p.standardLines[key])
			isShown[key] = true
		}
	}
	// What is left stands inside a table such as params. A key at the top level wins over that.
	for _, field := range p.corrections.names() {
		if isShown[field] {
			continue
		}
		if p.corrections[field] == nil {
			const problem = "is inside a table of the frontmatter; remove it there"
			return edit, &knobe.FieldError{Field: field, Problem: problem}
		}
		edit.Added = append(edit.Added, p.corrected(field, field))
	}
	return edit, nil
}

// corrected returns the lines that show a field's sealed value under a key.
func (p *visiblePlan) corrected(key, field string) string {
	if p.corrections[field] == nil {
		return ""
	}
	return cmp.Or(p.standardLines[key], frontmatter.Format(key, p.corrections[field]))
}

// declaresVersion reports whether the protocol would read a note's own spec_version as "1.0".
// It reads the first line with that word, however far indented, and takes a comment for part of the value.
func (p *visiblePlan) declaresVersion(entry frontmatter.Entry) bool {
	above, _, _ := bytes.Cut(p.note.Page.Text, []byte("spec_version"))
	isFirst := len(above) == 0 || bytes.HasSuffix(above, []byte("\n"))
	return isFirst && strings.Trim(entry.Written, `"'`) == "1.0"
}

// removableFields lists the visible fields whose deletion would be an edit.
func (p *visiblePlan) removableFields() []string {
	return slices.DeleteFunc(statedIn(p.note).names(), func(field string) bool {
		corrected, isCorrected := p.corrections[field]
		return slices.Contains(standardKeys, field) || (isCorrected && corrected == nil)
	})
}
