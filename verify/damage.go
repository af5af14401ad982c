package verify

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// Mail, chat and editors re-save files: they change line ends, encodings and indentation.
// The package restore guesses at what a file was before. A guess counts here only if a hash proves it.

// A soundness says how much of a KNOBE is proven, from least to most.
type soundness int

const (
	noSeal soundness = iota
	brokenSeal
	termsOnly
	termsAndFrontmatter
	termsAndText
)

func soundnessOf(verdict knobe.Verdict) soundness {
	switch {
	case verdict.State == knobe.Unreadable:
		return noSeal
	case verdict.State == knobe.Failed:
		return brokenSeal
	case verdict.BodyVerified == knobe.BodyMatches:
		return termsAndText
	case slices.Contains(verdict.IssueCodes, knobe.IssueFrontmatterMissing),
		slices.Contains(verdict.IssueCodes, knobe.IssueFrontmatterUnclosed):
		return termsOnly
	}
	return termsAndFrontmatter
}

// couldProveMore reports whether undoing some damage could improve on a verdict.
func couldProveMore(verdict knobe.Verdict) bool {
	switch soundnessOf(verdict) {
	case termsAndText:
		return false
	case brokenSeal:
		return false // the payload was read, and no re-save changes what Base64 holds
	case termsAndFrontmatter:
		return verdict.BodyVerified != knobe.BodyOmitted // only a body hash can prove a guess about the text
	}
	return true
}

// restoreKnobe returns the file as it is, unless undoing some damage makes more of it match its seal.
func restoreKnobe(file *knobe.File) (best *knobe.File, undone restore.Candidate) {
	best = file
	if !couldProveMore(file.Verdict) {
		return best, undone
	}
	for candidate := range restore.Candidates(file.Bytes()) {
		restored := knobe.Verify(candidate.Data)
		if soundnessOf(restored.Verdict) > max(soundnessOf(best.Verdict), brokenSeal) {
			best = restored
			undone = candidate
		}
		if !couldProveMore(restored.Verdict) {
			break
		}
	}
	return best, undone
}

// restoreRecord returns the result as it is, unless undoing some damage makes the Record match its digest.
func restoreRecord(data []byte, result *nomue.Result) (*nomue.Result, restore.Candidate) {
	// UTF-16 doubles a file's size, and quoting can double it again.
	const largestResaved = 4 * nomue.MaxSize
	if matchesDigest(result) || len(data) > largestResaved {
		return result, restore.Candidate{}
	}
	for candidate := range restore.Candidates(data) {
		if restored := nomue.Verify(candidate.Data); matchesDigest(restored) {
			return restored, candidate
		}
	}
	return result, restore.Candidate{}
}

// reportDamage tells of the damage that was undone, if any. proven says what holds once it is.
//
// Call it after the findings about the restored content. It corrects their places to fit the file as it was given.
func (e *examination) reportDamage(undone restore.Candidate, proven, fix string) {
	if undone.Damage == nil {
		return
	}
	for i := range e.Findings {
		if finding := &e.Findings[i]; finding.Line > 0 {
			finding.Line += undone.LinesDropped
			finding.Column = 0
		}
	}
	if slices.Contains(undone.Damage, restore.CRLF) {
		fix += " " + gitAdvice(e.Path)
	}
	message := fmt.Sprintf(
		"the file was changed on its way: %s. With that undone, %s; the other checks ran on the restored content",
		strings.Join(undone.Damage, ", "), proven)
	e.addFindingAt(1, CodeTransportDamage, message, fix)
	e.Damage = undone.Damage
	e.Content.Bytes = undone.Data
	e.Headline += ", once restored"
}

// reportUnprovenDamage names the re-save that made a file unreadable, when undoing it was not enough.
// remainingFault says what is still wrong with the restored content, or "" if that is unreadable too.
func (e *examination) reportUnprovenDamage(data []byte, remainingFault func(restored []byte) string) {
	if undone, damaged := restore.Plainest(data); damaged {
		if fault := remainingFault(undone.Data); fault != "" {
			message := fmt.Sprintf("the file was re-saved on its way (%s), but that is not all: with that undone, %s",
				strings.Join(undone.Damage, ", "), fault)
			e.addFindingAt(1, CodeDamageUnproven, message,
				"Get the original from its author, as an attachment or a download.")
			return
		}
	}
	if startsWithFence(bytes.TrimLeft(data, padding)) {
		e.addFindingAt(1, CodeDamageUnproven,
			"the file starts with a code fence. assay removes one only if it is the first and last line, "+
				"and is untagged or tagged markdown, md or json",
			"Remove the fence and anything outside it.")
	}
}

func remainingKnobeFault(restored []byte) string {
	verdict := knobe.Verify(restored).Verdict
	switch {
	case verdict.State == knobe.Failed:
		return "its sealed terms do not match their hash"
	case verdict.BlockCount > 0:
		return string(verdict.Reason)
	}
	return ""
}

func remainingRecordFault(restored []byte) string {
	faults := nomue.Verify(restored).Faults
	if len(faults) > 0 && Code(faults[0].Kind) != CodeSyntaxError {
		return faults[0].Message
	}
	return ""
}

// gitAdvice says how to stop git from changing the line ends of a file with this name.
func gitAdvice(name string) string {
	const advice = `In git, prevent it with the line "*%s -text" in .gitattributes.`
	const knobeEnding = ".knobe.md"
	ending := path.Ext(name)
	switch {
	case strings.HasSuffix(name, knobeEnding):
		return fmt.Sprintf(advice, knobeEnding)
	case slices.Contains([]string{".md", ".markdown", ".json"}, strings.ToLower(ending)):
		return fmt.Sprintf(advice, ending)
	}
	return fmt.Sprintf(advice, knobeEnding) + ` A file with another ending needs its own line, such as "*.md -text".`
}
