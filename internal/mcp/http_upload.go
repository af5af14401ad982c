package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/assay/assay/internal/mcp/limits"
)

// chunkSize is the unit in which an upload is charged. The first chunk is free, so a small request never waits.
const chunkSize = smallRequest

var errBusy = errors.New("the server is busy with other requests; try again")

// uploads bounds the memory of the request bodies that are arriving. A body is charged as its
// bytes come, and not for the length that it declares. So one that stalls holds only what it has sent.
//
// Both channels are semaphores: sending takes a place, and receiving gives it back.
type uploads struct {
	chunks chan struct{}
	// overdraft lets one upload at a time go on when the chunks run out. Without it,
	// uploads that each held some chunks would all wait for each other.
	overdraft chan struct{}
}

func newUploads() *uploads {
	return &uploads{
		chunks:    make(chan struct{}, limits.Memory/chunkSize),
		overdraft: make(chan struct{}, 1),
	}
}

// An upload is one body, and what it holds of the shared budget.
type upload struct {
	shared       *uploads
	chunks       int
	hasOverdraft bool

	body       io.Reader
	connection *http.ResponseController
}

// start returns an upload, which the caller must release.
func (u *uploads) start(w http.ResponseWriter, r *http.Request) *upload {
	return &upload{
		shared:     u,
		body:       http.MaxBytesReader(w, r.Body, limits.MessageSize),
		connection: http.NewResponseController(w),
	}
}

// readAll gives the client transferTime to send its body, not counting the time that the server makes it wait.
func (u *upload) readAll(ctx context.Context) ([]byte, error) {
	var body bytes.Buffer
	deadline := time.Now().Add(transferTime)
	for {
		// Where deadlines are not supported, the server's ReadTimeout still holds.
		_ = u.connection.SetReadDeadline(deadline)
		_, err := io.CopyN(&body, u.body, chunkSize)
		if errors.Is(err, io.EOF) {
			// The server goes on reading to notice a disconnection. A deadline would look like one.
			_ = u.connection.SetReadDeadline(time.Time{})
			return body.Bytes(), nil
		}
		if err != nil {
			return nil, fmt.Errorf("the body did not arrive whole: %w", err)
		}

		waitStart := time.Now()
		if err := u.reserveChunk(ctx); err != nil {
			return nil, err
		}
		deadline = deadline.Add(time.Since(waitStart))
	}
}

// reserveChunk waits until there is room for one more chunk.
func (u *upload) reserveChunk(ctx context.Context) error {
	if u.hasOverdraft {
		return nil
	}
	// A select picks at random, so try for a chunk alone before offering to take the overdraft.
	select {
	case u.shared.chunks <- struct{}{}:
		u.chunks++
		return nil
	default:
	}
	select {
	case u.shared.chunks <- struct{}{}:
		u.chunks++
	case u.shared.overdraft <- struct{}{}:
		u.hasOverdraft = true
	case <-ctx.Done():
		return errBusy
	}
	return nil
}

func (u *upload) release() {
	for range u.chunks {
		<-u.shared.chunks
	}
	if u.hasOverdraft {
		<-u.shared.overdraft
	}
}
