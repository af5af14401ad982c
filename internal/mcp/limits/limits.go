// Package limits holds the bounds that the MCP server's two transports share.
package limits

import (
	"fmt"
	"time"
)

const (
	// MessageSize is the most bytes that a client may send at once. It leaves room for
	// a 5 MiB Record in which every character beyond ASCII is escaped.
	MessageSize = 16 << 20
	// NotificationSize is the most bytes of a notification on standard input. Notifications
	// take no share of [Memory], and none that the server heeds needs more than a line of text.
	NotificationSize = 16 << 10
	// BatchLength is the most messages in a JSON-RPC batch.
	BatchLength = 1000
	// BatchReplySize is the most bytes of answers to one batch. They are all held until the last is ready.
	BatchReplySize = 16 << 20
	// ArgumentDepth is the deepest nesting in a tool's arguments.
	ArgumentDepth = 512

	// Memory is the budget for the requests that have been read and not yet answered.
	// When it is used up, further requests wait.
	Memory = 64 << 20
	// MinCost is the [Cost] of the smallest request, which covers its goroutines and a small reply.
	MinCost = 16 << 10

	// DrainTime is how long calls in flight may still answer once the server is told to stop.
	DrainTime = 8 * time.Second
)

// ErrBatchReplySize takes the place of each answer that would pass [BatchReplySize].
var ErrBatchReplySize = fmt.Errorf(
	"the answers to this batch pass the limit of %d MiB, so this one was left out; send the call by itself",
	BatchReplySize>>20)

// Cost returns the share of [Memory] that some messages take, given their total size.
// A message is copied several times while it is decoded, so it costs more than its size.
func Cost(size, messages int) int64 {
	return min(4*int64(size)+int64(messages)*MinCost, Memory)
}
