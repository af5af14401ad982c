package envelope

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
)

// HashBody returns a body's hash: the hex SHA-256 of its text, trimmed, with LF
// line ends and no blanks before them. It copies nothing.
func HashBody(body []byte) string {
	body = bytes.TrimFunc(body, IsSpace)
	find := func(c byte, from int) int {
		if at := bytes.IndexByte(body[from:], c); at >= 0 {
			return from + at
		}
		return len(body)
	}
	hash, lineFeed := sha256.New(), []byte("\n")
	hashed := 0
	for cr, lf := find('\r', 0), find('\n', 0); min(cr, lf) < len(body); {
		end := min(cr, lf)
		next := end + 1
		if cr == end && lf == next {
			next++
		}
		if cr == end || body[end-1] == ' ' || body[end-1] == '\t' {
			hash.Write(bytes.TrimRight(body[hashed:end], " \t"))
			hash.Write(lineFeed)
			hashed = next
		}
		if cr < next {
			cr = find('\r', next)
		}
		if lf < next {
			lf = find('\n', next)
		}
	}
	hash.Write(body[hashed:])
	return hex.EncodeToString(hash.Sum(nil))
}
