package folder

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/knobe"
)

// SealInPlace seals each note of a [List] that has no seal yet. Its error is the context's.
func SealInPlace(ctx context.Context, items []scan.Item, options Options, emit func(Result)) error {
	r := &run{Options: options}
	return r.eachInPlace(ctx, items, emit, func(item scan.Item, request author.NoteRequest) Result {
		if result, isSealed := checkSealed(ctx, request); isSealed {
			return result
		}
		sealed, err := author.SealNote(request)
		result := resultOfSealing(item.Path, sealed, err)
		if err != nil {
			return result
		}
		return r.replace(item, request.Data, sealed.File, result)
	})
}

// Revise seals each note of a [List] again, in place, if it was edited or the overrides change it.
// Its error is the context's.
func Revise(ctx context.Context, items []scan.Item, options Options, emit func(Result)) error {
	r := &run{Options: options}
	return r.eachInPlace(ctx, items, emit, func(item scan.Item, request author.NoteRequest) Result {
		note, err := author.OpenSealed(ctx, request)
		if errors.Is(err, author.ErrNotSealed) && item.Kind == scan.Found {
			result := Result{Path: item.Path, Outcome: Skipped}
			result.warn(author.NotSealed, "it has no seal to revise")
			return result
		}
		if err != nil {
			return Result{Path: item.Path}.failed(err)
		}

		revision, err := note.Revise(r.Overrides)
		result := leftAlone(item.Path, note)
		result.Warnings = revision.Warnings
		if err != nil {
			return result.failed(err)
		}
		if revision.File == nil {
			return result
		}
		result.Outcome = Revised
		result.Earlier = result.Hash
		result.Hash = string(revision.File.Verdict.Computed)
		result.Changes = revision.Changes
		result.warnOfVocabulary(revision.File.Verdict)
		return r.replace(item, request.Data, revision.File, result)
	})
}

// eachInPlace does some work on each note that can be replaced, and skips all other files.
func (r *run) eachInPlace(
	ctx context.Context, items []scan.Item, emit func(Result), work func(scan.Item, author.NoteRequest) Result,
) error {
	return r.each(ctx, items, func(item scan.Item) Result {
		result := Result{Path: item.Path, Outcome: Skipped}
		switch {
		case !isNote(item):
			return result
		case isLink(item.Path) && item.Kind == scan.Named:
			return result.failed(ErrLink)
		case isLink(item.Path):
			result.warn(author.LinkNotFollowed, "it is a symbolic link, which sealing would replace with a file")
			return result
		}
		return r.withNote(ctx, item, func(request author.NoteRequest) Result {
			return work(item, withoutGuessing(request))
		})
	}, emit)
}

// checkSealed returns the result for a note that already has a seal, sound or not. No such note is sealed anew.
func checkSealed(ctx context.Context, request author.NoteRequest) (result Result, isSealed bool) {
	note, err := author.OpenSealed(ctx, request)
	if errors.Is(err, author.ErrNotSealed) {
		return Result{}, false
	}
	if err != nil {
		return Result{Path: request.Path}.failed(err), true
	}
	if edits := note.Edits(); len(edits) > 0 {
		return Result{Path: request.Path, Outcome: Edited, Changes: edits}, true
	}
	result = leftAlone(request.Path, note)
	if request.Overrides.LacksOptOut(note.Seal) {
		result.warn(author.OptOutMissing, "it was sealed already, without an opt-out")
	}
	return result, true
}

func resultOfSealing(path string, sealed author.Sealed, err error) Result {
	result := Result{Path: path, Outcome: Sealed, Warnings: sealed.Warnings, AwaitsReview: sealed.AwaitsReview}
	if err != nil {
		return result.failed(err)
	}
	result.Hash = string(sealed.File.Verdict.Computed)
	result.warnOfVocabulary(sealed.File.Verdict)
	return result
}

// warnOfVocabulary passes on the protocol's own warnings, since a folder's report shows no verdicts.
func (r *Result) warnOfVocabulary(verdict knobe.Verdict) {
	for i, issue := range verdict.IssueCodes {
		if issue == knobe.IssueCustomVocabulary {
			r.warn(author.OutsideVocabulary, verdict.Issues[i])
		}
	}
}
