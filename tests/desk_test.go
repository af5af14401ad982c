package tests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

// A desk is one person's folder, environment and stored state.
type desk struct {
	t              *testing.T
	binary, folder string
	env            []string
}

func newDesk(t *testing.T, binary string) *desk {
	return &desk{t, binary, t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "ASSAY_HOME=" + t.TempDir()}}
}

// within returns the same desk, reporting to a subtest.
func (d *desk) within(t *testing.T) *desk {
	inner := *d
	inner.t = t
	return &inner
}

// exec runs a program, which must exit with the given code, and returns both of its outputs.
func (d *desk) exec(exitCode int, stdin []byte, program string, args ...string) (stdout, stderr string) {
	d.t.Helper()
	var out, errOut bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir = d.folder
	command.Env = d.env
	command.Stdin = bytes.NewReader(stdin)
	command.Stdout = &out
	command.Stderr = &errOut
	err := command.Run()
	if command.ProcessState.ExitCode() != exitCode {
		d.t.Fatalf("%s %q: %v, want exit %d\n%.2000s%.2000s", filepath.Base(program), args, err, exitCode, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func (d *desk) assay(exitCode int, args ...string) string {
	d.t.Helper()
	stdout, stderr := d.exec(exitCode, nil, d.binary, args...)
	return stdout + stderr
}

func (d *desk) read(name string) []byte        { return testkit.Read(d.t, d.folder, name) }
func (d *desk) write(name string, data []byte) { testkit.Write(d.t, d.folder, name, data) }

// expect verifies one file. Each want is a finding's code, or a check as NAME=STATUS.
func (d *desk) expect(exitCode int, args []string, wants ...string) {
	d.t.Helper()
	stdout, _ := d.exec(exitCode, nil, d.binary, append([]string{"verify", "--format", "json"}, args...)...)
	file := testkit.JSON[struct{ Files []verify.Result }](d.t, []byte(stdout)).Files[0]
	got := " "
	for _, c := range file.Checks {
		got += fmt.Sprintf("%s=%s ", c.Name, c.Status)
	}
	for _, finding := range file.Findings {
		got += string(finding.Code) + " "
	}
	for _, want := range wants {
		if !strings.Contains(got, " "+want+" ") {
			d.t.Errorf("verify %q: %s is not among%s", args, want, got)
		}
	}
}

func mustContain(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}

// newKey makes an SSH key, and adds it to the file "allowed" under its own name.
func (d *desk) newKey(name, kind, passphrase string) {
	d.exec(0, nil, testkit.Program(d.t, "ssh-keygen"), "-q", "-t", kind, "-N", passphrase, "-f", name)
	allowed, err := os.OpenFile(filepath.Join(d.folder, "allowed"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = fmt.Fprintf(allowed, "%s@example.org %s", name, d.read(name+".pub"))
	}
	if err := errors.Join(err, allowed.Close()); err != nil {
		d.t.Fatal(err)
	}
}
