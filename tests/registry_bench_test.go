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
	"strconv"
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
// Each rate is also given as a cost: the processor time of the server and the generator together,
// counted in signatures. Other work on the machine spoils the rates, but changes the costs little.
//
//	go test ./tests -run '^$' -bench RegistryLookups -benchtime 10x -timeout 60m
func BenchmarkRegistryLookups(b *testing.B) {
	binary := testkit.Binary(b)
	small := loadRegistry(b, binary, 1000)
	large := loadRegistry(b, binary, *largeRegistry)
	nonce := httpsig.NonceHeader + ": " + httpsig.NewNonce() + "\r\n"
	proof := logwire.RequestHeader + ": " + logwire.RequestValue + "\r\n"
	var signing, smallV1, v1, bound, proved workload
	for b.Loop() {
		signing.measure(signForATurn)
		smallV1.measure(func() int { return small.askForATurn(b, "") }, small.server.Process.Pid)
		v1.measure(func() int { return large.askForATurn(b, "") }, large.server.Process.Pid)
		bound.measure(func() int { return large.askForATurn(b, nonce) }, large.server.Process.Pid)
		proved.measure(func() int { return large.askForATurn(b, nonce+proof) }, large.server.Process.Pid)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(signing.rate(), "ed25519/s")
	b.ReportMetric(signing.cost()*1e6, "ed25519-cpu-µs")
	for name, w := range map[string]workload{"v1": v1, "bound": bound, "proved": proved, "import": large.importing} {
		b.ReportMetric(w.rate(), name+"/s")
		b.ReportMetric(w.rate()/signing.rate(), name+"/ed25519")
		if signing.cost() > 0 {
			b.ReportMetric(w.cost()/signing.cost(), name+"-cost")
		}
	}
	b.ReportMetric(v1.rate()/smallV1.rate(), "large/small")
	b.ReportMetric(peakMiB(large.server.Process), "server-MiB")
	b.ReportMetric(large.importMiB, "import-MiB")
}

// A workload counts operations, and the time that they took on the clock and on the processors.
type workload struct {
	operations   int
	elapsed, cpu time.Duration
}

// measure adds the operations that work returns, and the processor time of this process and some others.
func (w *workload) measure(work func() int, otherProcesses ...int) {
	processes := append(otherProcesses, os.Getpid())
	cpuBefore := cpuTime(processes)
	start := time.Now()
	w.operations += work()
	w.elapsed += time.Since(start)
	w.cpu += cpuTime(processes) - cpuBefore
}

func (w workload) rate() float64 { return float64(w.operations) / w.elapsed.Seconds() }

func (w workload) cost() float64 { return w.cpu.Seconds() / float64(w.operations) }

// cpuTime returns the user and system time of some processes, or 0 off Linux.
func cpuTime(processes []int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range processes {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		_, afterName, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(afterName); len(fields) > 12 {
			user, _ := strconv.Atoi(fields[11])
			system, _ := strconv.Atoi(fields[12])
			total += time.Duration(user+system) * tick
		}
	}
	return total
}

// turn is how long each measurement runs before the next one.
const turn = 500 * time.Millisecond

func signForATurn() (count int) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	body := make([]byte, 600)
	for start := time.Now(); time.Since(start) < turn; count++ {
		ed25519.Sign(key, body)
	}
	return count
}

type loadedRegistry struct {
	server          *replica
	address, apiKey string
	records         int
	importMiB       float64
	importing       workload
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
	loaded.importing = workload{
		operations: records,
		elapsed:    time.Since(start),
		cpu:        command.ProcessState.UserTime() + command.ProcessState.SystemTime(),
	}
	loaded.apiKey = o.apiKey("verifier")
	loaded.server = o.start()
	loaded.address = strings.TrimPrefix(loaded.server.awaitURL(), "http://")
	return loaded
}

// askForATurn asks for random records over several connections, and insists on finding each.
func (l loadedRegistry) askForATurn(b *testing.B, extraHeaders string) int {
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
	return int(answered.Load())
}

// peakMiB returns a running process's peak resident memory, or 0 off Linux.
func peakMiB(process *os.Process) (mib float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &mib)
	return mib / 1024
}
