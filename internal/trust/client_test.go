package trust

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

func TestAClientThatMayNotPinNeverWrites(t *testing.T) {
	r, running := registrytest.ServeToEnvironment(t)
	question := npc.Question{Kind: npc.Credential, Subject: "c-1"}
	pins := registrytest.Must(DefaultPins())
	_, err := registrytest.Must(NewClient(ClientOptions{})).Ask(t.Context(), question, "")
	if err == nil || !strings.Contains(err.Error(), "assay pins add "+running.URL) {
		t.Errorf("got %v", err)
	}
	if files, _ := os.ReadDir(filepath.Dir(pins.Path)); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}

	if err := pins.Approve(running.URL, registrytest.PublicKey(r), false); err != nil {
		t.Fatal(err)
	}
	before := testkit.Read(t, pins.Path)
	registrytest.Must(r.Rotate(t.Context(), npcwire.Responses, false))
	answer, err := registrytest.Must(NewClient(ClientOptions{})).Ask(t.Context(), question, "")
	if err != nil || answer.Trust != npc.Pinned || !bytes.Equal(before, testkit.Read(t, pins.Path)) {
		t.Fatalf("got %+v, %v", answer, err)
	}
	saved := answers.Encode(running.URL, answer.AnswerWithProof, "")
	if bytes.Contains(saved, []byte(os.Getenv(APIKeyVariable))) {
		t.Error("the API key was saved")
	}
}

func TestWhichErrorsStopARun(t *testing.T) {
	for err, want := range map[error]bool{
		&npc.StatusError{Status: 400}: false,
		&npc.StatusError{Status: 503}: false,
		npc.ErrWithheld:               false,
		&npc.StatusError{Status: 401}: true,
		&npc.StatusError{Status: 429}: true,
		&npc.StatusError{Status: 302}: true,
		npc.ErrUnreachable:            true,
	} {
		if got := StopsRun(fmt.Errorf("wrapped: %w", err)); got != want {
			t.Errorf("%v: got %v", err, got)
		}
	}
}

func TestAStoppedRunAsksNoMore(t *testing.T) {
	for status, wantMore := range map[int]bool{http.StatusUnauthorized: false, http.StatusBadRequest: true} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.WriteHeader(status)
		}))
		defer server.Close()
		t.Setenv(URLVariable, server.URL)
		t.Setenv(APIKeyVariable, "key")
		t.Setenv("ASSAY_HOME", t.TempDir())
		var policy verify.Policy
		if err := (Settings{Registry: true}).Apply(&policy, safefile.FS{}); err != nil {
			t.Fatal(err)
		}

		_, firstErr := policy.Registry.AskClaim(t.Context(), "one")
		afterFirst := requests.Load()
		_, secondErr := policy.Registry.AskClaim(t.Context(), "two")
		if firstErr == nil || secondErr == nil || (requests.Load() > afterFirst) != wantMore {
			t.Errorf("status %d: %d requests, then %d; %v; %v", status, afterFirst, requests.Load(), firstErr, secondErr)
		}
	}
}

// The sample pins have retired the key that signed the sample answer.
func TestAVersionOnePinVouchesForAnEarlierAnswer(t *testing.T) {
	data, _ := testkit.SavedAnswer(t)
	for home, want := range map[string]verify.Gate{"testdata/v1": verify.Pass, t.TempDir(): verify.Fail} {
		t.Setenv("ASSAY_HOME", home)
		var policy verify.Policy
		if err := (Settings{}).Apply(&policy, safefile.FS{}); err != nil {
			t.Fatal(err)
		}
		result := verify.Bytes(t.Context(), "answer.json", data, policy)
		if result.Gate != want || want == verify.Pass && !strings.Contains(result.Checks[0].Summary, "retired since") {
			t.Errorf("got %+v, want %s", result, want)
		}
	}
}

func TestSavingReplacesOnlyAnAnswer(t *testing.T) {
	saved, _ := testkit.SavedAnswer(t)
	reply := answers.Reply{AnswerWithProof: &npc.AnswerWithProof{Answer: &npc.Answer{}}}
	for old, want := range map[string]error{string(saved): nil, "": nil, `{"notes": "mine"}`: fs.ErrExist} {
		path := testkit.Write(t, t.TempDir(), "a.json", []byte(old))
		if err := SaveAnswer(path, reply, ""); !errors.Is(err, want) {
			t.Errorf("over %.20q: got %v, want %v", old, err, want)
		}
	}
}
