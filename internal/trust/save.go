package trust

import (
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/sys/safefile"
)

// SaveAnswer writes a saved answer to path. It replaces only an empty file or an earlier saved
// answer, so that a slip cannot destroy another file. For any other, the error is [io/fs.ErrExist].
func SaveAnswer(path string, saved []byte) error {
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
