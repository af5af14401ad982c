package tests

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
)

// An operator runs the binary's registry commands on one registry.
type operator struct {
	t      testing.TB
	binary string
	place  registry.Options
}

func (o operator) command(args ...string) *exec.Cmd {
	command := exec.Command(o.binary, append([]string{"registry", "--data", o.place.Data}, args...)...)
	command.Env = append(os.Environ(), "ASSAY_DATABASE_URL="+o.place.Database)
	return command
}

// run returns the standard output of a command that must succeed.
func (o operator) run(stdin string, args ...string) string {
	o.t.Helper()
	var stderr bytes.Buffer
	command := o.command(args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	output, err := command.Output()
	if err != nil {
		o.t.Fatalf("%s: %v\n%s%s", args, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (o operator) apiKey(role string) string {
	return o.run("", "api-key", "create", "--role", role, "--rate-limit", "100000000")
}

// A replica is a running assay registry serve.
type replica struct {
	*exec.Cmd
	t      testing.TB
	output *bufio.Scanner
}

// start does not wait, so that several replicas can start at once.
func (o operator) start(args ...string) *replica {
	o.t.Helper()
	return o.launch(o.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...))
}

func (o operator) launch(command *exec.Cmd) *replica {
	o.t.Helper()
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		o.t.Fatal(err)
	}
	r := &replica{command, o.t, bufio.NewScanner(output)}
	o.t.Cleanup(r.kill)
	return r
}

// printed returns the rest of the next line of output that has a prefix.
func (r *replica) printed(prefix string) string {
	r.t.Helper()
	for r.output.Scan() {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(r.output.Text()), prefix); ok {
			return rest
		}
	}
	r.t.Fatalf("the server ended without printing %q", prefix)
	return ""
}

// awaitURL returns the server's address once it listens. Call it once.
func (r *replica) awaitURL() string { return r.printed("Listening on ") }

func (r *replica) kill() {
	_ = r.Process.Kill() // it may have ended already
	_ = r.Wait()
}
