package store_test

import (
	"database/sql"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
)

func TestTablesListsTheWholeSchema(t *testing.T) {
	file := filepath.Join(t.TempDir(), "registry.db")
	rt.Must(store.OpenSQLite(t.Context(), file)).Close()
	db := rt.Must(sql.Open("sqlite", file))
	defer db.Close()
	rows := rt.Must(db.Query(`SELECT t.name || ' ' || c.name || ' ' || c.type
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name <> 'schema_versions'`))
	defer rows.Close()
	var stored, listed []string
	for rows.Next() {
		var column string
		if err := rows.Scan(&column); err != nil {
			t.Fatal(err)
		}
		stored = append(stored, column)
	}
	for _, table := range store.Tables() {
		for _, column := range table.Columns {
			listed = append(listed, table.Name+" "+column.Name+" "+string(column.Type))
		}
	}
	slices.Sort(stored)
	slices.Sort(listed)
	if rows.Err() != nil || !slices.Equal(stored, listed) {
		t.Errorf("the schema has\n%q\nand the list\n%q", stored, listed)
	}
}

func TestARecordIsServedFromATableThatWasCopiedOutOfOrder(t *testing.T) {
	place := rt.SQLite(t)
	rt.Open(t, place, rt.Records)
	s := rt.Must(store.OpenSQLite(t.Context(), filepath.Join(place.Data, "registry.db")))
	defer s.Close()
	name := logwire.Subject{Kind: "credential", ID: "c-old"}
	want := rt.Must(s.Served(t.Context(), name))

	rt.Exec(t, place, `CREATE TABLE copied AS SELECT * FROM entries; DELETE FROM entries;
		INSERT INTO entries SELECT * FROM copied ORDER BY seq DESC`)
	got := rt.Must(s.Served(t.Context(), name))
	if !reflect.DeepEqual(got, want) || got.Subject.RowHash(got.Entry) != got.Subject.Version.Row {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
