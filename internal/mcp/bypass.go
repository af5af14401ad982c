package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
)

// A bypass carries the bulk of one tool call between the stdio transport and the
// tool. The SDK would scan the arguments six times and the result three, which
// takes longer than verifying a Record. It still routes the call, and adds what
// each revision of the protocol needs.
type bypass struct {
	key       *sdk.RequestExtra
	arguments []byte
	members   []byte // of the result, as JSON without its braces
}

// startBypass takes the arguments out of a tools/call request. It returns nil for any other.
func (s *Server) startBypass(request *jsonrpc.Request, params strictjson.Value) *bypass {
	arguments := params.Get("arguments")
	if request.Method != "tools/call" || !arguments.Exists() {
		return nil
	}
	start := arguments.Offset() - params.Offset()
	end := start + len(arguments.Raw())
	b := &bypass{key: &sdk.RequestExtra{}, arguments: request.Params[start:end]}
	request.Params, request.Extra = slices.Concat(request.Params[:start], []byte("{}"), request.Params[end:]), b.key
	s.bypasses.Store(b.key, b)
	return b
}

// bypassOf returns nil for a call that came over HTTP.
func (s *Server) bypassOf(request *sdk.CallToolRequest) *bypass {
	found, _ := s.bypasses.Load(request.Extra)
	b, _ := found.(*bypass)
	return b
}

// takeBulk moves a result's text blocks and structured content into the bypass.
func (b *bypass) takeBulk(result *sdk.CallToolResult) {
	out := []byte(`"content":[`)
	for i, block := range result.Content {
		if i > 0 {
			out = append(out, ',')
		}
		text := []byte(block.(*sdk.TextContent).Text)
		if !utf8.Valid(text) {
			text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
		}
		out = append(strictjson.AppendQuote(append(slices.Grow(out, 3*len(text)), `{"type":"text","text":`...), text), '}')
	}
	out = append(out, ']')
	if structured, ok := result.StructuredContent.(json.RawMessage); ok && bytes.Count(bytes.TrimSpace(structured), []byte("\n")) == 0 {
		out = append(append(out, `,"structuredContent":`...), bytes.TrimSpace(structured)...)
		result.StructuredContent = nil
	}
	// Some clients split their input at U+2028 and the like, as well as at line feeds.
	b.members, result.Content = strictjson.ForTerminal(out), nil
}

// endBypass puts the bulk back into the SDK's response.
func (s *Server) endBypass(b *bypass, response *jsonrpc.Response) {
	s.bypasses.Delete(b.key)
	if response.Error != nil || b.members == nil {
		return
	}
	before, after, found := bytes.Cut(response.Result, []byte(`"content":[]`))
	if response.Result = slices.Concat(before, b.members, after); !found {
		response.Error = errors.New("assay could not put its answer into the SDK's reply; report this to its maintainers")
	}
}
