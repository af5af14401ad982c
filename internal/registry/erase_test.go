package registry_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
)

// personal is part of every text that an erasure of c-zed must remove.
const personal = "Qzxjv"

// personalFile has the credential c-zed among enough others to fill many pages.
func personalFile(holder string, isPublic bool) string {
	const line = `{"kind":"credential","id":"%s","status":"valid","title":"%s","issuer":"Example Institute",` +
		`"holder_name":"%s","holder_public":%t,"issued_at":"2020-01-05","assessed_skills":["%s"]}` + "\n"
	var file strings.Builder
	for i := range 120 {
		fmt.Fprintf(&file, line, fmt.Sprint("c-", i), "Welding", "Someone Else", false, "arc")
		if i == 60 {
			fmt.Fprintf(&file, line, "c-zed", "Award to "+holder, holder, isPublic, "as "+holder)
		}
	}
	return file.String()
}

// withPersonalHistory stores two versions of c-zed and a revocation. It returns an export of them.
func withPersonalHistory(t *testing.T, place registry.Options) string {
	r := rt.Open(t, place, personalFile("Ada "+personal, false))
	mustImport(t, r, personalFile("Ada "+personal+"-Lee", true))
	rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-zed", personal+" asked for it."))
	defer r.Close()
	return rt.Export(t, r)
}

func eraseAndScrub(t *testing.T, r *registry.Registry) store.Remains {
	return rt.Must(r.Scrub(t.Context(), rt.Must(r.Erase(t.Context(), "c-zed"))))
}

func TestErasedTextIsGoneAndNeverComesBack(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		oldExport := withPersonalHistory(t, place)
		makeReleased(t, place)
		r := rt.Open(t, place, "")
		saved := rt.Prove(t, r, "credential", "c-zed")
		rt.Must(r.Erase(t.Context(), "c-zed"))
		if !rt.Follow(t, r, saved).Erased || !rt.Must(r.Erase(t.Context(), "c-zed")).Already {
			t.Error("the erasure is not on record")
		}

		for _, oldFile := range []string{oldExport, personalFile("Ada "+personal, true)} {
			outcome := rt.Import(t, r, oldFile)
			if outcome.Err != nil || outcome.StillErased != 1 || outcome.Unchanged != 120 || len(outcome.Warnings) != 1 {
				t.Errorf("importing an old file: %+v", outcome)
			}
		}
		if _, err := r.Revoke(t.Context(), record.KindCredential, "c-zed", personal); !errors.Is(err, store.ErrErased) {
			t.Errorf("revoking: %v", err)
		}

		later := backUp(t, r)
		for _, each := range []*registry.Registry{r, restore(t, rt.SQLite(t), later)} {
			auditsClean(t, each)
			if _, err := each.Lookup(t.Context(), record.KindCredential, "c-zed"); !errors.Is(err, registry.ErrUnknown) {
				t.Errorf("a look-up: %v", err)
			}
		}
		if strings.Contains(rt.Export(t, r)+strings.Join(rowsIn(t, later), ""), personal) {
			t.Error("an export or a backup has the name")
		}
		if _, err := r.Erase(t.Context(), "c-never"); !errors.Is(err, registry.ErrUnknown) {
			t.Errorf("an unknown id: %v", err)
		}
	})
}

func TestEraseClearsSQLitesFiles(t *testing.T) {
	place := rt.SQLite(t)
	server := rt.Open(t, place, "")
	oldExport := withPersonalHistory(t, place)
	rt.Prove(t, server, "credential", "c-zed")

	r := rt.Open(t, place, "")
	erased := rt.Must(r.Erase(t.Context(), "c-zed"))
	if rt.FilesWith(t, place.Data, personal) == nil {
		t.Fatal("the text is gone before the scrub, so this test shows nothing")
	}
	rt.Must(r.Scrub(t.Context(), erased))
	mustImport(t, r, oldExport)
	if files := rt.FilesWith(t, place.Data, personal); files != nil {
		t.Errorf("the text is in %s", files)
	}
	rt.Prove(t, server, "credential", "c-1")
	auditsClean(t, server)
}

func TestEraseClearsTheFileThatAMoveLeft(t *testing.T) {
	folder := rt.SQLite(t)
	withPersonalHistory(t, folder)
	server := rt.OwnPostgres(t)
	rt.Must(registry.Move(t.Context(), folder, server.URL))
	if rt.FilesWith(t, folder.Data, personal) == nil {
		t.Fatal("the old file lacks the text, so this test shows nothing")
	}
	eraseAndScrub(t, rt.Open(t, folder, ""))
	if files := rt.FilesWith(t, folder.Data, personal); files != nil {
		t.Errorf("the text is in %s", files)
	}
}

func TestEraseLeavesTextOnlyInPostgreSQLsJournal(t *testing.T) {
	server := rt.OwnPostgres(t)
	admin := registry.Options{Database: server.URL}
	rt.Exec(t, admin, `CREATE USER operator`)
	rt.Exec(t, admin, `CREATE DATABASE records OWNER operator`)
	place := registry.Options{Data: t.TempDir(), Database: server.URLAs("operator", "records"), Create: true}
	withPersonalHistory(t, place)
	rt.Exec(t, place, `ANALYZE entries`)
	outsideJournal := func() []string {
		rt.Exec(t, admin, `CHECKPOINT`)
		return slices.DeleteFunc(rt.FilesWith(t, server.Folder, personal), func(file string) bool {
			return filepath.Base(filepath.Dir(file)) == "pg_wal"
		})
	}
	if files := outsideJournal(); len(files) < 2 {
		t.Fatalf("the table and the statistics should have the text, but it is in %s", files)
	}

	// PostgreSQL keeps the old rows for as long as a reader may need them.
	reader := rt.Must(sql.Open("pgx", place.Database))
	defer reader.Close()
	reading := rt.Must(reader.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelRepeatableRead}))
	rt.Must(reading.Exec(`SELECT 1`))
	r := rt.Open(t, place, "")
	erased := rt.Must(r.Erase(t.Context(), "c-zed"))
	impatient, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := r.Scrub(impatient, erased); !errors.Is(err, registry.ErrNotScrubbed) {
		t.Errorf("beside a reader: %v", err)
	}
	if err := reading.Rollback(); err != nil {
		t.Fatal(err)
	}

	if remains := eraseAndScrub(t, r); remains != (store.Remains{Journal: true}) {
		t.Errorf("got %+v", remains)
	}
	if files := outsideJournal(); len(files) > 0 {
		t.Errorf("the text is in %s", files)
	}

	rt.Exec(t, admin, `ALTER DATABASE records OWNER TO assay`)
	if !eraseAndScrub(t, r).Statistics {
		t.Error("a user who does not own the database cannot have cleared its statistics")
	}
}

func TestEraseNamesOtherRecordsAboutTheHolder(t *testing.T) {
	const attestation = `{"kind":"attestation","id":"%s","subject_type":"credential","subject_id":"%s",` +
		`"verdict":"verified","tested_at":"2020-02-01","findings_summary":"%s"}` + "\n"
	r := rt.Open(t, rt.SQLite(t), rt.Records+
		fmt.Sprintf(attestation, "att_about", "c-1", "Checked.")+
		fmt.Sprintf(attestation, "att_naming", "c-old", `Witnessed by\nPRIVATE HOLDER.`)+
		fmt.Sprintf(attestation, "att_other", "c-10", "For private holders."))
	erased := rt.Must(r.Erase(t.Context(), "c-1"))
	found, more, err := r.Mentions(t.Context(), erased, 5)
	if got := fmt.Sprint(found); err != nil || more || got != "[{attestation att_about} {attestation att_naming}]" {
		t.Errorf("got %s, %t, %v", got, more, err)
	}
	if found, more, _ := r.Mentions(t.Context(), erased, 1); len(found) != 1 || !more {
		t.Errorf("past the limit: %v, %t", found, more)
	}
}

func TestEraseWarnsOfAnotherRegistryInTheFolder(t *testing.T) {
	other := rt.SQLite(t)
	withPersonalHistory(t, other)
	var warnings []error
	place := registry.Options{Data: other.Data, Database: rt.OwnPostgres(t).URL, Create: true}
	withPersonalHistory(t, place)
	place.Warn = func(warning error) { warnings = append(warnings, warning) }
	eraseAndScrub(t, rt.Open(t, place, ""))
	if len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "registry.db") {
		t.Errorf("got %v", warnings)
	}
	rt.Prove(t, rt.Open(t, other, ""), "credential", "c-zed")
}

func TestAHolderNamedNullIsNotMentionedByEveryEmptyMember(t *testing.T) {
	const other = `{"kind":"product","tag_id":"p-2","status":"authentic","name":"Vase","creator":"Null"}`
	r := rt.Open(t, rt.SQLite(t), strings.Replace(rt.Records, "Private Holder", "NULL", 1)+other)
	found, _, err := r.Mentions(t.Context(), rt.Must(r.Erase(t.Context(), "c-1")), 10)
	if err != nil || len(found) != 1 || found[0].ID != "p-2" {
		t.Errorf("got %v, %v", found, err)
	}
}
