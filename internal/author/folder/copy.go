package folder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

// ErrTargetDiffers means that the output folder has a file of the same name with other content.
var ErrTargetDiffers = errors.New("the output folder has another file of this name")

// A Copy says where the sealed copy of a folder, or of one note, goes.
type Copy struct {
	From, To string
	// Overwrite replaces the files in To that differ.
	Overwrite bool
}

// SealInto seals each note of a [List] of the one path place.From into another folder, under the same name.
// It copies all other files, and the notes that are sealed already. Its error is [ErrOverlap] or the context's.
func SealInto(ctx context.Context, items []scan.Item, place Copy, options Options, emit func(Result)) error {
	c := &copier{Copy: place, run: &run{Options: options}}
	if !IsFolder(c.From) {
		c.From = filepath.Dir(c.From)
	}
	c.realFrom = realPath(c.From)
	realTo := realPath(c.To)
	_, holdsSource := pathWithin(realTo, c.realFrom)
	if realTo == c.realFrom || (holdsSource && IsFolder(place.From)) {
		return ErrOverlap
	}
	if within, isInside := pathWithin(c.realFrom, realTo); isInside {
		c.ownOutput = within
	}
	return c.each(ctx, items, func(item scan.Item) Result { return c.copyItem(ctx, item) }, emit)
}

type copier struct {
	Copy
	*run
	// realFrom is From without links.
	realFrom string
	// ownOutput is the place of To within From, if it lies there. What it holds is not copied again.
	ownOutput string
}

func (c *copier) copyItem(ctx context.Context, item scan.Item) Result {
	result := Result{Path: item.Path, Outcome: Skipped}
	within, _ := pathWithin(c.From, item.Path)
	if _, isOutput := pathWithin(c.ownOutput, within); isOutput && c.ownOutput != "" {
		return result
	}
	// A link could bring any file on the machine into what is about to be published.
	if item.Kind == scan.Found && isLink(item.Path) && !leadsToFileIn(c.realFrom, item.Path) {
		if isNote(item) {
			return result.failed(ErrLinkOutside)
		}
		result.warn(author.LinkNotFollowed, "it is a symbolic link, and not to a file inside the folder")
		return result
	}

	target := filepath.Join(c.To, within)
	if !isNote(item) {
		return c.copyAttachment(item.Path, target)
	}
	return c.withNote(ctx, item, func(request author.NoteRequest) Result {
		return c.copyNote(ctx, item, request, target)
	})
}

func (c *copier) copyAttachment(path, target string) Result {
	result := Result{Path: path, Outcome: Copied}
	file, size, err := safefile.FS{}.Open(path)
	if err != nil {
		return result.failed(err)
	}
	defer file.Close()
	return c.deliver(result, io.NewSectionReader(file, 0, size), target)
}

func (c *copier) copyNote(ctx context.Context, item scan.Item, request author.NoteRequest, target string) Result {
	if result, isSealed := checkSealed(ctx, request); isSealed {
		if result.Outcome == Unchanged {
			result.Outcome = Copied
		} else if result.Outcome != Resaved {
			return result
		}
		return c.deliver(result, sectionOf(request.Data), target)
	}

	var guess string
	request.Decoding.OnGuess = func(g charset.Guess) { guess = g.String() }
	request.Overrides = withDateOfCopy(request, target)
	sealed, err := author.SealNote(request)
	result := resultOfSealing(item.Path, sealed, err)
	if guess != "" {
		result.warn(author.GuessedEncoding, guess)
	}
	if err != nil {
		return result
	}
	if item.HasSignature {
		result.warn(author.StaleSignature, "the signature beside it is of the unsealed note")
	}
	return c.deliver(result, sectionOf(sealed.File.Bytes()), target)
}

// withDateOfCopy makes the date of an earlier sealed copy the default. Otherwise
// an undated note would seem to differ from its copy on any later day.
func withDateOfCopy(request author.NoteRequest, target string) author.Overrides {
	overrides := request.Overrides
	if !request.IsOneOfMany || overrides.CreatedDate != "" || overrides.Extra["created_date"] != nil {
		return overrides
	}
	data, err := safefile.Read(target, int64(2*len(request.Data)+1<<20)) // a larger file is no copy of this note
	if err != nil {
		return overrides
	}
	earlier := knobe.Verify(data)
	if day, found := earlier.Field("created_date"); found && earlier.Flaw() == "" {
		overrides.Extra = map[string]json.RawMessage{"created_date": strictjson.AppendQuote(nil, []byte(day))}
		maps.Copy(overrides.Extra, request.Overrides.Extra)
	}
	return overrides
}

// deliver writes a file's new content to its target, unless that has the same content already.
func (c *copier) deliver(result Result, content *io.SectionReader, target string) Result {
	result.Target = target
	isSame, err := hasContent(target, content)
	switch {
	case isSame:
		if result.Outcome != Resaved {
			result.Outcome = Unchanged
		}
		return result
	case err == nil && !c.Overwrite:
		return result.failed(ErrTargetDiffers)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return result.failed(err)
	case c.DryRun:
		return result
	}

	if err := c.write(result.Path, content, target); err != nil {
		return result.failed(err)
	}
	return result
}

// write gives the target the permissions of its source, so that the copy of a private file stays private.
func (c *copier) write(source string, content *io.SectionReader, target string) error {
	info, err := safefile.FS{}.Stat(source)
	if err != nil {
		return err
	}
	writeAll := func(file io.Writer) error {
		_, err := io.CopyN(file, content, content.Size()) // fails if the source has shrunk meanwhile
		return err
	}
	return c.writes.Stream(target, writeAll, safefile.WriteOptions{Overwrite: c.Overwrite, Mode: info.Mode().Perm()})
}

// hasContent reports whether the file at path holds exactly some content. It holds neither in memory.
func hasContent(path string, content *io.SectionReader) (bool, error) {
	file, size, err := safefile.FS{}.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if size != content.Size() {
		return false, nil
	}
	existing := sha256.New()
	wanted := sha256.New()
	_, existingErr := io.Copy(existing, file)
	_, wantedErr := io.Copy(wanted, io.NewSectionReader(content, 0, size))
	if err := errors.Join(existingErr, wantedErr); err != nil {
		return false, err
	}
	return bytes.Equal(existing.Sum(nil), wanted.Sum(nil)), nil
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
