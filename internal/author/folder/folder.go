// Package folder seals and revises many notes at once, on all cores.
//
// Each file is written atomically and on its own. So one bad note stops no other,
// and a run that is interrupted leaves every note whole, and can simply be run again.
package folder

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

// Options say how to seal or revise.
type Options struct {
	// Overrides are only defaults when the notes of a folder are sealed for the first time.
	Overrides author.Overrides
	// Encoding is that of the notes which are not UTF-8.
	Encoding charset.Encoding
	// DryRun does all the work but the writing.
	DryRun bool
}

// An Outcome says what became of a file, or in a dry run what would.
type Outcome string

// The outcomes.
const (
	Sealed  Outcome = "sealed"
	Revised Outcome = "revised"
	// Unchanged is a note that was sealed already, or a file whose copy is already in place.
	Unchanged Outcome = "unchanged"
	// Resaved is a sealed note that differs only by harmless damage, such as CRLF line ends. It is left as it is.
	Resaved Outcome = "resaved"
	Copied  Outcome = "copied"
	// Edited is a sealed note that has changed since. It is neither sealed again nor copied.
	Edited Outcome = "edited"
	// Skipped is a file that is hidden, excluded, or not of a kind that the run is about.
	Skipped Outcome = "skipped"
	Failed  Outcome = "failed"
)

// A Result is the outcome for one file.
type Result struct {
	Path    string
	Outcome Outcome
	// Target is where the file goes, if that is not its own path.
	Target string
	// Hash is the payload hash of a note that ends up sealed. Earlier is that of the version which a revision replaces.
	Hash, Earlier string
	// Changes says in words what was revised, edited or re-saved.
	Changes  []string
	Warnings []author.Warning
	// AwaitsReview is that of [author.Sealed].
	AwaitsReview bool
	// Err is why the outcome is [Failed].
	Err error
}

// failed returns the result with an error in place of its outcome. The warnings stay, since they may explain it.
func (r Result) failed(err error) Result {
	return Result{Path: r.Path, Outcome: Failed, Warnings: r.Warnings, Err: err}
}

func (r *Result) warn(kind author.WarningKind, message string) {
	r.Warnings = append(r.Warnings, author.Warning{Kind: kind, Message: message})
}

// List returns the files under some paths, each once. Inside a folder, what is hidden counts as excluded.
func List(ctx context.Context, paths, exclude []string) (items []scan.Item) {
	isListed := map[string]bool{}
	for _, path := range paths {
		patterns := exclude
		if IsFolder(path) {
			patterns = append([]string{".*"}, exclude...)
		}
		for _, item := range scan.Walk(ctx, safefile.FS{}, []string{path}, patterns) {
			if clean := filepath.Clean(item.Path); item.Kind != scan.EndOfFolder && !isListed[clean] {
				isListed[clean] = true
				items = append(items, item)
			}
		}
	}
	return items
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := safefile.FS{}.Stat(path)
	return err == nil && info.IsDir()
}

// isNote is true of a Markdown file, and of any file that was asked for by name.
func isNote(item scan.Item) bool {
	return item.Kind == scan.Named || markdown.HasMarkdownName(item.Path)
}

// A run is what sealing and revising share.
type run struct {
	Options
	writes safefile.Batch
}

// each does the work on every item that is not excluded, and emits the results in order.
func (r *run) each(ctx context.Context, items []scan.Item, work func(scan.Item) Result, emit func(Result)) error {
	defer r.writes.Finish()
	return scan.Each(ctx, items, func(item scan.Item) (result Result) {
		result = Result{Path: item.Path, Outcome: Skipped}
		defer func() {
			// A bug that one note meets must not end a run over thousands.
			if cause := recover(); cause != nil {
				result = result.failed(fmt.Errorf("assay failed on this file: %v", cause))
			}
		}()
		switch {
		case item.Kind == scan.Excluded:
			return result
		case item.Err != nil:
			return result.failed(item.Err)
		}
		return work(item)
	}, emit)
}

// withNote reads a note, and holds its share of memory while use works on it.
func (r *run) withNote(ctx context.Context, item scan.Item, use func(author.NoteRequest) Result) Result {
	data, release, err := scan.Read(ctx, safefile.FS{}, item.Path, knobe.MaxSize)
	defer release()
	if err != nil {
		return Result{Path: item.Path}.failed(err)
	}
	request := author.NoteRequest{
		Path: item.Path, Data: data, Overrides: r.Overrides, IsOneOfMany: item.Kind == scan.Found,
	}
	// A folder mixes encodings, and its sealed notes are always UTF-8. Reading those as another would garble them.
	if item.Kind == scan.Named || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		request.Decoding.Encoding = r.Encoding
	}
	return use(request)
}

// withoutGuessing is for a note that is to be replaced. A wrong guess at its encoding would leave only garbled text.
func withoutGuessing(request author.NoteRequest) author.NoteRequest {
	if request.Decoding.Encoding.String() == "" {
		request.Decoding.Encoding = charset.UTF8()
	}
	return request
}

// replace puts a newly sealed file in the place of its note, unless the note has been saved again meanwhile.
func (r *run) replace(item scan.Item, old []byte, sealed *knobe.File, result Result) Result {
	if item.HasSignature {
		result.warn(author.StaleSignature, "the signature beside it is of the earlier content")
	}
	if r.DryRun {
		return result
	}
	if err := r.writes.Replace(item.Path, old, sealed.Bytes()); err != nil {
		return result.failed(err)
	}
	return result
}

// leftAlone returns the result for a sealed note that has no edits.
func leftAlone(path string, note *author.SealedNote) Result {
	result := Result{Path: path, Outcome: Unchanged, Hash: string(note.Seal.Verdict.Computed), Changes: note.Resaves}
	if len(note.Resaves) > 0 {
		result.Outcome = Resaved
	}
	return result
}
