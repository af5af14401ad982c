package tests

import (
	"bufio"
	"crypto/ed25519"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/httpsig"
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

var largeRegistry = flag.Int("records", 1_000_000, "the size of the large registry in BenchmarkRegistryLookups")

// BenchmarkRegistryLookups runs the real server, with its log on, and a load generator
// on the same machine. The measurements take turns, so that they share its noise.
// "v1" answers carry one signature, "bound" ones the second too, and "proved" ones also a log proof.
//
//	go test ./tests -run '^$' -bench RegistryLookups -benchtime 10x
func BenchmarkRegistryLookups(b *testing.B) {
	binary := testkit.Binary(b)
	small := loadRegistry(b, binary, 1000)
	large := loadRegistry(b, binary, *largeRegistry)
	nonce := httpsig.NonceHeader + ": " + httpsig.NewNonce() + "\r\n"
	var signatures, smallV1, largeV1, largeBound, largeProved float64
	for b.Loop() {
		signatures += signingRate()
		smallV1 += small.lookupRate(b, "")
		largeV1 += large.lookupRate(b, "")
		largeBound += large.lookupRate(b, nonce)
		largeProved += large.lookupRate(b, nonce+logwire.RequestHeader+": "+logwire.RequestValue+"\r\n")
	}
	rounds := float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(signatures/rounds, "ed25519/s")
	b.ReportMetric(largeV1/rounds, "v1-lookups/s")
	b.ReportMetric(largeV1/signatures, "v1/ed25519")
	b.ReportMetric(largeBound/rounds, "bound-lookups/s")
	b.ReportMetric(largeBound/signatures, "bound/ed25519")
	b.ReportMetric(largeProved/rounds, "proved-lookups/s")
	b.ReportMetric(largeProved/signatures, "proved/ed25519")
	b.ReportMetric(largeV1/smallV1, "large/small")
	b.ReportMetric(peakMiB(large.server.Process), "server-MiB")
	b.ReportMetric(large.importMiB, "import-MiB")
	b.ReportMetric(large.importTime.Seconds(), "import-s")
	b.ReportMetric(float64(large.records)/large.importTime.Seconds()/(signatures/rounds), "import/ed25519")
	b.ReportMetric(large.importCPU.Seconds(), "import-cpu-s")
}

// turn is how long each measurement runs before the next one.
const turn = 500 * time.Millisecond

func signingRate() float64 {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	body := make([]byte, 600)
	count := 0
	start := time.Now()
	for ; time.Since(start) < turn; count++ {
		ed25519.Sign(key, body)
	}
	return float64(count) / time.Since(start).Seconds()
}

type loadedRegistry struct {
	server                *replica
	address, apiKey       string
	records               int
	importMiB             float64
	importTime, importCPU time.Duration
}

func loadRegistry(b *testing.B, binary string, records int) loadedRegistry {
	o := operator{b, binary, registrytest.SQLite(b)}
	loaded := loadedRegistry{records: records}
	start := time.Now()
	command := o.command("import", "-")
	pipe := registrytest.Must(command.StdinPipe())
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	lines := bufio.NewWriter(pipe)
	for i := range records {
		fmt.Fprintf(lines, `{"kind":"credential","id":"cred-%d","status":"valid","title":"Welding, level 2",`+
			`"issuer":"Example Institute","holder_name":"Example Holder","issued_at":"2026-01-05T00:00:00+00:00"}`+"\n", i)
	}
	lines.Flush()
	loaded.importMiB = peakMiB(command.Process)
	pipe.Close()
	if err := command.Wait(); err != nil {
		b.Fatal(err)
	}
	loaded.importTime = time.Since(start)
	loaded.importCPU = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	loaded.apiKey = o.apiKey("verifier")
	loaded.server = o.start()
	loaded.address = strings.TrimPrefix(loaded.server.awaitURL(), "http://")
	return loaded
}

// lookupRate asks for random records over several connections, and insists on finding each.
func (l loadedRegistry) lookupRate(b *testing.B, extraHeaders string) float64 {
	var callers errgroup.Group
	var answered atomic.Int64
	start := time.Now()
	for range 8 {
		callers.Go(func() error {
			connection, err := net.Dial("tcp", l.address)
			if err != nil {
				return err
			}
			defer connection.Close()
			const request = "GET /v1/credentials/cred-%d HTTP/1.1\r\nHost: registry\r\nAuthorization: Bearer %s\r\n%s\r\n"
			replies := bufio.NewReader(connection)
			for ; time.Since(start) < turn; answered.Add(1) {
				fmt.Fprintf(connection, request, rand.IntN(l.records), l.apiKey, extraHeaders)
				reply, err := http.ReadResponse(replies, nil)
				if err != nil {
					return err
				}
				_, err = io.Copy(io.Discard, reply.Body)
				reply.Body.Close()
				if err != nil || reply.StatusCode != http.StatusOK {
					return fmt.Errorf("status %d, error %w", reply.StatusCode, err)
				}
			}
			return nil
		})
	}
	if err := callers.Wait(); err != nil {
		b.Fatal(err)
	}
	return float64(answered.Load()) / time.Since(start).Seconds()
}

// peakMiB returns a running process's peak resident memory, or 0 off Linux.
func peakMiB(process *os.Process) (mib float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &mib)
	return mib / 1024
}
