package mcp

import (
	"context"
	"errors"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
)

// An httpExchange is what the calls of one HTTP request share. It reaches them as a value of their context.
type httpExchange struct {
	// ctx ends when the client disconnects, or callTime after the request began to arrive.
	ctx        context.Context
	replyBytes atomic.Int64
}

type httpExchangeKey struct{}

func withHTTPExchange(ctx context.Context, exchange *httpExchange) context.Context {
	return context.WithValue(ctx, httpExchangeKey{}, exchange)
}

func httpExchangeOf(ctx context.Context) (exchange *httpExchange, overHTTP bool) {
	exchange, overHTTP = ctx.Value(httpExchangeKey{}).(*httpExchange)
	return exchange, overHTTP
}

// bound returns a context for a call that ends when the exchange does. The SDK passes on a
// disconnection only in MCP 2026-07-28, but in any revision the reply could not be delivered.
func (e *httpExchange) bound(call context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := e.ctx.Deadline()
	ctx, cancel := context.WithDeadline(call, deadline)
	context.AfterFunc(e.ctx, func() {
		// A time-out is left to the deadline above, so that it is reported as one.
		if errors.Is(e.ctx.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, cancel
}

// hasRoomFor counts a result towards the reply. The SDK holds all the results of a batch until the last is ready.
func (e *httpExchange) hasRoomFor(result *sdk.CallToolResult) bool {
	var size int64
	for _, block := range result.Content {
		size += int64(len(block.(*sdk.TextContent).Text))
	}
	return e.replyBytes.Add(size) <= limits.BatchReplySize
}
