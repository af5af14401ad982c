package author

import (
	"context"
	"errors"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/verify"
)

// ErrNotKnobe is the error for repairing any other kind of file.
var ErrNotKnobe = errors.New("is not a KNOBE")

// An UnprovenError means that no restored form of a file matches its seal and passes its checks.
type UnprovenError struct {
	// Result says what is wrong with the best form that was found.
	Result *verify.Result
}

func (e *UnprovenError) Error() string { return "no restored form can be proven to be the sealed file" }

// A Repaired is a KNOBE with its transport damage undone. Its own seal proves it; nothing is sealed again.
type Repaired struct {
	Content []byte
	// Damage names what was undone. It is empty if the file needed no repair.
	Damage []string

	path    string
	damaged []byte
}

// Repair restores the KNOBE that was read from path. The error is [ErrNotKnobe] or an [*UnprovenError].
func Repair(ctx context.Context, path string, data []byte) (*Repaired, error) {
	result := verify.Bytes(ctx, path, data, verify.Policy{OmitSHA256: true})
	if result.Format != verify.Knobe {
		return nil, ErrNotKnobe
	}
	// A file whose text is not sealed can pass, but has no SealedHash, since nothing proves that text.
	if result.Gate != verify.Pass || result.SealedHash == "" {
		return nil, &UnprovenError{result}
	}
	return &Repaired{Content: result.Content.Bytes, Damage: result.Damage, path: path, damaged: data}, nil
}

// Save replaces the damaged file, if it needed repair. It fails with [safefile.ErrChanged]
// if the file has been saved again since it was read.
func (r *Repaired) Save(files safefile.FS) error {
	if len(r.Damage) == 0 {
		return nil
	}
	return files.Replace(r.path, r.damaged, r.Content)
}
