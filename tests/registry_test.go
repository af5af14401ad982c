package tests

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

func newClient(url, apiKey string, settings *tls.Config) *npc.Client {
	return rt.Must(npc.NewClient(npc.Config{URL: url, APIKey: apiKey, PinOnFirstUse: true, TLS: settings}))
}

// stands asks about a credential, and insists on a bound answer with the wanted standing.
func stands(t *testing.T, client *npc.Client, credential string, want npc.Standing) *npc.Answer {
	t.Helper()
	answer, err := client.Ask(t.Context(), npc.Question{Kind: npc.Credential, Subject: credential})
	if err != nil || answer.Standing != want || !answer.Bound {
		t.Fatalf("%s: got %+v, %v; want %s", credential, answer, err, want)
	}
	return answer
}

// issue returns the id on a receipt, or "" if the request was not acknowledged.
func issue(url, apiKey, idempotencyKey string) string {
	request := rt.Must(http.NewRequest(http.MethodPost, url+"/v1/attestations", strings.NewReader(
		`{"subject_type":"agent","subject_id":"a","verdict":"verified","tested_at":"2026-01-01","findings_summary":"ok"}`)))
	request.Header.Set("Authorization", "Bearer "+apiKey)
	request.Header.Set("Idempotency-Key", idempotencyKey)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer reply.Body.Close()
	var receipt struct{ ID string }
	_ = json.NewDecoder(reply.Body).Decode(&receipt) // a cut receipt acknowledges nothing
	return receipt.ID
}

func TestRegistry(t *testing.T) {
	binary := testkit.Binary(t)
	for name, test := range map[string]func(*testing.T, operator){
		"two replicas": testTwoReplicas, "killed during writes": testKilledDuringWrites,
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) { test(t, operator{t, binary, place}) })
		})
	}
	t.Run("two replicas behind PgBouncer", func(t *testing.T) { testTwoReplicas(t, operator{t, binary, rt.PgBouncer(t)}) })
	t.Run("signal during a rotation", func(t *testing.T) { testSignalDuringRotation(t, operator{t, binary, rt.SQLite(t)}) })
	t.Run("database outage", func(t *testing.T) { testOutage(t, operator{t, binary, rt.Postgres(t)}) })
	t.Run("demonstration over TLS", func(t *testing.T) { testDemoOverTLS(t, operator{t, binary, rt.SQLite(t)}) })
	t.Run("independent RFC 9421 check", func(t *testing.T) { testIndependentCheck(t, operator{t, binary, rt.SQLite(t)}) })
}

func testTwoReplicas(t *testing.T, o operator) {
	first, second := o.start(), o.start()
	urls := []string{first.awaitURL(), second.awaitURL()}
	o.run(rt.Records, "import", "-")
	apiKey := o.apiKey("issuer")
	clients := []*npc.Client{newClient(urls[0], apiKey, nil), newClient(urls[1], apiKey, nil)}
	agreedKey := func(want npc.Standing) string {
		a := stands(t, clients[0], "c-1", want)
		b := stands(t, clients[1], "c-1", want)
		if a.KeyID != b.KeyID {
			t.Fatalf("the replicas sign with %s and %s", a.KeyID, b.KeyID)
		}
		return a.KeyID
	}
	before := agreedKey(npc.InForce)

	var load sync.WaitGroup
	receipts := make([]string, 6)
	for i := range receipts {
		load.Go(func() {
			receipts[i] = issue(urls[i%2], apiKey, "the same")
			for range 40 {
				if _, err := clients[i%2].Ask(t.Context(), npc.Question{Kind: npc.Agent, Subject: "a-1"}); err != nil {
					t.Errorf("during the rotation: %v", err)
				}
			}
		})
	}
	o.run("", "key", "rotate")
	o.run("", "key", "rotate", "--purpose", "issuer")
	load.Wait()
	if receipts[0] == "" || strings.Join(receipts, "") != strings.Repeat(receipts[0], len(receipts)) {
		t.Errorf("one idempotency key gave %q", receipts)
	}
	o.run("", "revoke", "credential", "c-1")
	if agreedKey(npc.Withdrawn) == before {
		t.Error("the key did not change")
	}
	o.run("", "audit")
}

func testKilledDuringWrites(t *testing.T, o operator) {
	apiKey := o.apiKey("issuer")
	var acknowledged []string
	for round := range 10 {
		server := o.start()
		url := server.awaitURL()
		receipts := make(chan string)
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				for n := 0; ; n++ {
					id := issue(url, apiKey, fmt.Sprint(round, writer, n))
					if id == "" {
						return
					}
					receipts <- id
				}
			})
		}
		go func() {
			writers.Wait()
			close(receipts)
		}()
		killAt := len(acknowledged) + 1 + 3*round
		for id := range receipts {
			acknowledged = append(acknowledged, id)
			if len(acknowledged) == killAt {
				server.kill()
			}
		}
		if len(acknowledged) < killAt {
			t.Fatalf("round %d: the server failed before it was killed", round)
		}
	}
	stored := o.run("", "export")
	for _, id := range acknowledged {
		if !strings.Contains(stored, id) {
			t.Errorf("%s was acknowledged, and is lost", id)
		}
	}
	o.run("", "audit")
}

// testSignalDuringRotation stops each rotation as soon as its new key is on disk, which is just before its commit.
func testSignalDuringRotation(t *testing.T, o operator) {
	if runtime.GOOS == "windows" {
		t.Skip("it sends a signal")
	}
	o.apiKey("verifier") // this makes the registry
	keyFiles := func() []string { return rt.Must(filepath.Glob(filepath.Join(o.place.Data, "keys", "*.pem"))) }
	for delay := range 5 {
		before := keyFiles()
		rotation := o.command("key", "rotate")
		if err := rotation.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); slices.Equal(keyFiles(), before); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the rotation made no key")
			}
		}
		time.Sleep(time.Duration(delay) * 5 * time.Millisecond)
		_ = rotation.Process.Signal(syscall.SIGTERM) // it may have ended already
		_ = rotation.Wait()                          // it may fail, if the signal came before the commit
		o.run("", "audit")
	}
}

// A cable carries connections to a database, and can be pulled.
type cable struct {
	net.Listener
	mu     sync.Mutex
	pulled bool
	open   []net.Conn
}

func (c *cable) carry(to string) {
	for {
		near, err := c.Accept()
		if err != nil {
			return
		}
		c.mu.Lock()
		if c.pulled {
			near.Close()
		} else {
			far := rt.Must(net.Dial("tcp", to))
			c.open = append(c.open, near, far)
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
		c.mu.Unlock()
	}
}

func (c *cable) setPulled(pulled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pulled = pulled
	for _, connection := range c.open {
		connection.Close()
	}
}

func testOutage(t *testing.T, o operator) {
	o.run(rt.Records, "import", "-")
	apiKey := o.apiKey("verifier")
	database := rt.Must(url.Parse(o.place.Database))
	link := &cable{Listener: rt.Must(net.Listen("tcp", "127.0.0.1:0"))}
	defer link.Close()
	defer link.setPulled(true)
	go link.carry(database.Host)
	database.Host = link.Addr().String()
	o.place.Database = database.String()

	client := newClient(o.start().awaitURL(), apiKey, nil)
	stands(t, client, "absent", npc.Unknown)
	link.setPulled(true)
	// The client passes on a refusal's words only if they are signed.
	answer, err := client.Ask(t.Context(), npc.Question{Kind: npc.Credential, Subject: "absent"})
	if err == nil || !strings.Contains(err.Error(), "503") || !strings.Contains(err.Error(), "cannot reach its records") {
		t.Errorf("got %+v, %v", answer, err)
	}
	link.setPulled(false)
	stands(t, client, "c-1", npc.InForce)
}

func testDemoOverTLS(t *testing.T, o operator) {
	lender := httptest.NewTLSServer(nil) // only for its loopback certificate
	lender.Close()
	certificate := lender.TLS.Certificates[0]
	folder := t.TempDir()
	write := func(kind string, der []byte) string {
		return testkit.Write(t, folder, kind, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	server := o.start("--demo", "--tls-cert", write("CERTIFICATE", certificate.Certificate[0]),
		"--tls-key", write("PRIVATE KEY", rt.Must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))))
	url := server.awaitURL()
	if runtime.GOOS == "windows" {
		t.Skip("the rest reads Unix shell lines, and sends a signal")
	}
	trustingLender := lender.Client().Transport.(*http.Transport).TLSClientConfig
	client := newClient(url, server.printed("export NPC_VERIFY_API_KEY="), trustingLender)
	offered := strings.Fields(server.printed("assay ask credential "))
	for i, want := range []npc.Standing{npc.InForce, npc.Lapsed, npc.Withdrawn} {
		stands(t, client, offered[i], want)
	}
	if err := server.Process.Signal(syscall.SIGTERM); err != nil || server.Wait() != nil {
		t.Errorf("no clean stop: %v, %v", err, server.ProcessState)
	}
}

func testIndependentCheck(t *testing.T, o operator) {
	command := node(t, "--test", "binding.test.js")
	o.run(rt.Records, "import", "-")
	command.Env = append(os.Environ(), "NPC_VERIFY_API_KEY="+o.apiKey("verifier"), "NPC_VERIFY_API_URL="+o.start().awaitURL())
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
