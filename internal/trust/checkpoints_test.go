package trust

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/format/logwire/logtest"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

func storing(checkpoint []byte) func(npc.KeptLog) npc.KeptLog {
	return func(npc.KeptLog) npc.KeptLog { return npc.KeptLog{Checkpoint: checkpoint} }
}

func TestVersionOneOfTheCheckpointFileOpensWhole(t *testing.T) {
	file := CheckpointFile{filepath.Join("testdata", "v1", "checkpoints.json")}
	logs, err := file.Load()
	if err != nil || len(logs) != 2 {
		t.Fatalf("got %v, %v", logs, err)
	}
	kept, forgotten := logs[0], logs[1]
	if kept.URL != "https://registry.example.org" || kept.Approved != "assay-log/next" || !forgotten.Forgotten {
		t.Errorf("got %+v", logs)
	}
	if !bytes.Equal(registrytest.Must(file.read()).encode(), testkit.Read(t, file.Path)) {
		t.Error("writing it again would change it")
	}
}

func TestADamagedOrNewerCheckpointFileIsNeverReplaced(t *testing.T) {
	sample := testkit.Read(t, "testdata", "v1", "checkpoints.json")
	for name, content := range map[string][]byte{
		"empty":          {},
		"cut":            sample[:100],
		"no registries":  []byte(`{"schema":"assay.checkpoints/1","forgotten":{}}`),
		"bad checkpoint": testkit.Replace(t, sample, `\n11\n`, `\n011\n`),
		"newer":          testkit.Replace(t, sample, "checkpoints/1", "checkpoints/2"),
	} {
		home := t.TempDir()
		t.Setenv("ASSAY_HOME", home)
		path := testkit.Write(t, home, "checkpoints.json", content)
		var memory LogMemory
		_, err := memory.Load()
		if err == nil || !strings.Contains(err.Error(), path) || errors.Is(err, versioned.ErrNewer) != (name == "newer") {
			t.Errorf("%s: got %v", name, err)
		}
		if memory.Update("url", storing(nil)) == nil || !bytes.Equal(testkit.Read(t, path), content) {
			t.Errorf("%s: it was replaced", name)
		}
	}
}

func TestAContradictedCheckpointOutlastsTheProcess(t *testing.T) {
	file := CheckpointFile{filepath.Join(t.TempDir(), "checkpoints.json")}
	log := logtest.New(t, "example.org/log")
	kept := npc.KeptLog{Checkpoint: log.Signed()}
	log.AddOthers(1)
	kept.Contradicted = log.Signed()
	if err := file.Update("url", func(npc.KeptLog) npc.KeptLog { return kept }); err != nil {
		t.Fatal(err)
	}
	if loaded := registrytest.Must(file.Load())[0]; !bytes.Equal(loaded.Contradicted, kept.Contradicted) {
		t.Errorf("got %+v", loaded)
	}
}

func TestParallelUpdatesLoseNoCheckpoint(t *testing.T) {
	file := CheckpointFile{filepath.Join(t.TempDir(), "new folder", "checkpoints.json")}
	signed := logtest.New(t, "example.org/log").Signed()
	const registries = 12
	var writers sync.WaitGroup
	for i := range registries {
		writers.Go(func() {
			if err := file.Update(fmt.Sprint("https://example.org/", i), storing(signed)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if logs, err := file.Load(); len(logs) != registries {
		t.Errorf("got %d logs, %v", len(logs), err)
	}
}

func TestAProcessThatWritesNothingStillNoticesARollback(t *testing.T) {
	place := registrytest.SQLite(t)
	r := registrytest.Open(t, place, registrytest.Records)
	keys := []ed25519.PublicKey{registrytest.PublicKey(r)}
	t.Setenv(APIKeyVariable, registrytest.APIKey(t, r, registry.Verifier, 1000))
	backup := registry.Options{Data: filepath.Join(t.TempDir(), "backup")}
	testkit.ReplaceFolder(t, backup.Data, place.Data)
	registrytest.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", ""))
	today := registrytest.Serve(t, r, server.Options{})
	yesterday := registrytest.Serve(t, registrytest.Open(t, backup, ""), server.Options{})

	home := t.TempDir()
	warnings := 0
	for path, memory := range map[string]*LogMemory{
		home: {ReadOnly: true},
		filepath.Join(testkit.Write(t, t.TempDir(), "file", nil), "home"): {OnUnsaved: func(error) { warnings++ }},
	} {
		t.Setenv("ASSAY_HOME", path)
		ask := func(url string) error {
			t.Setenv(URLVariable, url)
			client := registrytest.Must(NewClient(ClientOptions{Keys: keys, Logs: memory}))
			_, err := client.AskWithProof(t.Context(), npc.Question{Kind: npc.Credential, Subject: "c-1"})
			return err
		}
		if err := errors.Join(ask(yesterday.URL), ask(today.URL)); err != nil {
			t.Fatal(err)
		}
		// With no file to hold the two checkpoints, the message does.
		err := ask(yesterday.URL)
		if !isLogConflict(err) || strings.Count(err.Error(), "— assay-log/") != 2 {
			t.Errorf("got %v", err)
		}
	}
	if written, _ := os.ReadDir(home); len(written) > 0 || warnings != 1 {
		t.Errorf("wrote %v, and warned %d times", written, warnings)
	}
}

func TestForgettingAnAddressTwiceLosesNoCheckpoint(t *testing.T) {
	file := CheckpointFile{filepath.Join(t.TempDir(), "checkpoints.json")}
	for _, origin := range []string{"example.org/first", "example.org/second"} {
		if err := file.Update("url", storing(logtest.New(t, origin).Signed())); err != nil {
			t.Fatal(err)
		}
		registrytest.Must(file.Forget("url"))
	}
	if logs, err := file.Load(); len(logs) != 2 || !logs[0].Forgotten || !logs[1].Forgotten {
		t.Errorf("got %+v, %v", logs, err)
	}
}

func TestAHomeThatCannotBeEnteredIsNotTakenForEmpty(t *testing.T) {
	home := filepath.Join(t.TempDir(), "closed")
	if err := os.Mkdir(home, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Lstat(filepath.Join(home, "file")); !errors.Is(err, os.ErrPermission) {
		t.Skip("this user can enter any folder")
	}
	t.Setenv("ASSAY_HOME", home)
	var warnings []string
	memory := LogMemory{OnUnsaved: func(warning error) { warnings = append(warnings, warning.Error()) }}
	_, err := memory.Load()
	err = errors.Join(err, memory.Update("url", storing(nil)))
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "earlier runs could not be read") {
		t.Errorf("got %q, %v", warnings, err)
	}
}

func TestAnOriginCannotSmuggleACommandIntoTheAdvice(t *testing.T) {
	for origin, want := range map[string]string{
		"assay-log/0a-1b": "assay-log/0a-1b", "log;reboot;log": "ORIGIN", "a$(b)c": "ORIGIN", "--help": "ORIGIN",
	} {
		conflict := &npc.LogConflictError{Kind: npc.NewLog, Presented: npc.Checkpoint{Origin: origin}}
		if fix := conflictFix(conflict, "URL"); !strings.HasSuffix(fix, "approve-log URL "+want) {
			t.Errorf("got %q", fix)
		}
	}
}
