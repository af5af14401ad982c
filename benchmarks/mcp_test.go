//go:build unix

package benchmarks

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
)

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
	`"capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}}` + "\n"

// The client only writes and reads lines, so that the times are the server's.
func BenchmarkMCPCall(b *testing.B) {
	p := build(b)
	small := testkit.Example(b, "seedlings.json")
	for _, size := range []struct {
		name   string
		record []byte
	}{{"small", small}, {"10x", largeRecord(b, 10*len(small)/520)}} {
		b.Run(size.name, func(b *testing.B) {
			server := exec.Command(p.assay, "mcp")
			in, inErr := server.StdinPipe()
			out, outErr := server.StdoutPipe()
			if err := errors.Join(inErr, outErr, server.Start()); err != nil {
				b.Fatal(err)
			}
			replies := bufio.NewReaderSize(out, 1<<20)
			asking := func(request, want string) func() {
				line := []byte(request)
				return func() {
					_, writeErr := in.Write(line)
					if reply, err := replies.ReadSlice('\n'); writeErr != nil || err != nil || !bytes.Contains(reply, []byte(want)) {
						b.Fatalf("got %s, %v, %v", reply, writeErr, err)
					}
				}
			}
			call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"verify_nomue_record","arguments":{"record_json":%s}}}`+"\n",
				strictjson.AppendQuote(nil, size.record))
			asking(initialize, "serverInfo")()
			compare(b, asking(call, `verifier-exit-code":0`), asking(`{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n", "result"))
			if err := errors.Join(in.Close(), server.Wait()); err != nil {
				b.Fatal(err)
			}
			var calls strings.Builder
			for id := range 100 {
				calls.WriteString(strings.Replace(call, `"id":1`, fmt.Sprint(`"id":`, id+1), 1))
			}
			p.reportPeak(b, strings.NewReader(initialize+calls.String()), "mcp")
		})
	}
}
