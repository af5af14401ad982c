//go:build unix

package benchmarks

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}}` + "\n"
	ping = `{"jsonrpc":"2.0","id":2,"method":"ping"}` + "\n"
)

// toolCall returns the line that calls a tool with one string argument.
func toolCall(id int, tool, argument string, value []byte) string {
	const layout = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{%q:%s}}}` + "\n"
	return fmt.Sprintf(layout, id, tool, argument, strictjson.AppendQuote(nil, value))
}

// An mcpClient only writes and reads lines, so that the measured times are the server's.
type mcpClient struct {
	b        *testing.B
	requests io.Writer
	replies  *bufio.Reader
}

// startMCP starts and initializes a server, which runs until the benchmark ends.
func (p programs) startMCP(b *testing.B) mcpClient {
	server := exec.Command(p.assay, "mcp")
	stdin, stdinErr := server.StdinPipe()
	stdout, stdoutErr := server.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, server.Start()); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		if err := errors.Join(stdin.Close(), server.Wait()); err != nil {
			b.Error(err)
		}
	})
	client := mcpClient{b: b, requests: stdin, replies: bufio.NewReaderSize(stdout, 1<<20)}
	client.ask(initialize, "serverInfo")
	return client
}

// ask returns the reply to a request, which must contain want. It is valid until the next call.
func (c mcpClient) ask(request, want string) []byte {
	if _, err := io.WriteString(c.requests, request); err != nil {
		c.b.Fatal(err)
	}
	reply, err := c.replies.ReadSlice('\n')
	if err != nil || !bytes.Contains(reply, []byte(want)) {
		c.b.Fatalf("got %s, %v", reply, err)
	}
	return reply
}

func BenchmarkMCPCall(b *testing.B) {
	p := buildPrograms(b)
	small := testkit.Example(b, "seedlings.json")
	for _, size := range []struct {
		name   string
		record []byte
		goal   target
	}{
		{"small", small, mcpCallTarget},
		{"10x", largeRecord(b, 10*len(small)/bytesPerObservation), noTarget},
	} {
		b.Run(size.name, func(b *testing.B) {
			var calls []string
			for id := 1; id <= 100; id++ {
				calls = append(calls, toolCall(id, "verify_nomue_record", "record_json", size.record))
			}
			client := p.startMCP(b)
			call := func() { client.ask(calls[0], `verifier-exit-code":0`) }
			compare(b, size.goal, call, func() { client.ask(ping, "result") })
			p.reportPeak(b, size.goal, strings.NewReader(initialize+strings.Join(calls, "")), "mcp")
		})
	}
}

// An assistant should learn of every failure from its first call, in a short reply.
// The folder has 130 attachments, 167 intact notes and 3 edited ones, which come last by name.
func BenchmarkMCPFolderReply(b *testing.B) {
	folder := b.TempDir()
	intact := seal(b, "Note", "As sealed.").Bytes()
	for i := range 130 {
		writeNumbered(b, folder, i, ".png", []byte("\x89PNG\r\n"))
	}
	for i := range 167 {
		writeNumbered(b, folder, i, ".knobe.md", intact)
	}
	failing := []string{"x-edited.knobe.md", "y-edited.knobe.md", "z-edited.knobe.md"}
	for _, name := range failing {
		testkit.Write(b, folder, name, testkit.Replace(b, intact, "\nAs sealed.", "\nEdited."))
	}

	client := buildPrograms(b).startMCP(b)
	var reply []byte
	for b.Loop() {
		reply = client.ask(toolCall(1, "verify_file", "file_path", []byte(folder)), "result")
	}
	report(b, "reply-KB", float64(len(reply))/1000, folderReplyTargetKB)
	for _, name := range failing {
		if !bytes.Contains(reply, []byte(name)) {
			b.Logf("misses its target: the first reply does not name %s", name)
		}
	}
}
