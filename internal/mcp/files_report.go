package mcp

import (
	"slices"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan/scope"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// This file gathers the results of verify_file, and puts the ones that matter most first.

// A rank is a file's place in a report. Within a rank, files keep the order of the walk.
type rank int

const (
	rankFailed rank = iota
	rankUnchecked
	// rankAttachment is for a file that is unchecked only because assay does not know its format.
	// A folder can have hundreds, and they must not bury a KNOBE that could not be read.
	rankAttachment
	rankPassed
	rankCount
)

func rankOf(result *verify.Result) rank {
	switch {
	case result.Gate == verify.Pass:
		return rankPassed
	case result.Gate == verify.Fail:
		return rankFailed
	case scope.IsUnrecognized(result):
		return rankAttachment
	}
	return rankUnchecked
}

// A reportedFile is what a report remembers of one file.
type reportedFile struct {
	path string
	gate verify.Gate
	// codes lists those of its errors and warnings.
	codes string
	// result is nil if the file comes too late to be on the page that was asked for.
	result *verify.Result
}

// A fileReport is one run of verify_file.
type fileReport struct {
	// root is the file or folder that was asked about.
	root string
	// offset is where the page that was asked for starts.
	offset   int
	notAsked []string

	first  *verify.Result
	byRank [rankCount][]reportedFile
	// outOfScope holds the questions that the checks of any file leave open.
	outOfScope []string
	summary    verify.Summary
}

// add takes each result of a run. It is given nil for a file that was skipped.
func (r *fileReport) add(result *verify.Result) {
	if result == nil {
		return
	}
	// The protocol's own output is long, so a report has it only if it is about one file.
	if r.first == nil {
		r.first = result
	} else {
		r.first.Protocol = verify.Protocol{}
		result.Protocol = verify.Protocol{}
	}
	for _, check := range result.Checks {
		if check.OutOfScope && !slices.Contains(r.outOfScope, check.Summary) {
			r.outOfScope = append(r.outOfScope, check.Summary)
		}
	}
	file := reportedFile{path: result.Path, gate: result.Gate, codes: problemCodes(result.Findings)}
	rank := rankOf(result)
	if len(r.byRank[rank])-r.offset < maxPageFiles {
		shortenResult(result)
		file.result = result
	}
	r.byRank[rank] = append(r.byRank[rank], file)
}

// shortenResult cuts what a hostile file could make larger than a client accepts.
func shortenResult(result *verify.Result) {
	if verdict := result.Protocol.Verdict; verdict != nil {
		result.Protocol.Verdict = new(shortenVerdict(*verdict))
	}
	shortenPrintings(result)
	// The clone lets go of the room that the longer list took.
	result.Findings = slices.Clone(render.Abridge(result.Findings))
	for i, finding := range result.Findings {
		if finding.Pointer != nil && len(*finding.Pointer) > printable.ValueLimit {
			result.Findings[i].Pointer = nil // its line still places it
		}
	}
}
