package registrytest

import (
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/store"
)

// Log returns the log that a registry publishes.
func Log(t testing.TB, r *registry.Registry) logwire.Log {
	t.Helper()
	published, _, err := r.Log(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return Must(logwire.ParseLog(published))
}

// Tree returns a registry's tree as a client reads it from the tiles.
func Tree(t testing.TB, r *registry.Registry) *logwire.Tree {
	checkpoint := Must(Log(t, r).Open(Must(r.Checkpoint(t.Context())).Note))
	return logwire.NewTree(checkpoint, func(path string) ([]byte, error) {
		tile, _ := logwire.ParseTilePath(path)
		return r.Tile(t.Context(), tile)
	})
}

// Prove asks about a subject, and checks the answer's proof as a client does.
func Prove(t testing.TB, r *registry.Registry, kind, id string) logwire.Inclusion {
	t.Helper()
	question := registry.Question{Subject: logwire.Subject{Kind: kind, ID: id}, WithProof: true}
	answer, err := r.Answer(t.Context(), question)
	if err != nil {
		t.Fatalf("%s %s: %v", kind, id, err)
	}
	body := Must(strictjson.Decode(answer.Body, npcwire.MaxDepth))
	inclusion, err := Log(t, r).Verify(logwire.Answer{Kind: kind, Body: body, Time: r.Now()}, answer.Proof)
	if err != nil {
		t.Fatalf("%v: %s", err, answer.Body)
	}
	return inclusion
}

// Follow reads the whole log as a monitor does, and returns what has happened to a record.
func Follow(t testing.TB, r *registry.Registry, inclusion logwire.Inclusion) (changes logwire.Changes) {
	t.Helper()
	err := Tree(t, r).Leaves(0, func(index int64, leaf logwire.Leaf) error {
		changes = inclusion.Follow(changes, index, leaf)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

// SaveDatabase copies every table inside the database itself. The function that it returns
// puts those rows back, as restoring a backup does. Each copy in one database needs a name of its own.
func SaveDatabase(t testing.TB, place registry.Options, name string) (restore func()) {
	var saving, restoring string
	for _, table := range store.Tables() {
		saved := name + "_" + table.Name
		saving += "CREATE TABLE " + saved + " AS SELECT * FROM " + table.Name + ";"
		restoring += "DELETE FROM " + table.Name + "; INSERT INTO " + table.Name + " SELECT * FROM " + saved + ";"
	}
	Exec(t, place, saving)
	return func() { Exec(t, place, "BEGIN;"+restoring+"COMMIT") }
}

// ForgetLog turns a database back into one from the release that had no log. It leaves the data folder alone.
func ForgetLog(t testing.TB, place registry.Options) {
	Exec(t, place, `DROP TABLE log_head; DROP TABLE log_chunks; DROP TABLE log_subjects; DROP TABLE log_endings;
		DROP TABLE log_cosignatures; DROP TABLE links; DROP TABLE name_checks;
		DELETE FROM schema_versions WHERE version > 1;
		DELETE FROM signing_keys WHERE purpose = 'log'`)
}
