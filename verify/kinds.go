package verify

import "context"

// A Format is a kind of file.
type Format string

// The formats.
const (
	Nomue  Format = "nomue"
	Knobe  Format = "knobe"
	Answer Format = "answer"
	// RawBytes is a file of any other kind, for which there was a signature, a registry's
	// record or an expected hash to go on. Its content is not examined.
	RawBytes Format = "bytes"
	// Unknown is a file of any other kind, for which there was nothing to go on.
	Unknown Format = "unknown"
)

// A kind is all that this package knows about one format. To add a format, write a file
// that defines its kind, and list it in kinds.
type kind struct {
	format Format
	// title is what people call a file of this format.
	title string
	// detect reports whether a file shows a clue of the given strength.
	detect func(file *sample, strength clue) bool
	// check examines e.data.
	check func(ctx context.Context, e *examination)
	// overLimit reports on a file that is larger than MaxSize, given its first bytes.
	overLimit func(e *examination, head []byte, size int64)
}

// kinds is in the order that settles a tie between equally strong clues.
var kinds = []*kind{&answerKind, &knobeKind, &recordKind}

// Title returns what people call a file of the format, or "" for [Unknown].
func (f Format) Title() string {
	if f == RawBytes {
		return "File"
	}
	for _, kind := range kinds {
		if kind.format == f {
			return kind.title
		}
	}
	return ""
}
