package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

func TestRegistryLog(t *testing.T) {
	binary := testkit.Binary(t)
	for name, test := range map[string]func(*testing.T, operator){
		"no false alarm":        testNoFalseAlarm,
		"killed while logging":  testKilledWhileLogging,
		"a loss, and a new log": testLossAndNewLog,
		"from the last release": testUpgrade,
	} {
		t.Run(name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) { test(t, operator{t, binary, place}) })
		})
	}
	t.Run("no false alarm behind PgBouncer", func(t *testing.T) {
		testNoFalseAlarm(t, operator{t, binary, rt.PgBouncer(t)})
	})
}

// A logReader checks proofs and checkpoints strictly: unlike a real client, it never asks a second time.
type logReader struct {
	log    logwire.Log
	apiKey string

	mu     sync.Mutex
	newest logwire.Checkpoint
}

func newLogReader(t *testing.T, url, apiKey string) *logReader {
	l := &logReader{apiKey: apiKey}
	keys := testkit.JSON[npcwire.KeyList](t, rt.Must(l.fetcher(url)("/v1/keys")))
	l.log = rt.Must(logwire.ParseLog(*keys.Log))
	l.newest = rt.Must(l.log.Open(rt.Must(l.fetcher(url)(logwire.CheckpointPath))))
	return l
}

func (l *logReader) get(address string) ([]byte, http.Header, error) {
	request := rt.Must(http.NewRequest(http.MethodGet, address, nil))
	request.Header.Set("Authorization", "Bearer "+l.apiKey)
	request.Header.Set(logwire.RequestHeader, logwire.RequestValue)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: status %d: %s", address, response.StatusCode, body)
	}
	return body, response.Header, err
}

func (l *logReader) fetcher(url string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		body, _, err := l.get(url + path)
		return body, err
	}
}

// ask checks the answer about a product, from one replica, against the tiles of another.
func (l *logReader) ask(url, tilesURL, product string) error {
	l.mu.Lock()
	before := l.newest
	l.mu.Unlock()
	body, header, err := l.get(url + "/v1/products/" + product)
	if err != nil {
		return err
	}
	proof, err := logwire.ParseHeaders(header.Get)
	if err != nil {
		return err
	}
	answer := logwire.Answer{Kind: "product", Body: rt.Must(strictjson.Decode(body, npcwire.MaxDepth)), Time: time.Now()}
	inclusion, err := l.log.Verify(answer, proof)
	if err != nil {
		return err
	}
	if err := logwire.NewTree(inclusion.Checkpoint, l.fetcher(tilesURL)).Extends(before); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if inclusion.Checkpoint.Size > l.newest.Size {
		l.newest = inclusion.Checkpoint
	}
	return nil
}

func productLines(prefix, name string, count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"kind":"product","tag_id":"%s%d","status":"authentic","name":"%s","creator":"C",`+
			`"attestation_id":"att_1"}`+"\n", prefix, i, name)
	}
	return lines.String()
}

func testNoFalseAlarm(t *testing.T, o operator) {
	o.run(rt.Records+productLines("n-", "First", 4), "import", "-")
	apiKey := o.apiKey("issuer")
	witness := rt.NewWitness(t, "witness")
	flags := []string{"--anonymous-limit", "1000000", "--witness", witness.Flag()}
	first, second := o.start(flags...), o.start(flags...)
	urls := []string{first.awaitURL(), second.awaitURL()}
	reader := newLogReader(t, urls[0], apiKey)
	sizeBefore := reader.newest.Size

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var load errgroup.Group
	for i := range 4 {
		load.Go(func() (err error) {
			for n := i; err == nil && ctx.Err() == nil; n++ {
				err = reader.ask(urls[n%2], urls[(n+1)%2], fmt.Sprint("n-", i))
			}
			return err
		})
	}
	for i, url := range urls {
		load.Go(func() error {
			for n := range 15 {
				if issue(url, apiKey, fmt.Sprint(i, n)) == "" {
					return errors.New("an issuance was refused")
				}
			}
			return nil
		})
	}
	o.run(productLines("n-", "Second", 260), "import", "-")
	o.run("", "revoke", "product", "n-0")
	o.run("", "audit")
	o.run("", "key", "rotate")
	o.run("", "revoke", "attestation", "att_1")
	stop()
	if err := errors.Join(load.Wait(), reader.ask(urls[0], urls[1], "n-259")); err != nil {
		t.Fatal(err)
	}
	if added := reader.newest.Size - sizeBefore; added != 2*15+260+3 {
		t.Errorf("the log grew by %d leaves", added)
	}
	awaitCosignature(t, reader, urls[1], witness)
	o.run("", "audit")
}

func awaitCosignature(t *testing.T, reader *logReader, url string, witness *rt.Witness) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		_, err := witness.Cosignature(rt.Must(reader.fetcher(url)(logwire.CheckpointPath)))
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// testKilledWhileLogging kills a server that is issuing, and an import beside it, at many moments.
// Whatever a client was shown before must be part of the log afterwards.
func testKilledWhileLogging(t *testing.T, o operator) {
	const importSize = 40
	o.run(rt.Records, "import", "-")
	apiKey := o.apiKey("issuer")
	server := o.start("--anonymous-limit", "1000000")
	url := server.awaitURL()
	reader := newLogReader(t, url, apiKey)
	for round := range 8 {
		importing := o.command("import", "-")
		importing.Stdin = strings.NewReader(productLines(fmt.Sprint("r", round, "-"), "Killed", importSize))
		if err := importing.Start(); err != nil {
			t.Fatal(err)
		}
		var load sync.WaitGroup
		load.Go(func() {
			for n := 0; issue(url, apiKey, fmt.Sprint(round, n)) != ""; n++ {
				_ = reader.ask(url, url, "p-1") // the server may die at any point
			}
		})
		time.Sleep(time.Duration(round*round) * 8 * time.Millisecond)
		_ = importing.Process.Kill() // it may have ended already
		server.kill()
		_ = importing.Wait()
		load.Wait()

		server = o.start("--anonymous-limit", "1000000")
		url = server.awaitURL()
		if err := reader.ask(url, url, "p-1"); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
	o.run("", "audit")
	if imported := strings.Count(o.run("", "export"), "Killed"); imported%importSize != 0 {
		t.Errorf("%d records were imported, so a part of a file was", imported)
	}
}

// ends runs a command that must end with an exit code, and say each of wants.
func (o operator) ends(exitCode int, args []string, wants ...string) {
	o.t.Helper()
	command := o.command(args...)
	output, _ := command.CombinedOutput() // the exit code is checked below
	for _, want := range wants {
		if command.ProcessState.ExitCode() != exitCode || !strings.Contains(string(output), want) {
			o.t.Errorf("%s: got %v, and no %q in:\n%s", args, command.ProcessState, want, output)
		}
	}
}

func testLossAndNewLog(t *testing.T, o operator) {
	o.run(rt.Records, "import", "-")
	apiKey := o.apiKey("verifier")
	oldOrigin := strings.Fields(o.run("", "log", "show"))[1]
	restore := rt.SaveDatabase(t, o.place, "older")
	o.run("", "revoke", "product", "p-1")
	restore()

	o.ends(1, []string{"audit"}, "older copy", "1 problem")
	for _, args := range [][]string{
		{"serve", "--listen", "127.0.0.1:0"}, {"revoke", "product", "p-1"}, {"key", "rotate"},
	} {
		o.ends(2, args, "holds 9 changes, but the registry has signed for 10", "assay registry log restart")
	}
	o.ends(0, []string{"list"}, "warning: the database does not match", "p-1")
	o.ends(0, []string{"export"}, "warning: the database does not match", "p-1")
	o.ends(2, []string{"log", "restart"}, "--reason")

	restarted := o.run("", "log", "restart", "--reason", "A disk failed.")
	if !strings.Contains(restarted, "Replaces: "+oldOrigin) || !strings.HasSuffix(restarted, "0 problems") {
		t.Errorf("got:\n%s", restarted)
	}
	o.run("", "revoke", "product", "p-1")
	url := o.start().awaitURL()
	reader := newLogReader(t, url, apiKey)
	if err := reader.ask(url, url, "p-1"); err != nil || reader.log.Origin() == oldOrigin {
		t.Errorf("got %s and %v", reader.log.Origin(), err)
	}
}

// testUpgrade has the last release make a registry, and then ask it once it has a log.
func testUpgrade(t *testing.T, o operator) {
	released := operator{t, os.Getenv("ASSAY_TEST_RELEASED"), o.place}
	if released.binary == "" {
		testkit.Missing(t, "the path of the last release's binary in ASSAY_TEST_RELEASED")
	}
	released.run(rt.Records+productLines("n-", "First", 270), "import", "-")
	released.run("", "key", "rotate", "--purpose", "issuer")
	released.run("", "key", "rotate", "--compromised")
	released.run(productLines("n-", "Second", 2), "import", "-")
	released.run("", "revoke", "product", "n-1")
	released.run("", "attest", "--claim", rt.Claim, "--verdict", "not_verified", "--findings", "It broke.")
	apiKey := released.apiKey("verifier")
	history := released.run("", "list", "--history", "--json")
	exported := released.run("", "export")

	oldServer := released.start()
	url := oldServer.awaitURL()
	client := releasedClient{t: t, binary: released.binary, home: t.TempDir(), url: url, apiKey: apiKey}
	before := client.askAboutEverything()
	oldServer.kill()

	// The client has pinned this address, and two replicas start the log together.
	first, second := o.start("--listen", strings.TrimPrefix(url, "http://")), o.start()
	first.awaitURL()
	secondURL := second.awaitURL()
	if after := client.askAboutEverything(); after != before {
		t.Errorf("the released client got\n%s\nand then\n%s", before, after)
	}
	if o.run("", "list", "--history", "--json") != history || o.run("", "export") != exported {
		t.Error("the records changed")
	}
	reader := newLogReader(t, url, apiKey)
	for _, product := range []string{"p-1", "n-0", "n-1", "n-269"} {
		if err := reader.ask(url, secondURL, product); err != nil {
			t.Errorf("%s: %v", product, err)
		}
	}
	o.run("", "audit")
	released.ends(2, []string{"revoke", "product", "n-0"}, "upgrade assay")
}

type releasedClient struct {
	t                         *testing.T
	binary, home, url, apiKey string
}

// askAboutEverything returns the exit code and the verdict of an answer of each kind.
func (c releasedClient) askAboutEverything() string {
	var outcomes []string
	for _, question := range [][]string{
		{"credential", "c-1"}, {"credential", "c-old"}, {"credential", "absent"}, {"product", "n-0"}, {"product", "n-1"},
		{"agent", "a-1"}, {"claim", rt.Claim},
	} {
		command := exec.Command(c.binary, "ask", question[0], question[1], "--json")
		command.Env = append(os.Environ(), "ASSAY_HOME="+c.home, "NPC_VERIFY_API_URL="+c.url, "NPC_VERIFY_API_KEY="+c.apiKey)
		output, _ := command.Output() // the exit code is part of the outcome
		var answer struct{ Assay struct{ Standing string } }
		if err := json.Unmarshal(output, &answer); err != nil || answer.Assay.Standing == "" {
			c.t.Fatalf("%s: got %v and %s", question, command.ProcessState, output)
		}
		outcomes = append(outcomes, fmt.Sprint(question, command.ProcessState, answer.Assay.Standing))
	}
	return strings.Join(outcomes, "\n")
}
