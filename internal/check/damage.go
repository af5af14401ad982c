package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/assay/assay/internal/restore"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// soundness ranks how much of a KNOBE is proven, so that a restoration counts only if it proves more.
func soundness(v knobe.Verdict) (rank int) {
	if !v.PayloadMatches() {
		return 0
	}
	for _, good := range []bool{true, v.BodyVerified == knobe.BodyMatches, !slices.Contains(v.IssueCodes, "frontmatter_missing") && !slices.Contains(v.IssueCodes, "frontmatter_unclosed")} {
		if rank *= 2; good {
			rank++
		}
	}
	return rank
}

// restoreKnobe returns the file as it is, unless undoing some damage makes more of it match its seal.
func restoreKnobe(verified *knobe.File) (*knobe.File, restore.Candidate) {
	const framed, whole = 5, 7
	// A payload that can be read is Base64, which no re-save changes; and without a
	// body hash, nothing could prove a guess about characters.
	settled := func(v knobe.Verdict) bool {
		return v.State == knobe.Failed || soundness(v) == whole || soundness(v) == framed && v.BodyVerified == knobe.BodyOmitted
	}
	best, undone := verified, restore.Candidate{}
	if settled(verified.Verdict) {
		return best, undone
	}
	for candidate := range restore.Candidates(verified.Bytes()) {
		restored := knobe.Verify(candidate.Data)
		if soundness(restored.Verdict) > soundness(best.Verdict) {
			best, undone = restored, candidate
		}
		if settled(restored.Verdict) {
			break
		}
	}
	return best, undone
}

func isIntact(r *nomue.Result) bool { return r.Report != nil && r.Report.Results[0].Passed() }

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

// unprovenDamage names a re-save that is plain to see, when undoing it was not enough.
func unprovenDamage(data []byte) string {
	switch {
	case len(restore.FromUTF16(data)) != len(data):
		return " (the file is in UTF-16, but converting it does not make it verify)"
	case bytes.Contains(data, []byte("-----\r\n")):
		return " (the file has CRLF line ends, but undoing that does not make it match its seal)"
	}
	return ""
}
