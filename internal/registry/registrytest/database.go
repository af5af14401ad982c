package registrytest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/testkit"
)

// SQLite returns the place of a new registry. The folder's name has characters that are special in a URL.
func SQLite(t testing.TB) registry.Options {
	return registry.Options{Data: filepath.Join(t.TempDir(), "a #1 %20 folder"), Create: true}
}

// Postgres returns the place of a new registry in a schema of its own, on the server
// that ASSAY_TEST_POSTGRES names.
func Postgres(t testing.TB) registry.Options {
	t.Helper()
	server := postgresServer(t)
	schema := uniqueName()
	Exec(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { Exec(t, server, "DROP SCHEMA "+schema+" CASCADE") })

	place := registry.Options{Data: t.TempDir(), Database: server.Database, Create: true}
	return WithSetting(place, "search_path", schema)
}

// PgBouncer returns the place of a new registry behind the PgBouncer that ASSAY_TEST_PGBOUNCER names,
// which pools by transaction. The registry has a whole database, because PgBouncer passes on no search_path.
func PgBouncer(t testing.TB) registry.Options {
	t.Helper()
	address := os.Getenv("ASSAY_TEST_PGBOUNCER")
	if address == "" {
		testkit.Missing(t, "the URL of a PgBouncer in front of the PostgreSQL server, in ASSAY_TEST_PGBOUNCER")
	}
	server := postgresServer(t)
	database := uniqueName()
	Exec(t, server, "CREATE DATABASE "+database)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+database+" WITH (FORCE)") })

	pooled := Must(url.Parse(address))
	pooled.Path = "/" + database
	return registry.Options{Data: t.TempDir(), Database: pooled.String(), Create: true}
}

func postgresServer(t testing.TB) registry.Options {
	t.Helper()
	address := os.Getenv("ASSAY_TEST_POSTGRES")
	if address == "" {
		testkit.Missing(t, "a PostgreSQL server's URL in ASSAY_TEST_POSTGRES")
	}
	return registry.Options{Database: address}
}

func uniqueName() string { return "test_" + strings.ToLower(rand.Text()) }

// WithSetting adds a parameter to the URL of a PostgreSQL database.
func WithSetting(place registry.Options, name, value string) registry.Options {
	address := Must(url.Parse(place.Database))
	query := address.Query()
	query.Set(name, value)
	// PostgreSQL's URLs have no + for a space.
	address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	place.Database = address.String()
	return place
}

// EachDatabase runs test once on each kind of database.
func EachDatabase(t *testing.T, test func(*testing.T, registry.Options)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Exec runs SQL without the registry's knowledge.
func Exec(t testing.TB, place registry.Options, statement string, args ...any) {
	t.Helper()
	var db *sql.DB
	if place.Database != "" {
		db = Must(sql.Open("pgx", place.Database))
	} else {
		db = Must(sql.Open("sqlite", filepath.Join(place.Data, "registry.db")))
	}
	defer db.Close()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}
