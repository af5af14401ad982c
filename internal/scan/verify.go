package scan

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/sshsig"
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
}

// Run checks the items on all cores. It calls emit once for each, in order, and passes nil
// for an item that has no result. Its error is the context's.
func (v *Verifier) Run(ctx context.Context, items []Item, emit func(*verify.Result)) (verify.Summary, error) {
	type outcome struct {
		item   Item
		result *verify.Result
	}
	var counts tally
	err := Each(ctx, items,
		func(item Item) outcome { return outcome{item, v.check(ctx, item)} },
		func(next outcome) { emit(counts.add(next.item, next.result)) })
	return counts.total, err
}

// A tally counts a run, and notices a folder in which nothing was checked.
type tally struct {
	total verify.Summary
	// beforeFolder is what the total was when the current folder began.
	beforeFolder verify.Summary
}

// add counts an item and returns its result, which for the end of an empty folder is a new one.
func (t *tally) add(item Item, result *verify.Result) *verify.Result {
	if item.Kind == EndOfFolder && t.total.Reported() == t.beforeFolder.Reported() {
		skipped := printable.Count(t.total.Skipped-t.beforeFolder.Skipped, "other file")
		result = unchecked(item.Path, verify.CodeNothingFound,
			"the folder holds no Record, KNOBE or saved answer ("+skipped+" skipped)",
			"Check the path, and any --exclude.")
	}
	if result != nil {
		t.total.Add(result)
	} else if item.Kind != EndOfFolder {
		t.total.Skipped++
	}
	if item.Kind == EndOfFolder || item.Kind == Named {
		t.beforeFolder = t.total
	}
	return result
}

// accountsForEveryFile reports whether a file of no known format leaves its folder unchecked.
// Stripping a file's seal and renaming it must not get it past a policy.
func (v *Verifier) accountsForEveryFile() bool {
	p := v.Policy
	return p.Strict || p.Permits != "" || p.Signatures != nil || p.Registry != nil
}

// check returns nil for an item that is skipped.
func (v *Verifier) check(ctx context.Context, item Item) *verify.Result {
	if item.Kind == Excluded || item.Kind == EndOfFolder {
		return nil
	}
	data, release, err := v.read(ctx, item)
	defer release()

	tooLarge, isTooLarge := errors.AsType[*safefile.TooLargeError](err)
	var result *verify.Result
	switch {
	case isTooLarge && v.skips(item, tooLarge.Head), err == nil && v.skips(item, data):
		return nil
	case isTooLarge:
		return verify.Oversized(item.Path, tooLarge.Head, tooLarge.Size, v.Policy)
	case err != nil:
		return v.unread(item, err)
	default:
		result = verify.Bytes(ctx, item.Path, data, v.Policy)
	}

	if item.Kind == Found && len(result.Findings) > 0 && result.Findings[0].Code == verify.CodeUnrecognizedFormat {
		result.SHA256 = ""
		result.Findings[0].Fix = "If it is meant to be here unchecked, name it with --exclude. " +
			"It could be a file whose seal was stripped."
	}
	if v.Inspect != nil {
		v.Inspect(result)
	}
	result.Content = verify.Content{}
	return result
}

// read returns a release function even with an error, as [Read] does.
func (v *Verifier) read(ctx context.Context, item Item) (data []byte, release func(), err error) {
	switch {
	case item.Err != nil:
		return nil, func() {}, item.Err
	case item.Path == Stdin && v.Stdin != nil:
		data, err = safefile.ReadAll(v.Stdin, verify.MaxSize)
		return data, func() {}, err
	}
	return Read(ctx, v.Files, item.Path, verify.MaxSize)
}

// skips reports whether a file that was found in a folder gets no result. A file that was named always gets one.
func (v *Verifier) skips(item Item, data []byte) bool {
	if item.Kind != Found {
		return false
	}
	if v.accountsForEveryFile() && !isSignature(item.Path, data) {
		return false
	}
	return verify.Detect(item.Path, data) == verify.Unknown
}

func isSignature(path string, data []byte) bool {
	return strings.HasSuffix(path, sshsig.Suffix) && sshsig.IsSignature(data)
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
	if item.Kind == Found && !v.accountsForEveryFile() && hasNoContent(err) && !LikelyReported(item.Path) {
		return nil
	}
	reason := err.Error()
	if cause, ok := errors.AsType[*safefile.Error](err); ok {
		reason = cause.Reason()
	}
	fix := "Check the path."
	switch {
	case errors.Is(err, fs.ErrPermission):
		fix = "Give this user the right to read it."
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
