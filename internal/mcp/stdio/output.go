package stdio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// maxErrorLength cuts the SDK's error messages, some of which quote a whole request.
const maxErrorLength = 1000

var errOutputFailed = errors.New("the client stopped reading")

// An outputLine waits its turn to be written.
type outputLine struct {
	text []byte
	// cost goes back to the memory budget once the line is written.
	cost    int64
	written chan struct{}
}

// send queues a line. Another goroutine writes it, so that the server still sees its
// input end when nobody takes its output.
func (c *connection) send(text []byte, cost int64) *outputLine {
	line := &outputLine{text: text, cost: cost, written: make(chan struct{})}
	select {
	case c.output <- line:
	case <-c.ctx.Done():
	}
	return line
}

// writeLines writes the queued lines in order, until the server stops.
func (c *connection) writeLines(out io.Writer) {
	for {
		select {
		case <-c.ctx.Done():
			return
		case line := <-c.output:
			if _, err := out.Write(append(line.text, '\n')); err != nil {
				c.stop(fmt.Errorf("%w: %w", errOutputFailed, err))
				return
			}
			close(line.written)
			c.memory.Release(line.cost)
		}
	}
}

// encode returns a message as one line of JSON, without the line end.
func encode(message jsonrpc.Message) (text []byte, err error) {
	response, isResponse := message.(*jsonrpc.Response)
	switch {
	case !isResponse:
		text, err = jsonrpc.EncodeMessage(message)
	case response.Error != nil:
		text, err = jsonrpc.EncodeMessage(&jsonrpc.Response{ID: response.ID, Error: wireError(response.Error)})
	default:
		// The SDK has already encoded the result. EncodeMessage would parse it again,
		// which is a tenth of the time of a small call.
		id := bytes.TrimSpace(strictjson.Marshal(response.ID.Raw(), strictjson.Compact))
		text = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, []byte(response.Result))
	}
	// Some clients split their input at U+0085 and the like, as well as at line feeds.
	return strictjson.ForTerminal(text), err
}

// wireError gives an error a JSON-RPC code, if it has none, and a message of bounded length.
func wireError(err error) *jsonrpc.Error {
	wire := jsonrpc.Error{Code: jsonrpc.CodeInternalError}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		wire = *coded
	}
	wire.Message = printable.Cut(err.Error(), maxErrorLength)
	return &wire
}

// errorAnswer encodes an error response. With the zero ID it has no "id" member,
// because the schemas of MCP 2025-11-25 and later do not allow null there.
func errorAnswer(id jsonrpc.ID, code int64, problem string) []byte {
	// Only an error's data can fail to encode, and this has none.
	text, _ := encode(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: problem}})
	return text
}
