package tests

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

// A site is a registry behind a reverse proxy, whose address stays the same when the servers restart.
type site struct {
	operator
	t      *testing.T
	url    string
	apiKey string

	replicas []*replica
	targets  atomic.Pointer[[]*url.URL]
	requests atomic.Int64
	// stripsProofs makes the proxy drop the header that asks for a proof.
	stripsProofs atomic.Bool
}

// eachSite runs a test on both databases, against a registry that serves [registrytest.Records].
func eachSite(t *testing.T, binary string, test func(*testing.T, *site)) {
	registrytest.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := &site{operator: operator{t, binary, place}, t: t}
		s.run(registrytest.Records, "import", "-")
		s.apiKey = s.operator.apiKey("issuer")
		proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: s.route})
		t.Cleanup(proxy.Close)
		s.url = proxy.URL
		s.serve(1)
		test(t, s)
	})
}

// route gives each request to the next replica in turn.
func (s *site) route(request *httputil.ProxyRequest) {
	targets := *s.targets.Load()
	request.SetURL(targets[s.requests.Add(1)%int64(len(targets))])
	if s.stripsProofs.Load() {
		request.Out.Header.Del("Assay-Log")
	}
}

// serve replaces the running servers with some new ones.
func (s *site) serve(replicas int, flags ...string) {
	s.stop()
	var targets []*url.URL
	for range replicas {
		started := s.start(append([]string{"--quiet", "--anonymous-limit", "1000000"}, flags...)...)
		s.replicas = append(s.replicas, started)
		targets = append(targets, registrytest.Must(url.Parse(started.awaitURL())))
	}
	s.targets.Store(&targets)
}

func (s *site) stop() {
	for _, running := range s.replicas {
		running.kill()
	}
	s.replicas = nil
}

// backUpEverything copies the data folder and the database. The function that it returns restores both.
func (s *site) backUpEverything(name string) (restore func()) {
	s.stop()
	defer s.serve(1)
	restoreDatabase := func() {} // SQLite's is in the folder
	if s.place.Database != "" {
		restoreDatabase = registrytest.SaveDatabase(s.t, s.place, name)
	}
	backup := filepath.Join(s.t.TempDir(), name)
	testkit.ReplaceFolder(s.t, backup, s.place.Data)
	return func() {
		s.stop()
		restoreDatabase()
		testkit.ReplaceFolder(s.t, s.place.Data, backup)
		s.serve(1)
	}
}

// logLine returns one of the lines of assay registry log show, such as "Origin".
func (s *site) logLine(label string) string {
	_, rest, _ := strings.Cut(s.run("", "log", "show"), label+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// publicKey returns the key that clients give in --trust-key.
func (s *site) publicKey() string {
	response, err := http.Get(s.url + "/v1/keys")
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	keys := testkit.JSON[npcwire.KeyList](s.t, registrytest.Must(io.ReadAll(response.Body)))
	return keys.Responses.Current.PublicKey
}

// A visitor is a user of a site.
type visitor struct {
	*desk
	home string
}

// outsider returns a new user who has no API key.
func (s *site) outsider() visitor {
	v := visitor{desk: newDesk(s.t, s.binary), home: s.t.TempDir()}
	v.env = append(v.env, "ASSAY_HOME="+v.home, "NPC_VERIFY_API_URL="+s.url)
	return v
}

// customer returns a new user who has one.
func (s *site) customer() visitor {
	v := s.outsider()
	v.env = append(v.env, "NPC_VERIFY_API_KEY="+s.apiKey)
	return v
}

// files returns the content of the files in the user's home that match a pattern.
func (v visitor) files(pattern string) string {
	var content string
	for _, path := range registrytest.Must(filepath.Glob(filepath.Join(v.home, pattern))) {
		content += string(testkit.Read(v.t, path))
	}
	return content
}

// withheld asks about the credential c-1. There must be no answer, and the error must hold each of wants.
func (v visitor) withheld(wants ...string) {
	v.t.Helper()
	stdout, stderr := v.exec(2, nil, v.binary, askAboutC1...)
	if stdout != "" {
		v.t.Errorf("an answer was printed: %s", stdout)
	}
	mustContain(v.t, stderr, wants...)
}

// callTool calls one tool of a new MCP server, and returns all that the server wrote.
func (v visitor) callTool(name, arguments string, flags ...string) string {
	v.t.Helper()
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
	reply, _ := v.exec(0, []byte(initializeMCP+call), v.binary, append([]string{"mcp"}, flags...)...)
	return reply
}
