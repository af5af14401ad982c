package store_test

import (
	"database/sql"
	"path/filepath"
	"slices"
	"testing"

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
