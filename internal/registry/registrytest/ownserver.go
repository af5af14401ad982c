package registrytest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// A PostgresServer is one that a test has to itself, so that it can read the server's files.
type PostgresServer struct {
	// URL is that of the superuser assay.
	URL    string
	Folder string
	port   int
}

// URLAs returns the URL of one of the server's databases. No user needs a password.
func (s PostgresServer) URLAs(user, database string) string {
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/%s?sslmode=disable", user, s.port, database)
}

// OwnPostgres runs a PostgreSQL server until the test ends.
func OwnPostgres(t testing.TB) PostgresServer {
	t.Helper()
	// The folder of t.TempDir is closed to the user that the server runs as.
	folder := Must(os.MkdirTemp("", "assay-own-postgres-"))
	t.Cleanup(func() { _ = os.RemoveAll(folder) }) // the system clears what is left
	run := postgresRunner(t, folder)

	free := Must(net.Listen("tcp", "127.0.0.1:0"))
	server := PostgresServer{Folder: folder, port: free.Addr().(*net.TCPAddr).Port}
	server.URL = server.URLAs("assay", "postgres")
	free.Close()

	run("initdb", "--pgdata=data", "--username=assay", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=log", fmt.Sprintf(
		"--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off", server.port))
	t.Cleanup(func() { run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") })
	return server
}

// postgresRunner returns a function that runs one of PostgreSQL's programs in a folder.
func postgresRunner(t testing.TB, folder string) func(program string, args ...string) {
	t.Helper()
	// Debian keeps the programs off the PATH.
	installed := Must(filepath.Glob("/usr/lib/postgresql/*/bin/initdb"))
	if installed == nil {
		installed = []string{testkit.Program(t, "initdb")}
	}
	mustRun := func(words ...string) {
		command := exec.Command(words[0], words[1:]...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", words, err, output)
		}
	}
	return func(program string, args ...string) {
		words := append([]string{filepath.Join(filepath.Dir(installed[0]), program)}, args...)
		if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
			mustRun("chown", "postgres", folder)
			words = append([]string{"runuser", "-u", "postgres", "--"}, words...)
		}
		mustRun(words...)
	}
}
