package verify

import (
	"strings"

	"github.com/assay/assay/knobe"
)

// checkConformance reports the issues that the KNOBE protocol has with a file's shape.
func (e *examination) checkConformance(file sealedFile) {
	verdict := file.Verdict
	switch {
	case verdict.State == knobe.Unreadable:
		e.addCheck(CheckConformance, NotChecked, "there is no readable seal")
		return
	case verdict.Conformance == knobe.Invalid:
		e.addCheck(CheckConformance, Failed, "the file does not have the required shape")
	default:
		e.addCheck(CheckConformance, Passed, "the file has the required shape")
	}

	// The verdict lists like issues next to each other, so take them a run at a time.
	for start := 0; start < len(verdict.IssueCodes); {
		issue := verdict.IssueCodes[start]
		end := start + 1
		for end < len(verdict.IssueCodes) && verdict.IssueCodes[end] == issue {
			end++
		}
		e.reportIssues(file, issue, verdict.Issues[start:end])
		start = end
	}
}

// reportIssues takes the messages of one kind of issue.
func (e *examination) reportIssues(file sealedFile, issue string, messages []string) {
	code := CodeNonconforming
	line := file.sealLine()
	fix := "Ask its author to correct this and seal it again."
	switch {
	case issue == knobe.IssueMultipleBlocks:
		return // checkBody has reported it
	case strings.HasPrefix(issue, "frontmatter_"):
		line = 1
		fix = `Start the file with a --- line, a line spec_version: "1.0" and another --- line.`
	case issue == knobe.IssueSpecVersionMismatch:
		code = CodeConformanceWarning
		line = 1
		fix = `Write spec_version: "1.0" in the frontmatter.`
	case issue == knobe.IssueCustomVocabulary:
		code = CodeConformanceWarning
	}

	if len(messages) > maxListedAlike {
		e.addFindingAt(line, code, messages[0], fix).standFor(len(messages))
		return
	}
	for _, message := range messages {
		e.addFindingAt(line, code, message, fix)
	}
}
