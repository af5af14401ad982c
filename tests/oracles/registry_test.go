package oracles

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func await(t *testing.T, what string, hasHappened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !hasHappened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// run returns the standard output of a command that must succeed.
func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// start runs a server until the test ends.
func start(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill() // it may have ended already
		_ = command.Wait()
	})
}

// A registry is a data folder, and the server on it if there is one.
type registry struct {
	t      *testing.T
	folder string
	url    string
	// logFile holds the server's standard error.
	logFile string
}

func newRegistry(t *testing.T) *registry {
	if os.Getenv("ASSAY_TEST_BINARY") == "" {
		t.Fatal("set ASSAY_TEST_BINARY to the path of a built assay")
	}
	return &registry{t: t, folder: t.TempDir()}
}

// copy returns a registry with the same keys and history. No server may be running.
func (r *registry) copy() *registry {
	other := newRegistry(r.t)
	run(r.t, exec.Command("cp", "-Rp", r.folder+"/.", other.folder))
	return other
}

func (r *registry) command(args ...string) *exec.Cmd {
	command := exec.Command(os.Getenv("ASSAY_TEST_BINARY"), append([]string{"registry", "--data", r.folder}, args...)...)
	command.Env = append(os.Environ(), "ASSAY_DATABASE_URL=")
	return command
}

// issue imports credentials, whose ids are a prefix and the numbers from 0.
func (r *registry) issue(prefix string, count int) {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"kind":"credential","id":"%s%d","status":"valid","title":"T","issuer":"I",`+
			`"issued_at":"2020-01-01"}`+"\n", prefix, i)
	}
	command := r.command("import", "-")
	command.Stdin = strings.NewReader(lines.String())
	run(r.t, command)
}

func (r *registry) verifierKey() string {
	_, rest, _ := strings.Cut(run(r.t, r.command("log", "show")), "Verifier key: ")
	return strings.Fields(rest)[0]
}

func (r *registry) verifier() note.Verifier { return must(note.NewVerifier(r.verifierKey())) }

func (r *registry) serve(args ...string) {
	command := r.command(append([]string{"serve", "--listen", "127.0.0.1:0", "--quiet"}, args...)...)
	logFile := must(os.CreateTemp(r.t.TempDir(), "log"))
	defer logFile.Close()
	r.logFile = logFile.Name()
	command.Stderr = logFile
	output := bufio.NewReader(must(command.StdoutPipe()))
	start(r.t, command)
	r.url = strings.TrimSpace(strings.TrimPrefix(must(output.ReadString('\n')), "Listening on "))
}

func (r *registry) hasLogged(text string) bool {
	return strings.Contains(string(must(os.ReadFile(r.logFile))), text)
}

func (r *registry) checkpoint() []byte {
	response, err := http.Get(r.url + "/v1/log/checkpoint")
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return must(io.ReadAll(response.Body))
}
