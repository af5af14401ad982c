package trust

import (
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// ErrNotSaved means that an answer is a no of a kind that the file cannot hold.
var ErrNotSaved = errors.New("the answer is not saved")

// SaveAnswer writes an answer to path. claimText is the claim that was asked about, if it was given as text.
//
// It replaces only an empty file or an earlier saved answer, so that a slip cannot
// destroy another file. For any other, the error is [io/fs.ErrExist].
func SaveAnswer(path string, reply answers.Reply, claimText string) error {
	switch {
	case reply.Question.Kind == npc.Link:
		return fmt.Errorf("%w: the link names no record", ErrNotSaved)
	case reply.Holder == npc.HolderDiffers:
		return fmt.Errorf("%w: the file would hold the record alone, and pass although the name is wrong", ErrNotSaved)
	}
	saved := answers.Encode(reply.Registry, reply.AnswerWithProof, claimText)
	return safefile.Write(path, saved, safefile.WriteOptions{Overwrite: isReplaceable(path)})
}

func isReplaceable(path string) bool {
	old, err := safefile.Read(path, savedanswer.MaxSize)
	if err != nil {
		return false
	}
	text, err := charset.Decode(old, charset.Options{})
	return err == nil && (len(text) == 0 || savedanswer.Resembles(text))
}
