package tests

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

// These tests take the seat of a user who asks a registry that loses its history, or is honest and busy.
func TestClientsOfTheLog(t *testing.T) {
	binary := testkit.Binary(t)
	for name, test := range map[string]func(*testing.T, *site){
		"an older database":       testClientOfOlderDatabase,
		"an older whole folder":   testClientOfOlderFolder,
		"two histories":           testClientOfTwoHistories,
		"a new log":               testClientOfNewLog,
		"files and saved answers": testVerifyAfterRollback,
		"forgotten keys":          testRollbackAfterForgetting,
		"stripped proofs":         testClientBehindStrippingProxy,
		"a home without writes":   testClientThatDoesNotWrite,
		"witnesses":               testClientThatRequiresWitnesses,
		"two busy replicas":       testClientsOfBusyReplicas,
	} {
		t.Run(name, func(t *testing.T) { eachSite(t, binary, test) })
	}
}

var askAboutC1 = []string{"ask", "credential", "c-1"}

func testClientOfOlderDatabase(t *testing.T, s *site) {
	user := s.customer()
	restore := registrytest.SaveDatabase(t, s.place, "yesterday")
	s.run("", "revoke", "credential", "c-1")
	user.assay(1, askAboutC1...)
	restore()

	// The server notices this itself, so a newcomer is told too.
	for _, asker := range []visitor{user, s.customer()} {
		asker.withheld("has lost or changed part of its history", "a revocation may have been lost")
	}
	mustContain(t, s.outsider().assay(2, "monitor"), "has lost or changed part of its history")
}

func testClientOfOlderFolder(t *testing.T, s *site) {
	pinning := s.customer()
	configured := s.customer()
	configured.env = append(configured.env, "ASSAY_TRUST_KEYS="+s.publicKey())
	users := []visitor{pinning, configured}

	oldRoot := s.logLine("Root")
	restoreYesterday := s.backUpEverything("yesterday")
	s.run("", "revoke", "credential", "c-1")
	newRoot := s.logLine("Root")
	for _, user := range users {
		mustContain(t, user.assay(1, askAboutC1...), "NO  credential c-1", "logged       yes", "no witness policy was given")
	}
	restoreToday := s.backUpEverything("today")

	restoreYesterday()
	for _, user := range users {
		user.withheld("rolled back", "a revocation may have been lost", filepath.Join(user.home, "evidence"))
		mustContain(t, user.files("evidence/*.json"), `"kind": "rollback"`, oldRoot, newRoot)
		mustContain(t, user.files("checkpoints.json"), newRoot)
	}
	mustContain(t, pinning.assay(2, "ask", "credential", "c-1", "absent", "--json"), `"subject_id":"absent","error"`)
	mustContain(t, pinning.callTool("verify_credential", `{"credential_id":"c-1"}`), `"isError":true`, "rolled back")
	mustContain(t, pinning.assay(2, "monitor"), "rolled back")

	// Once the entries are back, nothing needs approval.
	restoreToday()
	s.run("", "revoke", "credential", "c-old")
	for _, user := range users {
		mustContain(t, user.assay(0, "ask", "product", "p-1", "--json"), `"logged":true,"witnessed":false`)
	}
}

func testClientOfTwoHistories(t *testing.T, s *site) {
	user := s.customer()
	restore := s.backUpEverything("yesterday")
	s.run("", "revoke", "credential", "c-1")
	firstRoot := s.logLine("Root")
	user.assay(1, askAboutC1...)
	restore()

	// The second history is first as long as the other, and then longer.
	for _, change := range [][]string{{"revoke", "credential", "c-old"}, {"revoke", "product", "p-1"}} {
		s.run("", change...)
		user.withheld("has forked")
		mustContain(t, user.files("evidence/fork-*.json"), firstRoot, s.logLine("Root"))
	}
}

func testClientOfNewLog(t *testing.T, s *site) {
	user := s.customer()
	restore := s.backUpEverything("yesterday")
	s.run("", "revoke", "credential", "c-1")
	user.assay(0, "ask", "product", "p-1", "--save", "product.json")
	oldOrigin := s.logLine("Origin")
	restore()
	s.run("", "log", "restart", "--reason", "A disk failed")
	s.run("", "revoke", "credential", "c-1")
	origin := s.logLine("Origin")

	asksForApproval := []string{"new log", "A disk failed", "assay pins approve-log " + s.url + " " + origin}
	user.withheld(asksForApproval...)
	user.assay(2, "pins", "approve-log", s.url)
	user.assay(0, "pins", "approve-log", oldOrigin)
	user.withheld(asksForApproval...)

	user.assay(0, "pins", "approve-log", s.url, origin)
	mustContain(t, user.assay(0, "pins", "list"), oldOrigin, origin+"  not seen yet")
	mustContain(t, user.assay(1, askAboutC1...), "withdrawn", origin)
	user.expect(0, []string{"--registry", "product.json"}, "logged=pass", "current=pass")
	mustContain(t, user.assay(2, "monitor", "product.json"), "is sound", "another log")
}

func testVerifyAfterRollback(t *testing.T, s *site) {
	reader := s.customer()
	reader.assay(0, "pins", "add", s.publicKey())
	reader.write("report.pdf", []byte("%PDF-1.7\n"))
	report := filepath.Join(reader.folder, "report.pdf")
	s.run("", "attest", "--file", report)
	reader.expect(0, []string{"--registry", report}, "registry=pass", "logged=pass", "witnessed=not_checked")

	restore := s.backUpEverything("yesterday")
	s.run("", "revoke", "--file", report)
	reader.expect(1, []string{"--registry", report}, "withdrawn", "logged=pass")
	sender := s.customer()
	sender.assay(0, "ask", "credential", "c-1", "--save", "answer.json")
	restore()

	reader.expect(2, []string{"--registry", report}, "registry=not_checked", "log_conflict")
	mustContain(t, reader.callTool("verify_file", `{"file_path":"report.pdf"}`, "--registry"), "log_conflict")

	// A saved answer carries its sender's checkpoint to someone who has never asked.
	for command, want := range map[string]string{"verify --registry": "log_conflict", "monitor": "rolled back"} {
		newcomer := s.customer()
		newcomer.write("answer.json", sender.read("answer.json"))
		args := []string{"--trust-key", s.publicKey(), "answer.json"}
		newcomer.expect(0, args, "logged=pass")
		mustContain(t, newcomer.assay(2, append(strings.Fields(command), args...)...), want)
	}
}

// A backup from before a rotation brings back a retired key, and the advice for that is to forget the pin.
func testRollbackAfterForgetting(t *testing.T, s *site) {
	user := s.customer()
	restore := s.backUpEverything("yesterday")
	s.run("", "key", "rotate")
	s.run("", "key", "rotate", "--purpose", "log")
	s.run("", "revoke", "credential", "c-1")
	user.assay(1, askAboutC1...)
	restore()

	user.withheld("retired key", "assay pins forget")
	user.assay(0, "pins", "forget")
	user.assay(0, "pins", "add", s.publicKey())
	user.withheld("rolled back")
	mustContain(t, user.assay(0, "pins", "list"), s.logLine("Origin"), "forgotten")
	user.assay(0, "pins", "forget", "--checkpoint")
	user.assay(0, askAboutC1...)
}

func testClientBehindStrippingProxy(t *testing.T, s *site) {
	user := s.customer()
	s.stripsProofs.Store(true)
	user.withheld("has no proof", "proxy")
	user.assay(1, "ask", "credential", "absent")
	s.run("", "revoke", "credential", "c-1")
	mustContain(t, user.assay(1, askAboutC1...), "withdrawn", "logged       no")
}

func testClientThatDoesNotWrite(t *testing.T, s *site) {
	user := s.customer()
	user.env = append(user.env, "ASSAY_TRUST_KEYS="+s.publicKey())
	user.write("report.pdf", []byte("%PDF-1.7\n"))
	mustContain(t, user.callTool("verify_credential", `{"credential_id":"c-1"}`, "--read-only"), `\"logged\": true`)
	mustContain(t, user.callTool("verify_file", `{"file_path":"report.pdf"}`, "--read-only", "--registry"), "unchecked")
	if written, _ := os.ReadDir(user.home); len(written) > 0 {
		t.Errorf("a read-only server wrote %v", written)
	}

	// Nobody can make a folder inside a file, whatever their rights.
	user.env = append(user.env, "ASSAY_HOME="+filepath.Join(user.folder, "report.pdf", "home"))
	output := user.assay(0, "ask", "credential", "c-1", "c-1")
	if strings.Count(output, "warning: cannot store the log's checkpoint") != 1 {
		t.Errorf("want one warning in:\n%s", output)
	}
	mustContain(t, user.assay(0, "monitor"), "is sound", "cannot keep a copy")
}

func testClientThatRequiresWitnesses(t *testing.T, s *site) {
	first := registrytest.NewWitness(t, "first.example.org")
	second := registrytest.NewWitness(t, "second.example.org")
	s.serve(1, "--witness", first.Flag(), "--witness", second.Flag())
	user := s.customer()
	witnesses := fmt.Sprintf("witness a %s\nwitness b %s\n", first.Flag(), second.Flag())
	user.write("both.txt", []byte(witnesses+"group g all a b\nquorum g\n"))
	user.write("either.txt", []byte(witnesses+"group g any a b\nquorum g\n"))
	user.env = append(user.env, "ASSAY_WITNESS_POLICY=both.txt")

	mustContain(t, user.assay(0, "ask", "credential", "c-1", "--save", "answer.json"),
		"witnessed    yes, by first.example.org", "and by second.example.org")
	user.expect(0, []string{"answer.json"}, "logged=pass", "witnessed=pass")
	mustContain(t, user.assay(0, "monitor", "answer.json"), "It is witnessed by first.example.org")

	// A witness that is down holds up only the yeses that came after its last cosignature.
	second.SetFault(http.NotFound)
	s.run(`{"kind":"product","tag_id":"p-2","status":"authentic","name":"Pan","creator":"Works"}`, "import", "-")
	s.run("", "revoke", "product", "p-1")
	mustContain(t, user.callTool("verify_credential", `{"credential_id":"c-1"}`), `\"witnessed\": true`)
	mustContain(t, user.assay(1, "ask", "product", "p-1", "--json"), `"logged":true,"witnessed":false`)
	mustContain(t, user.assay(2, "ask", "product", "p-2"), "not witnessed")
	user.assay(0, "ask", "product", "p-2", "--witness-policy", "either.txt", "--save", "new.json")
	user.expect(1, []string{"new.json"}, "witnessed=fail", "answer_not_witnessed")
}

func testClientsOfBusyReplicas(t *testing.T, s *site) {
	// With these, the writes below take the log past the end of its first tile.
	var products string
	for i := range 210 {
		products += fmt.Sprintf(`{"kind":"product","tag_id":"t-%d","status":"authentic","name":"N","creator":"C"}`, i) + "\n"
	}
	s.run(products, "import", "-")
	s.serve(2)
	user := s.customer()
	user.assay(0, "ask", "credential", "c-1", "--save", "answer.json")

	// Each process shares the user's home. Between them they ask while the log grows and its key changes.
	var everyone sync.WaitGroup
	repeat := func(times int, stdin string, args ...string) {
		everyone.Go(func() {
			for range times {
				command := exec.Command(s.binary, args...)
				command.Dir = user.folder
				command.Env = user.env
				command.Stdin = strings.NewReader(stdin)
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%.1000s", args, err, output[max(len(output)-1000, 0):])
				}
			}
		})
	}
	for range 3 {
		repeat(3, strings.Repeat("c-1\n", 25), "ask", "credential", "--json")
	}
	repeat(5, "", "verify", "--registry", "answer.json")
	repeat(5, "", "monitor", "answer.json")
	repeat(5, "", "monitor")
	for writer := range 2 {
		everyone.Go(func() {
			for i := range 40 {
				if issue(s.url, s.apiKey, fmt.Sprint(writer, "-", i)) == "" {
					t.Error("a write failed")
				}
			}
		})
	}
	s.run("", "key", "rotate", "--purpose", "log")
	everyone.Wait()

	if evidence := user.files("evidence/*"); evidence != "" {
		t.Errorf("a false alarm:\n%s", evidence)
	}
	user.assay(0, askAboutC1...)
	mustContain(t, user.files("checkpoints.json"), s.logLine("Root"))
}
