package oracles

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"filippo.io/torchwood"
	"github.com/transparency-dev/tessera/client"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/mod/sumdb/tlog"
)

const witnessName = "witness.example.org/w1"

// A litewitness is a running witness.
type litewitness struct {
	t                *testing.T
	folder           string
	verifierKey, url string
}

func startLitewitness(t *testing.T) *litewitness {
	// A socket's path must be short, and that of t.TempDir may not be.
	w := &litewitness{t: t, folder: must(os.MkdirTemp("", "witness"))}
	t.Cleanup(func() { os.RemoveAll(w.folder) })
	run(t, exec.Command("go", "build", "-o", w.folder, "tool"))

	public, private, _ := ed25519.GenerateKey(nil)
	w.verifierKey = must(torchwood.NewCosignatureSigner(witnessName, private)).Verifier().String()
	socket := filepath.Join(w.folder, "agent")
	serveAgent(t, socket, private)

	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	free.Close()
	w.url = "http://" + address
	start(t, exec.Command(filepath.Join(w.folder, "litewitness"), "-name", witnessName, "-db", w.database(),
		"-ssh-agent", socket, "-key", ssh.FingerprintSHA256(must(ssh.NewPublicKey(public))), "-listen", address))
	await(t, "the witness to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return w
}

// serveAgent holds the witness's key in an ssh-agent, which is the only place where litewitness looks for it.
func serveAgent(t *testing.T, socket string, key ed25519.PrivateKey) {
	keyring := agent.NewKeyring()
	if err := keyring.Add(agent.AddedKey{PrivateKey: key}); err != nil {
		t.Fatal(err)
	}
	listener := must(net.Listen("unix", socket))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() { _ = agent.ServeAgent(keyring, connection) }() // it ends when the witness does
		}
	}()
}

func (w *litewitness) database() string { return filepath.Join(w.folder, "witness.db") }

func (w *litewitness) flag() string { return w.verifierKey + " " + w.url }

func (w *litewitness) enrol(r *registry) {
	control := filepath.Join(w.folder, "witnessctl")
	origin := r.verifier().Name()
	run(w.t, exec.Command(control, "add-log", "-db", w.database(), "-origin", origin))
	run(w.t, exec.Command(control, "add-key", "-db", w.database(), "-origin", origin, "-key", r.verifierKey()))
}

// policy requires the registry's signature and the witness's cosignature.
func (w *litewitness) policy(r *registry) torchwood.Policy {
	text := fmt.Sprintf("log %s\nwitness w %s\nquorum w\n", r.verifierKey(), w.verifierKey)
	return must(torchwood.ParsePolicy([]byte(text)))
}

func isCosigned(r *registry, policy torchwood.Policy) bool {
	_, _, err := torchwood.VerifyCheckpoint(r.checkpoint(), policy)
	return err == nil
}

func TestLitewitnessCosignsTheLogAndRefusesAFork(t *testing.T) {
	w := startLitewitness(t)
	honest := newRegistry(t)
	honest.issue("shared-", 10)
	fork := honest.copy()
	policy := w.policy(honest)

	honest.serve("--witness", w.flag())
	await(t, "the warning to enrol", func() bool { return honest.hasLogged("does not know this log") })
	w.enrol(honest)
	for _, count := range []int{1, 300} {
		honest.issue(fmt.Sprint(count, "-"), count)
		await(t, "a cosignature", func() bool { return isCosigned(honest, policy) })
	}
	checkAnswersProof(t, honest, policy)

	fork.issue("fork-", 400)
	fork.serve("--witness", w.flag())
	await(t, "the refusal of the fork", func() bool { return fork.hasLogged("the witness refuses the log") })
	if isCosigned(fork, policy) {
		t.Error("the fork was cosigned")
	}

	// A new log is the fork's way on.
	run(t, fork.command("log", "restart", "--reason", "A test."))
	w.enrol(fork)
	newPolicy := w.policy(fork)
	await(t, "a cosignature of the new log", func() bool { return isCosigned(fork, newPolicy) })
}

// checkAnswersProof gives torchwood the proof from an answer's headers, for the leaf that the tiles hold.
func checkAnswersProof(t *testing.T, r *registry, policy torchwood.Policy) {
	request := must(http.NewRequest(http.MethodGet, r.url+"/v1/credentials/shared-3", nil))
	request.Header.Set("Authorization", "Bearer "+run(t, r.command("api-key", "create", "--role", "verifier")))
	request.Header.Set("Assay-Log", "1")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()

	checkpoint := must(base64.StdEncoding.DecodeString(response.Header.Get("Assay-Log-Checkpoint")))
	fields := strings.Split(response.Header.Get("Assay-Log-Entry"), ";")
	index := must(strconv.ParseInt(fields[0], 10, 64))
	var path tlog.RecordProof
	for hash := range slices.Chunk(must(base64.StdEncoding.DecodeString(fields[2])), tlog.HashSize) {
		path = append(path, tlog.Hash(hash))
	}
	leaves := must(client.GetEntryBundle(t.Context(), r.fetcher().ReadEntryBundle, 0, 256)).Entries

	file := torchwood.FormatProof(index, path, checkpoint)
	if err := torchwood.VerifyProof(policy, tlog.RecordHash(leaves[index]), file); err != nil {
		t.Error(err)
	}
	if torchwood.VerifyProof(policy, tlog.RecordHash(leaves[index+1]), file) == nil {
		t.Error("the proof passed for another leaf")
	}
	withoutCosignature, _, _ := bytes.Cut(file, []byte("— "+witnessName))
	if torchwood.VerifyProof(policy, tlog.RecordHash(leaves[index]), withoutCosignature) == nil {
		t.Error("the proof passed without its cosignature")
	}
}
