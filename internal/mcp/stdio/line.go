package stdio

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/assay/assay/internal/format/strictjson"
)

// endSize is how much of each end of an unusable line is searched for the request's id.
const endSize = 512

// An inputLine is one line as it was read.
type inputLine struct {
	// text has only the line's two ends if it is tooLong.
	text    []byte
	tooLong bool
}

// readLine reads through the next line feed. The limit does not count the line end.
// At the end of the input it returns the rest, with the error.
func readLine(in *bufio.Reader, limit int) (inputLine, error) {
	var parts [][]byte
	size := 0
	for {
		part, err := in.ReadSlice('\n')
		if size > limit+len("\r\n") {
			// The line is too long already, so its middle need not be kept.
			parts = [][]byte{parts[0], parts[len(parts)-1]}
		}
		size += len(part)
		if errors.Is(err, bufio.ErrBufferFull) {
			parts = append(parts, bytes.Clone(part))
			continue
		}
		text := slices.Concat(append(parts, part)...)
		lineEnd := len(text) - len(bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r")))
		if size-lineEnd > limit {
			return inputLine{text: endsOf(text), tooLong: true}, err
		}
		return inputLine{text: text}, err
	}
}

// endsOf drops the middle of a long text.
func endsOf(text []byte) []byte {
	if len(text) <= 2*endSize {
		return text
	}
	return slices.Concat(text[:endSize], text[len(text)-endSize:])
}

// idAtAnEnd matches an id that comes before or after a request's params. It allows only the
// members "jsonrpc" and "method" between the id and the outer brace, so an "id" in the params cannot match.
var idAtAnEnd = sync.OnceValue(func() *regexp.Regexp {
	const (
		id      = `"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`
		other   = `"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`
		atStart = `^\W*?\{\s*(?:` + other + `,\s*)*` + id + `,`
		atEnd   = `,\s*` + id + `(?:,\s*` + other + `)*\}\s*$`
	)
	return regexp.MustCompile(atStart + `|` + atEnd)
})

// guessID finds the id of a request that is too large or too deep to parse, so that its
// client is not left waiting. It returns the zero ID if there is none.
func guessID(text []byte) jsonrpc.ID {
	match := idAtAnEnd().FindSubmatch(endsOf(text))
	if match == nil {
		return jsonrpc.ID{}
	}
	id := slices.Concat(match[1], match[2]) // one of the two is empty
	return decodeID(strictjson.Parse(id, strictjson.Limits{}).Root())
}
