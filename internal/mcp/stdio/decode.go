package stdio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/mcp/limits"
)

// This file turns a line into requests. It does not use jsonrpc.DecodeMessage, which ignores
// text after the first value, rounds a fractional id and takes the last of two members of one name.

const (
	// batchRevision is the only revision of MCP that has JSON-RPC batches.
	batchRevision = "2025-03-26"
	// maxDepth leaves room for the request around a tool's arguments.
	maxDepth = limits.ArgumentDepth + 8
)

// An input is a decoded line.
type input struct {
	size     int
	isBatch  bool
	messages []message
}

// A message has either a request with its params, or a refusal.
type message struct {
	request *jsonrpc.Request
	params  strictjson.Value
	// refusal is the encoded answer to something that is not a sound request.
	refusal []byte
}

func (m message) needsAnswer() bool { return m.refusal != nil || m.request.IsCall() }

// refuseLine returns the input that stands for an unusable line.
func refuseLine(id jsonrpc.ID, code int64, problem string) input {
	return input{messages: []message{{refusal: errorAnswer(id, code, problem)}}}
}

// decode leaves out whatever needs neither handling nor an answer, such as a blank line.
func decode(line inputLine, allowsBatches bool) input {
	if line.tooLong {
		problem := fmt.Sprintf("the message is larger than the limit of %d MiB; name the file by its path instead",
			limits.MessageSize>>20)
		return refuseLine(guessID(line.text), jsonrpc.CodeInvalidRequest, problem)
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(line.text, []byte("\uFEFF")))
	if len(text) == 0 {
		return input{}
	}
	document := parse(text)
	root := document.Root()
	if !root.Exists() {
		return refuseUnparsed(text, document)
	}

	decoded := input{size: len(text), isBatch: root.Kind() == strictjson.Array}
	if !decoded.isBatch {
		decoded.add(text, root)
		return decoded
	}
	if !allowsBatches || root.Len() == 0 || root.Len() > limits.BatchLength {
		return refuseLine(jsonrpc.ID{}, jsonrpc.CodeInvalidRequest, fmt.Sprintf(
			"send one request a line; batches, of up to %d, are only for MCP %s", limits.BatchLength, batchRevision))
	}
	for _, element := range root.Elements() {
		decoded.add(text, element)
	}
	return decoded
}

// parse reads past invalid UTF-8, so that the request still reaches its tool.
// The tool gets the original bytes, and refuses them with a message that a model sees.
func parse(text []byte) *strictjson.Document {
	if !utf8.Valid(text) {
		text = maskInvalidUTF8(text)
	}
	return strictjson.Parse(text, strictjson.Limits{GiveUpDepth: maxDepth})
}

// maskInvalidUTF8 returns a copy with "?" for each invalid byte, so that every offset stays the same.
func maskInvalidUTF8(text []byte) []byte {
	masked := bytes.Clone(text)
	for at := 0; at < len(masked); {
		r, size := utf8.DecodeRune(masked[at:])
		if r == utf8.RuneError && size == 1 {
			masked[at] = '?'
		}
		at += size
	}
	return masked
}

func refuseUnparsed(text []byte, document *strictjson.Document) input {
	if fault := document.Fault(strictjson.TooDeep); fault != nil {
		return refuseLine(guessID(text), jsonrpc.CodeInvalidRequest, fault.Detail)
	}
	fault := document.Fault(strictjson.BadSyntax, strictjson.NonFinite)
	return refuseLine(jsonrpc.ID{}, jsonrpc.CodeParseError, "the line is not JSON: "+fault.Error())
}

// add decodes one message, which is a value within text.
func (in *input) add(text []byte, value strictjson.Value) {
	if !value.Get("method").Exists() && (value.Get("result").Exists() || value.Get("error").Exists()) {
		return // a response, although the server asks nothing
	}
	request := &jsonrpc.Request{ID: decodeID(value.Get("id")), Method: value.Get("method").Text()}
	if problem := problemWith(value); problem != "" {
		refusal := errorAnswer(request.ID, jsonrpc.CodeInvalidRequest, problem)
		in.messages = append(in.messages, message{refusal: refusal})
		return
	}
	if !request.IsCall() && !strings.HasPrefix(request.Method, "notifications/") {
		return // a call without an id could not be answered, so it is not made
	}
	if !request.IsCall() && len(value.Raw()) > limits.NotificationSize {
		return // there is no way to refuse it
	}
	params := value.Get("params")
	if params.Exists() {
		// These are the bytes as they were sent. params.Raw could be masked.
		request.Params = text[params.Offset() : params.Offset()+len(params.Raw())]
	}
	if !request.IsCall() {
		// No answer tells when the SDK is done with a notification, so it must not hold on to a whole batch.
		request.Params = bytes.Clone(request.Params)
	}
	in.messages = append(in.messages, message{request: request, params: params})
}

// problemWith says why a value is not a sound request, or returns "".
func problemWith(request strictjson.Value) string {
	id := request.Get("id")
	switch {
	case !request.Get("jsonrpc").Is("2.0") || request.Get("method").Kind() != strictjson.String:
		return `a request is an object with "jsonrpc": "2.0" and a "method"`
	case id.Exists() && !decodeID(id).IsValid():
		return "an id must be a string or an integer"
	case repeatsAName(request) || repeatsAName(request.Get("params")):
		return "a member of the request is repeated"
	}
	return ""
}

func repeatsAName(object strictjson.Value) bool {
	seen := map[string]bool{}
	for name := range object.Members() {
		text := name.Text()
		if seen[text] {
			return true
		}
		seen[text] = true
	}
	return false
}

// decodeID returns the zero ID unless the value is a string or a whole number.
func decodeID(value strictjson.Value) jsonrpc.ID {
	var id jsonrpc.ID
	switch value.Kind() {
	case strictjson.String:
		id, _ = jsonrpc.MakeID(value.Text())
	case strictjson.Number:
		digits := string(value.Raw())
		if !value.IsInteger() {
			digits = strictjson.FormatNumber(value.Float()) // 1e2 and 100.0 are whole too
		}
		if _, err := strconv.ParseInt(digits, 10, 64); err == nil {
			id, _ = jsonrpc.MakeID(json.Number(digits))
		}
	}
	return id
}
