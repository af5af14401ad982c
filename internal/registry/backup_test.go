package registry_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/backup"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/testkit"
)

// wellUsed returns a registry that has rows in every table.
func wellUsed(t *testing.T, place registry.Options) *registry.Registry {
	r := rt.Open(t, place, rt.Records)
	if err := r.RestartLog(t.Context(), "A test."); err != nil {
		t.Fatal(err)
	}
	rt.APIKey(t, r, registry.Issuer, 60)
	rt.Must(r.Rotate(t.Context(), npcwire.Records, false))
	revoke(t, r, record.KindProduct, "p-1")
	rt.Must(r.Erase(t.Context(), "c-old"))
	draft := record.Draft{
		SubjectType: "agent", SubjectID: "a-1", Verdict: "verified", Scope: []byte("{}"),
		TestedAt: "2020-01-01", Findings: "Again.",
	}
	once := registry.Idempotency{APIKeyID: "key_1", Key: "once", Request: []byte("{}")}
	rt.Must(r.Attest(t.Context(), rt.Must(draft.Check(r.Now())), once))
	rt.Link(t, r, record.KindCredential, "c-1", college)
	rt.Must(r.MatchHolder(t.Context(), "c-1", "Someone Else"))
	rt.Exec(t, place, `INSERT INTO log_cosignatures VALUES ('witness', 1, $1, $2)`, make([]byte, 32), []byte{})
	return r
}

// A dump is a [store.Destination] that keeps each row as text, after its table's name.
type dump struct {
	table string
	rows  []string
}

func (d *dump) StartTable(_ context.Context, table store.Table) error {
	d.table = table.Name
	return nil
}

func (d *dump) AddRow(_ context.Context, row store.Row) error {
	d.rows = append(d.rows, fmt.Sprintf("%s %q", d.table, []any(row)))
	return nil
}

func backUp(t *testing.T, r *registry.Registry) (path string) {
	path = filepath.Join(t.TempDir(), "backup")
	rt.Must(r.Backup(t.Context(), path, false))
	return path
}

// rowsIn returns every row of a backup, sorted.
func rowsIn(t *testing.T, path string) []string {
	var all dump
	rt.Must(backup.Read(t.Context(), bytes.NewReader(testkit.Read(t, path)), &all))
	slices.Sort(all.rows)
	return all.rows
}

func restore(t *testing.T, place registry.Options, path string) *registry.Registry {
	t.Helper()
	if _, err := registry.Restore(t.Context(), place, path); err != nil {
		t.Fatal(err)
	}
	place.Create = false
	return rt.Open(t, place, "")
}

func holdsNoRegistry(t *testing.T, place registry.Options) {
	t.Helper()
	place.Create = false
	if _, err := registry.Open(t.Context(), place); !errors.Is(err, registry.ErrNoRegistry) {
		t.Errorf("want no registry, got %v", err)
	}
}

func TestABackupRestoresWholeIntoEitherDatabase(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, from registry.Options) {
		original := wellUsed(t, from)
		path := backUp(t, original)
		if mode := rt.Must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("the mode is %v", mode)
		}
		rows := rowsIn(t, path)
		for _, table := range store.Tables() {
			if !slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, table.Name+" ") }) {
				t.Errorf("the backup has no row of %s; let wellUsed add one", table.Name)
			}
		}

		rt.EachDatabase(t, func(t *testing.T, to registry.Options) {
			restored := restore(t, to, path)
			if got := rowsIn(t, backUp(t, restored)); !slices.Equal(got, rows) {
				t.Errorf("got\n%s\nwant\n%s", got, rows)
			}
			if !bytes.Equal(rt.Must(restored.Checkpoint(t.Context())).Note, rt.Must(original.Checkpoint(t.Context())).Note) {
				t.Error("the signed checkpoints differ")
			}
			rt.Prove(t, restored, "credential", "c-1")

			// The folder alone finds the records, and has the keys to change them.
			revoke(t, rt.Open(t, registry.Options{Data: to.Data}, ""), record.KindCredential, "c-1")
			rt.Says(t, restored, record.KindCredential, "c-1", `"revoked"`)
			auditsClean(t, restored)
		})
	})
}

// The sample's private keys were made for it, and protect nothing.
func TestSampleBackup(t *testing.T) {
	const sample = "testdata/backup-1.jsonl"
	if os.Getenv("ASSAY_UPDATE_GOLDEN") != "" {
		rt.Must(wellUsed(t, rt.SQLite(t)).Backup(t.Context(), sample, true))
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := restore(t, place, sample)
		auditsClean(t, r)
		rt.Prove(t, r, "credential", "c-1")
		rt.Says(t, r, record.KindProduct, "p-1", `"revoked_at"`)
		if !strings.Contains(rt.Export(t, r), "Private Holder") || len(rt.Must(r.APIKeys(t.Context()))) != 1 {
			t.Error("a private name or an API key is lost")
		}
	})
}

func TestABackupIsConsistentWhileOthersWrite(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		writer := rt.Open(t, place, "")
		ctx, stop := context.WithCancel(t.Context())
		var writes sync.WaitGroup
		writes.Go(func() {
			for ctx.Err() == nil {
				rt.Attest(t, writer, "verified")
			}
		})
		var paths []string
		for range 5 {
			paths = append(paths, backUp(t, r))
		}
		stop()
		writes.Wait()
		for _, path := range paths {
			auditsClean(t, restore(t, rt.SQLite(t), path))
		}
	})
}

func TestEveryChangedOrMissingByteOfABackupIsFound(t *testing.T) {
	whole := testkit.Read(t, backUp(t, rt.Open(t, rt.SQLite(t), "")))
	rt.Must(backup.Check(t.Context(), bytes.NewReader(whole)))
	for at := range whole {
		changed := bytes.Clone(whole)
		changed[at] ^= 1
		for _, damaged := range [][]byte{changed, whole[:at]} {
			if _, err := backup.Check(t.Context(), bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d is accepted", at)
			}
		}
	}
}

// withNewChecksum returns a backup's text with a last line that fits the others.
func withNewChecksum(text string) string {
	body := text[:strings.LastIndex(text, `{"sha256"`)]
	return fmt.Sprintf("%s{\"sha256\":\"%x\"}\n", body, sha256.Sum256([]byte(body)))
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	whole := string(testkit.Read(t, backUp(t, wellUsed(t, rt.SQLite(t)))))
	edited := func(old, replacement string) string {
		return withNewChecksum(string(testkit.Replace(t, []byte(whole), old, replacement)))
	}
	lines := strings.SplitAfter(whole, "\n")
	revocation := lines[slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"revocation"`) })]
	cases := []struct{ name, text, want string }{
		{"empty", "", "not a registry's backup"},
		{"an export", rt.Records, "not a registry's backup"},
		{"cut short", whole[:len(whole)/2], "its end is missing"},
		{"altered", strings.Replace(whole, `"c-1"`, `"c-2"`, 1), "checksum"},
		{"two in one", whole + whole, "after its end"},
		{"CRLF", strings.ReplaceAll(whole, "\n", "\r\n"), "CRLF"},
		{"a newer format", edited("assay.backup/1", "assay.backup/2"), "upgrade assay"},
		{"a newer database", edited(`"database_version":`, `"database_version":9`), "upgrade assay"},
		{"a revocation taken out", edited(revocation, ""), "does not match its own log"},
		{"another private key", edited(`"seed":"`, `"seed":"AAAA`), "private keys"},
		{"SQL for a table", edited(`"table":"registry"`, `"table":"registry; DROP TABLE entries"`), "names a table"},
		{"SQL for a column", edited(`["demo"]`, `["demo) --"]`), "names a column"},
		{"a short row", edited("[false]", "[]"), "line 3"},
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		for _, c := range cases {
			_, err := registry.Restore(t.Context(), place, testkit.Write(t, t.TempDir(), "backup", []byte(c.text)))
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v", c.name, err)
			}
			holdsNoRegistry(t, place)
			if _, err := os.Stat(filepath.Join(place.Data, "keys")); err == nil {
				t.Errorf("%s: keys were written", c.name)
			}
		}
		auditsClean(t, restore(t, place, testkit.Write(t, t.TempDir(), "backup", []byte(withNewChecksum(whole)))))
	})
}

func TestRestoreNeedsAnUnusedRegistry(t *testing.T) {
	path := backUp(t, rt.Open(t, rt.SQLite(t), rt.Records))
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		rt.APIKey(t, rt.Open(t, place, ""), registry.Verifier, 60)
		if _, err := registry.Restore(t.Context(), place, path); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("with an API key: %v", err)
		}
		auditsClean(t, rt.Open(t, place, ""))

		rt.Exec(t, place, `DELETE FROM api_keys`)
		auditsClean(t, restore(t, place, path))
		if _, err := registry.Restore(t.Context(), place, path); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("with records: %v", err)
		}
	})
}

func TestRestoreLeavesAFolderInUseOnItsOwnDatabase(t *testing.T) {
	inFile := rt.SQLite(t)
	path := backUp(t, rt.Open(t, inFile, rt.Records))
	trial := rt.Postgres(t)
	trial.Data = inFile.Data
	if _, err := registry.Restore(t.Context(), trial, path); !errors.Is(err, store.ErrNotEmpty) {
		t.Errorf("beside a file in service: %v", err)
	}

	rt.Must(registry.Move(t.Context(), inFile, rt.Postgres(t).Database))
	if !rt.Must(registry.Restore(t.Context(), trial, path)).NotRemembered {
		t.Error("the folder has taken up the trial's database")
	}
	revoke(t, rt.Open(t, inFile, ""), record.KindCredential, "c-1")
	if err := rt.Open(t, trial, "").CheckLog(t.Context()); !errors.Is(err, log.ErrMismatch) {
		t.Errorf("the trial's copy is out of date, but got %v", err)
	}
}

func TestRestoringBehindTheFoldersCheckpointNeedsANewLog(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		path := backUp(t, r)
		revoke(t, r, record.KindCredential, "c-1")
		rt.Must(r.Rotate(t.Context(), npcwire.Responses, false))
		newer := backUp(t, r)
		loseDatabaseAndRestore := func(path string) registry.Restored {
			for _, table := range store.Tables() {
				rt.Exec(t, place, `DELETE FROM `+table.Name)
			}
			return rt.Must(registry.Restore(t.Context(), place, path))
		}

		// Trying the older backup first does not spoil the newer one.
		if !loseDatabaseAndRestore(path).IsBehind || loseDatabaseAndRestore(newer).IsBehind {
			t.Error("only the older backup is behind")
		}
		auditsClean(t, r)

		loseDatabaseAndRestore(path)
		r = rt.Open(t, place, "")
		if _, err := r.Lookup(t.Context(), record.KindCredential, "c-1"); !errors.Is(err, log.ErrMismatch) {
			t.Errorf("a look-up: %v", err)
		}
		if _, err := r.Backup(t.Context(), path, true); !errors.Is(err, log.ErrMismatch) {
			t.Errorf("a backup: %v", err)
		}
		if err := r.RestartLog(t.Context(), "Restored."); err != nil {
			t.Fatal(err)
		}
		auditsClean(t, r)
	})
}

func TestBackupReplacesOnlyABackupAndOnlyWithAWholeOne(t *testing.T) {
	place := rt.SQLite(t)
	r := rt.Open(t, place, rt.Records)
	path := backUp(t, r)
	if _, err := r.Backup(t.Context(), path, false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("without overwrite: %v", err)
	}
	other := testkit.Write(t, t.TempDir(), "records.csv", []byte("id\n"))
	if _, err := r.Backup(t.Context(), other, true); !errors.Is(err, backup.ErrNotBackup) {
		t.Errorf("over another file: %v", err)
	}
	rt.Must(r.Backup(t.Context(), path, true))

	before := testkit.Read(t, path)
	issuer := rt.Must(r.Signer(t.Context(), npcwire.Records))
	if err := os.Remove(filepath.Join(place.Data, "keys", issuer.ID+".pem")); err != nil {
		t.Fatal(err)
	}
	if _, err := rt.Open(t, place, "").Backup(t.Context(), path, true); !errors.Is(err, registry.ErrKeyMissing) {
		t.Errorf("without a key: %v", err)
	}
	if !bytes.Equal(testkit.Read(t, path), before) || len(rt.Must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error("a failed backup has left a trace")
	}
}
