package scan

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/manuscript"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// ReadPaper reads the manuscript at a path, which may be [Stdin], and makes it part of the policy.
func (v *Verifier) ReadPaper(path string, decoding charset.Options) error {
	content, err := v.readManuscript(path)
	if err != nil {
		return err
	}
	paper, err := decodePaper(path, content, decoding)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	v.Policy.Paper = paper
	return nil
}

func (v *Verifier) readManuscript(path string) ([]byte, error) {
	if path == Stdin && v.Stdin != nil {
		content, err := safefile.ReadAll(v.Stdin, manuscript.MaxSize)
		return content, safefile.Describe(path, err)
	}
	return v.Files.Read(path, manuscript.MaxSize)
}

// decodePaper is [verify.ReadPaper] for a manuscript whose text may be in any encoding.
func decodePaper(name string, content []byte, decoding charset.Options) (*verify.Paper, error) {
	if manuscript.IsText(content) && len(content) <= manuscript.MaxText {
		text, err := charset.Decode(content, decoding)
		if err != nil {
			return nil, err
		}
		content = text
	}
	return verify.ReadPaper(name, content)
}

// sharingPaper returns a verifier whose paper knows every Record among the items.
// That takes a first pass over them, which keeps only each Record's summary.
func (v *Verifier) sharingPaper(ctx context.Context, items []Item) *Verifier {
	shared := *v
	first := Verifier{Files: v.Files, Policy: verify.Policy{OmitSHA256: true}}
	if v.Stdin != nil && slices.ContainsFunc(items, func(item Item) bool { return item.Path == Stdin }) {
		first.Stdin, shared.Stdin = readTwice(v.Stdin)
	}
	shared.Policy.Paper = v.Policy.Paper.Among(func(yield func(*nomue.Record) bool) {
		isWanted := true
		// If the context ends, so does the pass that follows, and that one reports it.
		_ = Each(ctx, items,
			func(item Item) *nomue.Record { return first.recordOf(ctx, item) },
			func(record *nomue.Record) { isWanted = isWanted && yield(record) })
	})
	return &shared
}

// readTwice returns two readers of one stream. The first stops past the largest Record, and is read first.
func readTwice(stream io.Reader) (first, second io.Reader) {
	var kept bytes.Buffer
	return io.TeeReader(io.LimitReader(stream, verify.MaxSize+1), &kept), io.MultiReader(&kept, stream)
}

// recordOf returns nil unless the item is a Record whose test can be recomputed.
// It takes the verifier by value, so that each call has its own Inspect.
func (v Verifier) recordOf(ctx context.Context, item Item) (record *nomue.Record) {
	v.Inspect = func(result *verify.Result) { record = result.Content.Observations() }
	v.check(ctx, item)
	return record
}
