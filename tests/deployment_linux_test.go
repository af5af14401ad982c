package tests

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/internal/testkit"
)

// A deployment is a registry behind nginx, set up from the two files that the manual ships.
// Only their addresses and paths are replaced.
type deployment struct {
	// url is the public address, with TLS and a path prefix.
	url string
	// folder holds the certificate, and the logs of both servers.
	folder      string
	certificate string
	publicKey   string
}

func deploy(t *testing.T, o operator) deployment {
	nginx := testkit.Program(t, "nginx")
	address := freeAddress(t)
	d := deployment{url: "https://" + address + "/verify", folder: t.TempDir()}
	d.certificate = filepath.Join(d.folder, "fullchain.pem")
	mustRun(t, testkit.Program(t, "openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
		"-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
		"-keyout", filepath.Join(d.folder, "privkey.pem"), "-out", d.certificate)

	server := o.launch(d.serverCommand(t, o))
	upstream := server.awaitURL()
	d.publicKey = server.printed("Public key, for clients to trust: ")

	site := testkit.Read(t, testkit.Repo("docs", "registry", "nginx.conf"))
	site = testkit.Replace(t, site, "listen 443", "listen "+address)
	site = testkit.Replace(t, site, "http://127.0.0.1:8787", upstream)
	site = []byte(strings.ReplaceAll(string(site), "/etc/ssl/college.example", d.folder))
	testkit.Write(t, d.folder, "site.conf", site)
	proxy := exec.Command(nginx, "-p", d.folder, "-c", testkit.Write(t, d.folder, "nginx.conf", []byte(nginxDefaults)))
	proxy.Stderr = d.logFile(t, "nginx.log")
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = proxy.Process.Signal(syscall.SIGTERM) // it may have ended already
		_ = proxy.Wait()
	})
	d.awaitListener(t, address)
	return d
}

// nginxDefaults stands for a system's own settings. As many do, it compresses answers and logs every address.
const nginxDefaults = `daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
	gzip on; gzip_types *; access_log access.log;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
	include site.conf;
}`

// serverCommand has systemd check the unit, and returns the command that the unit would run.
func (d deployment) serverCommand(t *testing.T, o operator) *exec.Cmd {
	unit := testkit.Read(t, testkit.Repo("docs", "registry", "assay-registry.service"))
	unit = testkit.Replace(t, unit, "/usr/local/bin/assay", o.binary)
	unitFile := testkit.Write(t, t.TempDir(), "assay-registry.service", unit)
	complaints := mustRun(t, testkit.Program(t, "systemd-analyze"), "verify", unitFile)
	if strings.Contains(complaints, "assay-registry") {
		t.Error(complaints)
	}

	line := regexp.MustCompile(`(?m)^ExecStart=((?:.*\\\n)*.*)`).FindSubmatch(unit)[1]
	line = testkit.Replace(t, line, "/var/lib/assay", `"$1"`)
	line = testkit.Replace(t, line, "127.0.0.1:8787", "127.0.0.1:0")
	line = testkit.Replace(t, line, "https://college.example/verify", d.url)
	command := exec.Command("sh", "-c", "exec "+string(line), "sh", o.place.Data)
	command.Env = []string{} // a service has no home, and none of a user's variables
	command.Stderr = d.logFile(t, "registry.log")
	return command
}

func (d deployment) logFile(t *testing.T, name string) *os.File {
	file, err := os.Create(filepath.Join(d.folder, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func (d deployment) awaitListener(t *testing.T, address string) {
	for range 600 {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("nginx did not start: %s", testkit.Read(t, d.folder, "nginx.log"))
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// mustRun returns all the output of a program that must succeed.
func mustRun(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatal(fmt.Sprintln(program, args, err), string(output))
	}
	return strings.TrimSpace(string(output))
}
