package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// A soundness says how much of a KNOBE is proven. A restoration counts only if it proves more.
type soundness int

const (
	noSeal soundness = iota
	brokenSeal
	termsOnly
	termsInTheirFrame // the frontmatter is found too
	termsAndText
)

func soundnessOf(v knobe.Verdict) soundness {
	switch {
	case v.State == knobe.Unreadable:
		return noSeal
	case v.State == knobe.Failed:
		return brokenSeal
	case v.BodyVerified == knobe.BodyMatches:
		return termsAndText
	case slices.Contains(v.IssueCodes, "frontmatter_missing"), slices.Contains(v.IssueCodes, "frontmatter_unclosed"):
		return termsOnly
	}
	return termsInTheirFrame
}

// restoreKnobe returns the file as it is, unless undoing some damage makes more of it match its seal.
func restoreKnobe(verified *knobe.File) (*knobe.File, restore.Candidate) {
	// A payload that can be read is Base64, which no re-save changes; and without a
	// body hash, nothing could prove a guess about characters.
	settled := func(v knobe.Verdict) bool {
		s := soundnessOf(v)
		return s == brokenSeal || s == termsAndText || s == termsInTheirFrame && v.BodyVerified == knobe.BodyOmitted
	}
	best, undone := verified, restore.Candidate{}
	if settled(verified.Verdict) {
		return best, undone
	}
	for candidate := range restore.Candidates(verified.Bytes()) {
		restored := knobe.Verify(candidate.Data)
		if soundnessOf(restored.Verdict) > max(soundnessOf(best.Verdict), brokenSeal) {
			best, undone = restored, candidate
		}
		if settled(restored.Verdict) {
			break
		}
	}
	return best, undone
}

func isIntact(r *nomue.Result) bool { return r.Report != nil && r.Report.Integrity().Passed() }

// restoreRecord returns the result as it is, unless undoing some damage makes the Record match its digest.
func restoreRecord(data []byte, result *nomue.Result) (*nomue.Result, restore.Candidate) {
	// UTF-16 doubles a file, and quoting can double it again.
	if !isIntact(result) && len(data) <= 4*nomue.MaxSize {
		for candidate := range restore.Candidates(data) {
			if restored := nomue.Verify(candidate.Data); isIntact(restored) {
				return restored, candidate
			}
		}
	}
	return result, restore.Candidate{}
}

// reportDamage comes after the other findings, whose lines it moves to the file as it is.
func (f *File) reportDamage(undone restore.Candidate, proven, fix string) {
	if undone.Damage == nil {
		return
	}
	for i := range f.Findings {
		if finding := &f.Findings[i]; finding.Line > 0 {
			finding.Line, finding.Column = finding.Line+undone.LinesDropped, 0
		}
	}
	if slices.Contains(undone.Damage, restore.CRLF) {
		fix += ` In git, prevent it with the line "*.knobe.md -text" in .gitattributes.`
	}
	f.find(transportDamage, 1, "the file was changed on its way: "+strings.Join(undone.Damage, ", ")+". With that undone, "+proven+
		"; the other checks ran on the restored content", fix)
	f.Restored = &Restoration{undone.Damage, undone.Data}
	f.Headline += ", once restored"
}

// A Restoration is a file with its transport damage undone.
type Restoration struct {
	Damage []string
	// Content is only kept by [Options.Bytes].
	Content []byte
}

// reportUnproven names the re-save that made a file unreadable, when undoing it was not
// enough. remains says what is still wrong with restored content, or is empty if that is unreadable too.
func (f *File) reportUnproven(data []byte, remains func(restored []byte) string) {
	const fix = "Get the original from its author, as an attachment or a download."
	if undone, damaged := restore.Plainest(data); damaged {
		if problem := remains(undone.Data); problem != "" {
			f.find(damageUnproven, 1, "the file was re-saved on its way ("+strings.Join(undone.Damage, ", ")+"), but that is not all: with that undone, "+problem, fix)
			return
		}
	}
	if start := bytes.TrimLeft(data, padding); bytes.HasPrefix(start, []byte("```")) || bytes.HasPrefix(start, []byte("~~~")) {
		f.find(damageUnproven, 1, "the file starts with a code fence. assay removes one only if it is the first and last line, and is untagged or tagged markdown, md or json",
			"Remove the fence and anything outside it.")
	}
}

func knobeRemains(restored []byte) string {
	if v := knobe.Verify(restored).Verdict; v.State == knobe.Failed {
		return "its sealed terms do not match their hash"
	} else if v.BlockCount > 0 {
		return string(v.Reason)
	}
	return ""
}

func recordRemains(restored []byte) string {
	if result := nomue.Verify(restored); len(result.Faults) > 0 && result.Faults[0].Kind != "syntax_error" {
		return result.Faults[0].Message
	}
	return ""
}
