package npc_test

import (
	"time"

	"github.com/assay/assay/npc"
)

// Released programs may write these structs without naming their fields, so none may gain one.
// A conversion compiles only between structs that have the same fields.
var (
	_ = npc.Pin(struct {
		Current npc.PinnedKey
		Retired []npc.PinnedKey
		Binds   bool
	}{})
	_ = npc.StatusError(struct {
		Path       string
		Status     int
		Detail     string
		RetryAfter time.Duration
	}{})
	_ = npc.Evidence(struct {
		Question                         npc.Question
		Status                           int
		Response, Keys                   npc.Signed
		Nonce, SignatureInput, Signature string
		Received                         time.Time
	}{})
)
