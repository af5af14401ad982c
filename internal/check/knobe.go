package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

const getTheOriginal = "Get the original from its author. "

func (f *File) examineKnobe(verified *knobe.File) {
	data, verdict := verified.Bytes(), verified.Verdict
	layout := envelope.Scan(data)
	sealLine := func() int { return envelope.Line(data, layout.Block.Start) }

	switch verdict.State {
	case knobe.Unreadable:
		f.check("seal", Failed, "there is no readable seal")
		line := sealLine()
		if at := strictjson.InvalidUTF8(data); at >= 0 {
			line = envelope.Line(data, at)
		}
		f.find(unreadable, line, string(verdict.Reason), "Get a complete copy from its author, as an attachment or a download rather than pasted text.")
	case knobe.Failed:
		f.check("seal", Failed, "the sealed terms do not match their hash")
		f.find(sealBroken, sealLine(), fmt.Sprintf("the payload gives the hash %s, but carries %s", verdict.Computed, printable.Cut(string(verdict.Stored), 80)),
			getTheOriginal+"Until then, rely on none of its terms.")
	default:
		f.check("seal", Passed, "the sealed terms match their hash")
	}

	switch {
	case !verdict.PayloadMatches():
		f.check("body", NotChecked, "there is no sound seal to hold the text to")
	case verdict.MultipleBlocks:
		f.check("body", NotChecked, "there are several seals")
	case verdict.BodyVerified == knobe.BodyMatches:
		f.check("body", Passed, "the text matches its seal")
		f.Headline = "text and terms intact"
	case verdict.BodyVerified == knobe.BodyModified:
		f.check("body", Failed, "the text does not match its seal")
		body, _ := layout.Body(data)
		f.find(bodyModified, envelope.Line(data, body.Start),
			fmt.Sprintf("the text from here to line %d is not the text that was sealed; a hash cannot show which part changed", envelope.Line(data, body.End)),
			getTheOriginal+"If the edit is yours, seal it as a derivative: assay knobe transform")
	default:
		f.check("body", NotChecked, "the text is not sealed")
		f.Headline = "terms intact; text not sealed"
		f.find(bodyNotSealed, sealLine(), "the payload has no body_hash, so anyone could have changed the text", "Ask its author to seal the text too.")
	}
	if verdict.MultipleBlocks {
		f.find(multipleBlocks, sealLine(), fmt.Sprintf("there are %d seals; only this last one was read, and the text was not checked", verdict.BlockCount),
			getTheOriginal+"To quote a seal in a body, indent it.")
	}
	f.examineConformance(verdict, sealLine)

	f.leaveOut("frontmatter", "a KNOBE's frontmatter, which is not sealed; it is only compared with the sealed terms")
	f.leaveOut("truth", "whether a KNOBE's text is true, or its terms were the author's to give")
	if trailer := layout.Trailer(data); trailer.End > trailer.Start && verdict.State != knobe.Unreadable {
		excerpt, _, _ := bytes.Cut(trailer.In(data)[:min(trailer.End-trailer.Start, 400)], []byte("\n"))
		f.find(textAfterSeal, envelope.Line(data, trailer.Start), fmt.Sprintf("text that nothing seals follows the block: %.60q", excerpt),
			"Do not take it for the author's. Remove it, or seal it as part of a derivative.")
	}
	if verdict.PayloadMatches() && layout.Closed {
		f.examineFrontmatter(layout.Frontmatter.In(data), verified)
	}
}

func (f *File) examineConformance(verdict knobe.Verdict, sealLine func() int) {
	switch {
	case verdict.State == knobe.Unreadable:
		f.check("conformance", NotChecked, "there is no readable seal")
		return
	case verdict.Conformance == knobe.Invalid:
		f.check("conformance", Failed, "the file does not have the required shape")
	default:
		f.check("conformance", Passed, "the file has the required shape")
	}
	// Like issues are adjacent.
	var alike int
	for at := 0; at < len(verdict.IssueCodes); at += alike {
		issue := verdict.IssueCodes[at]
		if alike = slices.IndexFunc(verdict.IssueCodes[at:], func(next string) bool { return next != issue }); alike < 0 {
			alike = len(verdict.IssueCodes) - at
		}
		code, line, fix := nonconforming, sealLine(), "Ask its author to correct this and seal it again."
		switch {
		case issue == "multiple_blocks":
			continue
		case strings.HasPrefix(issue, "frontmatter_"):
			line, fix = 1, `Start the file with a --- line, a line spec_version: "1.0" and another --- line.`
		case issue == "spec_version_mismatch":
			code, line, fix = conformanceWarning, 1, `Write spec_version: "1.0" in the frontmatter.`
		case issue == "custom_vocabulary":
			code = conformanceWarning
		}
		if alike > maxListedAlike {
			f.find(code, line, verdict.Issues[at], fix).standFor(alike)
			continue
		}
		for _, message := range verdict.Issues[at : at+alike] {
			f.find(code, line, message, fix)
		}
	}
}
