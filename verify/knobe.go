package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

var knobeKind = kind{
	format: Knobe,
	title:  "KNOBE",
	detect: detectKnobe,
	check: func(ctx context.Context, e *examination) {
		e.examineKnobe(knobe.Verify(e.data))
		e.checkOrigin(ctx)
	},
	overLimit: func(e *examination, _ []byte, _ int64) {
		e.Protocol.Verdict = &knobe.ReadFailure(errors.New(overTheLimit())).Verdict
		e.addFinding(CodeLimitExceeded, overTheLimit(), "Split the text into several KNOBEs.")
	},
}

const getTheOriginal = "Get the original from its author. "

// A sealedFile is a KNOBE together with the places of its parts.
type sealedFile struct {
	*knobe.File
	layout envelope.Layout
}

// lineAt counts lines from the start each time, so call it only for a finding.
func (f sealedFile) lineAt(offset int) int { return envelope.Line(f.Bytes(), offset) }
func (f sealedFile) sealLine() int         { return f.lineAt(f.layout.Block.Start) }

func (e *examination) examineKnobe(asGiven *knobe.File) {
	// A copy of the verdict lets the file's bytes be freed while the result is kept.
	e.Protocol.Verdict = new(asGiven.Verdict)

	file, undone := restoreKnobe(asGiven)
	e.Content.Knobe = file
	e.computedHash = string(file.Verdict.Computed)
	e.reportKnobe(sealedFile{file, envelope.Scan(file.Bytes())})

	if file.Verdict.State == knobe.Unreadable {
		e.reportUnprovenDamage(file.Bytes(), remainingKnobeFault)
	}
	if file.Verdict.BodyVerified == knobe.BodyMatches {
		e.SealedHash = e.computedHash
		e.reportDamage(undone, "the text and the terms match the seal", "Restore it with: assay knobe repair FILE.")
	} else {
		e.reportDamage(undone, "the terms match the seal, though the text is not proven",
			"Get it again as an attachment or a download.")
	}
	if e.policy.Permits != "" {
		e.checkPermits(file)
	}
}

// reportKnobe turns the protocol's verdict into checks and findings, and covers its blind spots.
func (e *examination) reportKnobe(file sealedFile) {
	e.checkSeal(file)
	e.checkBody(file)
	e.checkConformance(file)
	e.leaveOut(CheckFrontmatter,
		"a KNOBE's frontmatter, which is not sealed; it is only compared with the sealed terms")
	e.leaveOut(CheckTruth, "whether a KNOBE's text is true, or its terms were the author's to give")
	if file.Verdict.State != knobe.Unreadable {
		e.reportTextAfterSeal(file)
	}
	if file.Verdict.PayloadMatches() && file.layout.Closed {
		e.compareFrontmatter(file.layout.Frontmatter.In(file.Bytes()), file.File)
	}
}

func (e *examination) checkSeal(file sealedFile) {
	verdict := file.Verdict
	switch verdict.State {
	case knobe.Unreadable:
		e.addCheck(CheckSeal, Failed, "there is no readable seal")
		line := file.sealLine()
		if badByte := strictjson.InvalidUTF8(file.Bytes()); badByte >= 0 {
			line = file.lineAt(badByte)
		}
		e.addFindingAt(line, CodeUnreadable, string(verdict.Reason),
			"Get a complete copy from its author, as an attachment or a download rather than pasted text.")
	case knobe.Failed:
		e.addCheck(CheckSeal, Failed, "the sealed terms do not match their hash")
		message := fmt.Sprintf("the payload gives the hash %s, but carries %s",
			verdict.Computed, printable.Cut(string(verdict.Stored), 80))
		e.addFindingAt(file.sealLine(), CodeSealBroken, message,
			getTheOriginal+"Until then, rely on none of its terms.")
	default:
		e.addCheck(CheckSeal, Passed, "the sealed terms match their hash")
	}
}

func (e *examination) checkBody(file sealedFile) {
	verdict := file.Verdict
	switch {
	case !verdict.PayloadMatches():
		e.addCheck(CheckBody, NotChecked, "there is no sound seal to hold the text to")
	case verdict.MultipleBlocks:
		e.addCheck(CheckBody, NotChecked, "there are several seals")
	case verdict.BodyVerified == knobe.BodyMatches:
		e.addCheck(CheckBody, Passed, "the text matches its seal")
		e.Headline = "text and terms intact"
	case verdict.BodyVerified == knobe.BodyModified:
		e.addCheck(CheckBody, Failed, "the text does not match its seal")
		body, _ := file.layout.Body(file.Bytes())
		message := fmt.Sprintf(
			"the text from here to line %d is not the text that was sealed; a hash cannot show which part changed",
			file.lineAt(body.End))
		e.addFindingAt(file.lineAt(body.Start), CodeBodyModified, message,
			getTheOriginal+"If the edit is yours, seal it as a derivative: assay knobe transform")
	default:
		e.addCheck(CheckBody, NotChecked, "the text is not sealed")
		e.Headline = "terms intact; text not sealed"
		e.addFindingAt(file.sealLine(), CodeBodyNotSealed,
			"the payload has no body_hash, so anyone could have changed the text",
			"Ask its author to seal the text too.")
	}

	if verdict.MultipleBlocks {
		message := fmt.Sprintf("there are %d seals; only this last one was read, and the text was not checked",
			verdict.BlockCount)
		e.addFindingAt(file.sealLine(), CodeMultipleBlocks, message,
			getTheOriginal+"To quote a seal in a body, indent it.")
	}
}

func (e *examination) reportTextAfterSeal(file sealedFile) {
	trailer := file.layout.Trailer(file.Bytes())
	if trailer.End <= trailer.Start {
		return
	}
	firstLine, _, _ := bytes.Cut(firstBytes(trailer.In(file.Bytes()), 400), []byte("\n"))
	e.addFindingAt(file.lineAt(trailer.Start), CodeTextAfterSeal,
		fmt.Sprintf("text that nothing seals follows the block: %.60q", firstLine),
		"Do not take it for the author's. Remove it, or seal it as part of a derivative.")
}
