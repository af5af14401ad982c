package scan

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/scan/scope"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/verify"
)

// A Verifier checks the items of a [Walk] against one policy.
type Verifier struct {
	Files safefile.FS
	// Stdin is read for the path "-".
	Stdin  io.Reader
	Policy verify.Policy
	// Inspect, if set, sees each result while it still has its [verify.Content].
	// The content is dropped afterwards, to bound memory. Several goroutines call it at once.
	Inspect func(*verify.Result)
	// OnProgress, if set, hears how far each long file has been read. Several goroutines call it at once.
	OnProgress func(Progress)
}

// Run checks the items on all cores. It calls emit once for each, in order, and passes nil
// for an item that has no result. Its error is the context's.
func (v *Verifier) Run(ctx context.Context, items []Item, emit func(*verify.Result)) (verify.Summary, error) {
	type outcome struct {
		item   Item
		result *verify.Result
	}
	var counts tally
	if v.Policy.Paper != nil {
		v = v.sharingPaper(ctx, items)
		counts.total.Paper = v.Policy.Paper.Summary()
		counts.wantsOnlyRecords = true
	}
	err := Each(ctx, items,
		func(item Item) outcome { return outcome{item, v.check(ctx, item)} },
		func(next outcome) { emit(counts.add(next.item, next.result)) })
	return counts.total, err
}

// check returns nil for an item that is skipped.
func (v *Verifier) check(ctx context.Context, item Item) *verify.Result {
	switch {
	case item.Kind == Excluded || item.Kind == EndOfFolder:
		return nil
	case item.Kind == Leftover && !scope.AccountsForEveryFile(v.Policy):
		return nil
	case item.Kind == Leftover:
		return v.unread(item, errLeftover) // anyone can give a file such a name
	case item.Err != nil:
		return v.unread(item, item.Err)
	case item.Path == Stdin && v.Stdin != nil:
		content := NewContent(ctx, item.Path, v.Stdin, 0, v.OnProgress)
		return v.finish(item, verify.Reader(ctx, item.Path, content, v.Policy))
	}

	file, size, release, err := open(ctx, v.Files, item.Path, verify.MaxSize)
	defer release()
	if err != nil {
		return v.unread(item, err)
	}
	if size > largestReadWhole {
		content := NewContent(ctx, item.Path, file, size, v.OnProgress)
		return v.finish(item, verify.Reader(ctx, item.Path, content, v.Policy))
	}
	data, err := safefile.ReadSized(file, size, verify.MaxSize)
	if err != nil {
		return v.unread(item, safefile.Describe(item.Path, err))
	}
	if v.skipsUnexamined(item, data) {
		return nil
	}
	return v.finish(item, verify.Bytes(ctx, item.Path, data, v.Policy))
}

// largestReadWhole divides small files, which are quickest read at once, from those that may be streamed.
const largestReadWhole = 4 << 20

// skipsUnexamined spares the checks for a file that could only be skipped.
func (v *Verifier) skipsUnexamined(item Item, data []byte) bool {
	if item.Kind == Named {
		// A shell pattern such as report.pdf* names a signature along with its file.
		return item.SignsAnother && v.Policy.Signatures != nil && IsSignature(item.Path, data)
	}
	hasCheckForOtherKinds := scope.AccountsForEveryFile(v.Policy) || v.Policy.ExpectHash != ""
	if hasCheckForOtherKinds && !IsSignature(item.Path, data) {
		return false
	}
	return verify.Detect(item.Path, data) == verify.Unknown
}

// finish adds what only a walk knows to a result, or returns nil if the file is skipped.
func (v *Verifier) finish(item Item, result *verify.Result) *verify.Result {
	if item.Kind == Found && scope.IsSkippedInFolder(result, v.Policy) {
		return nil
	}
	if item.Kind == Found && scope.IsUnrecognized(result) {
		result.SHA256 = ""
		result.Findings[0].Fix = "If it is meant to be here unchecked, name it with --exclude. " +
			"It could be a file whose seal was stripped."
	}
	if item.Kind == Named && item.HasSignature && v.Policy.Signatures == nil {
		mentionSignature(result)
	}
	if v.Inspect != nil {
		v.Inspect(result)
	}
	result.Content = verify.Content{}
	return result
}

// LikelyReported guesses from its name alone whether a file is one that assay checks.
func LikelyReported(path string) bool {
	return hasKnobeName(path) || strings.EqualFold(filepath.Ext(path), ".json")
}

func hasKnobeName(path string) bool { return verify.Detect(path, nil) == verify.Knobe }

// hasNoContent reports whether a read failed because there is no file there, in which nothing can hide.
func hasNoContent(err error) bool {
	return errors.Is(err, safefile.ErrSpecial) || errors.Is(err, safefile.ErrFolder) ||
		errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP)
}

// unread returns the result for an item that could not be read, or nil if it is skipped.
func (v *Verifier) unread(item Item, err error) *verify.Result {
	if item.Kind == Found && !scope.AccountsForEveryFile(v.Policy) && hasNoContent(err) && !LikelyReported(item.Path) {
		return nil
	}
	reason := err.Error()
	if cause, ok := errors.AsType[*safefile.Error](err); ok {
		reason = cause.Reason()
	}
	fix := "Check the path."
	switch {
	case npcwire.IsLink(item.Path):
		fix = "This is a registry's link. Check it with: assay ask link"
	case errors.Is(err, fs.ErrPermission):
		fix = "Give this user the right to read it."
	case errors.Is(err, errLeftover):
		fix = "Delete it. The file that was being written is whole, as it was before or after."
	case errors.Is(err, safefile.ErrFolder):
		reason = "this is a link to a folder, which a walk does not follow"
		fix = "Name it as a path of its own, or with --exclude."
	}
	return unchecked(item.Path, verify.CodeCannotRead, reason, fix)
}

// unchecked returns the result for a path that has no content to check.
func unchecked(path string, code verify.Code, message, fix string) *verify.Result {
	return &verify.Result{
		Path:     path,
		Format:   verify.Unknown,
		Gate:     verify.Unchecked,
		Headline: code.Title(),
		Checks:   []verify.Check{},
		Findings: []verify.Finding{{Code: code, Severity: code.Severity(), Message: message, Fix: fix}},
	}
}
