package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// Options say what to check and what to demand.
type Options struct {
	Files safefile.FS
	Stdin io.Reader
	// Strict makes warnings fail the gate.
	Strict bool
	// Permits is an action that each KNOBE must allow. AcceptConditions passes the
	// conditions of it that only a person can judge.
	Permits          string
	AcceptConditions bool
	// ExpectHash comes from [ParseHash].
	ExpectHash string
	Trust      Trust

	// FileHashes fills in each file's SHA-256, which costs a pass over its bytes.
	FileHashes bool
	// Detail keeps what a full page about each file needs.
	Detail bool
}

// accountsForEveryFile reports whether a file of no known format leaves a folder
// unchecked: stripping and renaming a file must not get it past a policy.
func (o *Options) accountsForEveryFile() bool {
	return o.Strict || o.Permits != "" || o.Trust.signers != nil || o.Trust.registry != nil
}

// Run checks the items of a [scan.Walk] on all cores. It calls emit for each, in
// order, with nil for one that has no report.
func (o *Options) Run(ctx context.Context, items []scan.Item, emit func(*File)) (Summary, error) {
	type outcome struct {
		item scan.Item
		file *File
	}
	var summary Summary
	reported, skipped := 0, 0 // in the folder so far
	err := scan.Each(ctx, items, func(item scan.Item) outcome { return outcome{item, o.item(ctx, item)} }, func(next outcome) {
		file, kind := next.file, next.item.Kind
		if kind == scan.EndOfFolder && reported == 0 {
			file = newFile(next.item.Path, Unknown)
			file.find(nothingFound, 0, "the folder holds no Record, KNOBE or saved answer ("+printable.Count(skipped, "other file")+" skipped)", "Check the path, and any --exclude.")
			file.settle(o.Strict)
		}
		if file != nil {
			summary.count(file.Gate)
			reported++
		} else if kind != scan.EndOfFolder {
			summary.Skipped++
			skipped++
		}
		if kind == scan.EndOfFolder || kind == scan.Named {
			reported, skipped = 0, 0
		}
		emit(file)
	})
	return summary, err
}

// item returns nil for an item that is skipped.
func (o *Options) item(ctx context.Context, item scan.Item) (file *File) {
	defer func() {
		if cause := recover(); cause != nil {
			file = newFile(item.Path, Unknown)
			file.find(internalError, 0, fmt.Sprint("assay failed on this file: ", cause), "Report this to assay's maintainers, with the file.")
			file.settle(o.Strict)
		}
	}()
	if item.Kind == scan.Excluded || item.Kind == scan.EndOfFolder {
		return nil
	}
	data, err := []byte(nil), item.Err
	if item.Path == scan.Stdin && o.Stdin != nil {
		data, err = safefile.ReadAll(o.Stdin, knobe.MaxSize)
	} else if err == nil {
		var release func()
		data, release, err = scan.Read(ctx, o.Files, item.Path, knobe.MaxSize)
		defer release()
	}
	mayBeSkipped := item.Kind == scan.Found && !o.accountsForEveryFile()

	tooLarge, isTooLarge := errors.AsType[*safefile.TooLargeError](err)
	if isTooLarge {
		data = tooLarge.Head
	} else if err != nil {
		if mayBeSkipped && hasNoContent(err) && !LikelyReported(item.Path) {
			return nil
		}
		return unread(item.Path, err).settle(o.Strict)
	}
	switch format := detect(item.Path, data); {
	case format == Unknown && (mayBeSkipped || item.Kind == scan.Found && isSignature(item.Path, data)):
		return nil
	case isTooLarge:
		return oversized(item.Path, format, tooLarge).settle(o.Strict)
	case format == Unknown && item.Kind == scan.Found:
		file = unrecognized(item.Path, data)
		file.Findings[0].Fix = "If it is meant to be here unchecked, name it with --exclude. It could be a file whose seal was stripped."
		return file.settle(o.Strict)
	default:
		if file = o.content(ctx, item.Path, format, data); file.Restored != nil {
			file.Restored.Content = nil
		}
		return file
	}
}

// hasNoContent reports whether a read failed because there is no file there to hide anything in.
func hasNoContent(err error) bool {
	return errors.Is(err, safefile.ErrSpecial) || errors.Is(err, safefile.ErrFolder) ||
		errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP)
}

func unread(path string, err error) *File {
	reason, fix := err.Error(), "Check the path."
	if cause, ok := errors.AsType[*safefile.Error](err); ok {
		reason = cause.Reason()
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		fix = "Give this user the right to read it."
	case errors.Is(err, safefile.ErrFolder):
		reason, fix = "this is a link to a folder, which a walk does not follow", "Name it as a path of its own, or with --exclude."
	}
	file := newFile(path, Unknown)
	file.find(cannotRead, 0, reason, fix)
	return file
}

func oversized(path string, format Format, cause *safefile.TooLargeError) *File {
	file := newFile(path, format)
	switch format {
	case Nomue:
		result := nomue.TooLarge(cause.SizeWithoutBOM())
		file.Protocol = result.Refusal
		file.examineRecord(result)
	case Knobe:
		file.Protocol = knobe.ReadFailure(fmt.Errorf("the file %w", cause)).Verdict
		file.find(limitExceeded, 0, "the file "+cause.Error(), "Split the text into several KNOBEs.")
	case Answer:
		file.find(limitExceeded, 0, "the file "+cause.Error(), "Get an unchanged copy: no saved answer is this large.")
	default:
		file.find(unrecognizedFormat, 0, "the file "+cause.Error()+", and does not start like a nomue Record or a KNOBE", "Check the path, or name it with --exclude.")
	}
	return file
}
