package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// This file turns lines into requests. The SDK's own framing ends the session on
// any bad line; here a bad line is answered and the next one is read.

// A rejection is the answer to input that is not a request.
type rejection struct {
	id      jsonrpc.ID
	code    int64
	message string
}

func (r *rejection) encode() []byte {
	return encodeResponse(&jsonrpc.Response{ID: r.id, Error: &jsonrpc.Error{Code: r.code, Message: r.message}})
}

// encodeResponse writes the result without parsing it again, and null for an unknown id.
func encodeResponse(response *jsonrpc.Response) []byte {
	id, _ := json.Marshal(response.ID.Raw()) // nil, a number or a string
	member, value := `,"result":`, []byte(response.Result)
	if response.Error != nil {
		wire := jsonrpc.Error{Code: jsonrpc.CodeInternalError}
		if cause, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
			wire = *cause
		}
		wire.Message = printable.Cut(response.Error.Error(), 1000) // the SDK quotes whole requests
		member, value = `,"error":`, strictjson.Marshal(wire, strictjson.Compact)
	}
	return slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(member), bytes.TrimSpace(value), []byte("}"))
}

// readLine returns the next line. One over the limit is consumed and rejected.
func readLine(in *bufio.Reader, limit int) ([]byte, *rejection, error) {
	const edge = 512
	var line []byte
	for tooLong := false; ; {
		part, err := in.ReadSlice('\n')
		if len(line)+len(part) > cap(line) && len(line) > 0 {
			line = slices.Grow(line, min(3*len(line), limit+in.Size()-len(line)))
		}
		line = append(line, part...)
		if tooLong = tooLong || len(bytes.TrimRight(line, "\r\n")) > limit || len(line) > limit+edge; tooLong && len(line) > 2*edge {
			line = append(line[:edge], line[len(line)-edge:]...) // the id is near one end
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if tooLong {
			return nil, &rejection{guessID(line), jsonrpc.CodeInvalidRequest,
				fmt.Sprintf("the message is larger than the limit of %d MiB; name the file by its path instead", limit>>20)}, err
		}
		return line, nil, err
	}
}

var idAtAnEnd = sync.OnceValue(func() *regexp.Regexp {
	const id, other = `"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`, `"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`
	return regexp.MustCompile(`^\W*?\{\s*(?:` + other + `,\s*)*` + id + `,|,\s*` + id + `(?:,\s*` + other + `)*\}\s*$`)
})

// guessID finds the id of a request that cannot be parsed, so that its client is not left waiting.
func guessID(line []byte) jsonrpc.ID {
	match := idAtAnEnd().FindSubmatch(line)
	if match == nil {
		return jsonrpc.ID{}
	}
	return decodeID(strictjson.Parse(slices.Concat(match[1], match[2]), strictjson.Limits{}).Root())
}

// decodeID returns the zero ID unless the value is a string or an integer.
func decodeID(value strictjson.Value) (id jsonrpc.ID) {
	number := string(value.Raw())
	if value.Kind() == strictjson.Number && !value.IsInteger() {
		number = strictjson.FormatNumber(value.Float())
	}
	if value.Kind() == strictjson.String {
		id, _ = jsonrpc.MakeID(value.Text())
	} else if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		id, _ = jsonrpc.MakeID(json.Number(number))
	}
	return id
}

// parseLine returns a line's JSON value, which is missing if the line is blank.
// Invalid UTF-8 is masked for this purpose only: the tool that gets it refuses it.
func parseLine(line []byte) (strictjson.Value, *rejection) {
	if len(bytes.TrimSpace(line)) == 0 {
		return strictjson.Value{}, nil
	}
	limits := strictjson.Limits{GiveUpDepth: maxArgumentDepth + 8}
	doc := strictjson.Parse(line, limits)
	if doc.Fault(strictjson.BadEncoding) != nil {
		masked := bytes.Clone(line)
		for at := 0; at < len(masked); {
			r, size := utf8.DecodeRune(masked[at:])
			if r == utf8.RuneError && size == 1 {
				masked[at] = '?'
			}
			at += size
		}
		doc = strictjson.Parse(masked, limits)
	}
	if doc.Root().Exists() {
		return doc.Root(), nil
	}
	if fault := doc.Fault(strictjson.TooDeep); fault != nil {
		return strictjson.Value{}, &rejection{guessID(line), jsonrpc.CodeInvalidRequest, fault.Detail}
	}
	return strictjson.Value{}, &rejection{code: jsonrpc.CodeParseError,
		message: "the line is not JSON: " + doc.Fault(strictjson.BadSyntax, strictjson.NonFinite).Error()}
}

// decodeRequest returns neither a request nor a rejection for a response, since we ask nothing.
func decodeRequest(line []byte, message strictjson.Value) (*jsonrpc.Request, *rejection) {
	id, method, params := message.Get("id"), message.Get("method"), message.Get("params")
	request := &jsonrpc.Request{ID: decodeID(id), Method: method.Text()}
	problem := ""
	switch {
	case !method.Exists() && (message.Get("result").Exists() || message.Get("error").Exists()):
		return nil, nil
	case !message.Get("jsonrpc").Is("2.0") || method.Kind() != strictjson.String:
		problem = `a request is an object with "jsonrpc": "2.0" and a "method"`
	case id.Exists() && !request.ID.IsValid():
		problem = "an id must be a string or an integer"
	case repeatsAName(message) || repeatsAName(params):
		problem = "a member of the request is repeated"
	case !id.Exists() && !strings.HasPrefix(request.Method, "notifications/"):
		return nil, nil // a call without an id can be given no answer, so it is not made
	}
	if problem != "" {
		return nil, &rejection{request.ID, jsonrpc.CodeInvalidRequest, problem}
	}
	if params.Exists() {
		request.Params = line[params.Offset():][:len(params.Raw())]
	}
	return request, nil
}

func repeatsAName(object strictjson.Value) bool {
	seen := map[string]bool{}
	for name := range object.Members() {
		if seen[name.Text()] {
			return true
		}
		seen[name.Text()] = true
	}
	return false
}
