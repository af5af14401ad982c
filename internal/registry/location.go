package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/safefile"
)

// What can be wrong with a data folder's idea of where its records are.
var (
	// ErrSecondRegistry is a warning. It follows the folder's name.
	ErrSecondRegistry = errors.New("already holds a registry's keys, and this makes a second registry there, " +
		"with new keys and none of the first one's records or API keys")
	ErrRememberedDatabase = errors.New("the data folder names a PostgreSQL database")
	ErrMoveUnfinished     = errors.New("a move to PostgreSQL was interrupted, and the SQLite file is out of service")
	ErrMoved              = errors.New("the records have moved to PostgreSQL since this process started, so restart it")
)

const (
	locationSchema = "assay.location/1"
	// maxLocationFile is far more bytes than a URL needs.
	maxLocationFile = 64 << 10
)

// A location is a data folder's note of the PostgreSQL database that holds its records.
type location struct {
	Schema string `json:"schema"`
	// Database is a URL without a password.
	Database string `json:"database"`
	// Registry is the registry's name, as its checkpoint's file has it.
	Registry string `json:"registry"`
}

func (o Options) locationFile() string { return filepath.Join(o.Data, "database.json") }

func (o Options) sqliteFile() string { return filepath.Join(o.Data, "registry.db") }

// readLocation returns the folder's note, or nil if it has none.
func (o Options) readLocation() (*location, error) {
	text, err := safefile.Read(o.locationFile(), maxLocationFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var noted location
	if json.Unmarshal(text, &noted) != nil || noted.Schema != locationSchema || !isPostgresURL(noted.Database) {
		return nil, fmt.Errorf("%s is damaged, or is from a newer assay; it should name the registry's database",
			o.locationFile())
	}
	return &noted, nil
}

// remember notes in the folder that the records are in o.Database.
func (o Options) remember(registryName string) error {
	address, err := withoutPassword(o.Database)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a person may want to read the URL
	if err := encoder.Encode(location{Schema: locationSchema, Database: address, Registry: registryName}); err != nil {
		return err
	}
	return safefile.Write(o.locationFile(), text.Bytes(), safefile.WriteOptions{Overwrite: true, Private: true})
}

// orRemembered fills in the database that the folder remembers, unless the options name one.
func (o Options) orRemembered() (Options, error) {
	if o.Database != "" {
		return o, nil
	}
	noted, err := o.readLocation()
	if noted == nil {
		return o, err
	}
	if o.Demo {
		return o, fmt.Errorf("%s %w", o.Data, ErrNotDemo)
	}
	o.Database = noted.Database
	o.isRemembered = true
	// If that database is empty, the records are lost, and a new registry would only hide that.
	o.Create = false
	return o, nil
}

// explainOpening adds what the folder knows to an error in opening the database.
func (o Options) explainOpening(err error) error {
	switch {
	case errors.Is(err, store.ErrRetired):
		return fmt.Errorf("%s: %w", o.Data, ErrMoveUnfinished)
	case o.isRemembered:
		return fmt.Errorf("%w, in %s: %w", ErrRememberedDatabase, o.locationFile(), err)
	}
	return err
}

// explainMove replaces the error of a statement that found the file's tables gone.
func (r *Registry) explainMove(ctx context.Context, err error) error {
	if err != nil && r.store.IsRetired(ctx) {
		return ErrMoved
	}
	return err
}

// A folderFile is the data folder's SQLite file, whether or not the records are in it.
type folderFile struct {
	// db is nil if there is no file.
	db    *store.Store
	state store.FileState
}

// openFolderFile neither makes the file nor migrates it.
func (o Options) openFolderFile(ctx context.Context) (folderFile, error) {
	if _, err := os.Stat(o.sqliteFile()); errors.Is(err, fs.ErrNotExist) {
		return folderFile{state: store.Vacant}, nil
	}
	db, err := store.OpenSQLiteAsIs(ctx, o.sqliteFile())
	if err != nil {
		return folderFile{}, fmt.Errorf("%s: %w", o.sqliteFile(), err)
	}
	state, err := db.FileState(ctx)
	if err != nil {
		db.Close()
		return folderFile{}, fmt.Errorf("%s: %w", o.sqliteFile(), err)
	}
	return folderFile{db: db, state: state}, nil
}

// retiredRegistry returns the name of the registry that has moved out of the file, or "" if none has.
func (f folderFile) retiredRegistry(ctx context.Context) (string, error) {
	if f.state != store.Retired {
		return "", nil
	}
	id, err := f.db.RetiredFirstKeyID(ctx)
	return log.RegistryName(id), err
}

func (f folderFile) close() {
	if f.db != nil {
		f.db.Close()
	}
}
