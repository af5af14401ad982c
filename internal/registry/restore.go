package registry

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/backup"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/safefile"
)

// A Restored says what [Restore] did.
type Restored struct {
	// MadeAt is the time of the backup. It is as the file gives it, so escape it to print it.
	MadeAt string
	// Place says where the records are, for a message.
	Place string
	// Entries counts the stored versions, revocations and erasures.
	Entries int64
	// HadCheckpoint means that the folder held a checkpoint of this registry, which shows whether the backup is old.
	HadCheckpoint bool
	// Remembered is set if the folder has noted the database.
	Remembered Remembered
	// NotRemembered means that the records are in PostgreSQL, but the folder does not name that database.
	NotRemembered bool
	// IsBehind means that the backup lacks changes that the folder's checkpoint covers.
	IsBehind bool
}

// Restore loads a backup into a place with no registry, or with one that was never used.
// It loads all of it or nothing. The error is [store.ErrNotEmpty] if the place is taken.
//
// It leaves the folder's checkpoint alone. If the backup is behind that, the registry
// opens, but fails [Registry.CheckLog] and serves nothing until [Registry.RestartLog].
func Restore(ctx context.Context, options Options, path string) (Restored, error) {
	file, _, err := safefile.FS{}.Open(path)
	if err != nil {
		return Restored{}, err
	}
	defer file.Close()
	// Reading the file twice means that a damaged one does not even leave an empty database behind.
	if _, err := backup.Check(ctx, file); err != nil {
		return Restored{}, fmt.Errorf("%s: %w", path, err)
	}

	options, err = options.orRemembered()
	if err != nil {
		return Restored{}, err
	}
	db, err := openToRestore(ctx, options)
	if err != nil {
		return Restored{}, err
	}
	defer db.Close()

	job := restoration{registry: newRegistry(db, options), options: options}
	err = db.Load(ctx, store.UnusedRegistry, func(loader *store.Loader) error { return job.load(ctx, loader, file) })
	if errors.Is(err, store.ErrNotEmpty) {
		return Restored{}, fmt.Errorf("%s %w", options.Place(), err)
	} else if err != nil {
		return Restored{}, fmt.Errorf("nothing was restored from %s: %w", path, err)
	}
	if err := job.compareWithFolder(ctx); err != nil {
		return Restored{}, fmt.Errorf("the backup is loaded, but: %w", err)
	}
	return job.result, nil
}

func openToRestore(ctx context.Context, options Options) (*store.Store, error) {
	if err := checkFolderFileAllows(ctx, options); err != nil {
		return nil, err
	}
	if options.Database == "" {
		if err := os.MkdirAll(options.Data, 0o700); err != nil {
			return nil, fmt.Errorf("cannot use the data folder: %w", err)
		}
		return store.OpenSQLiteAsIs(ctx, options.sqliteFile())
	}
	if _, err := withoutPassword(options.Database); err != nil {
		return nil, err
	}
	db, err := store.OpenPostgresAsIs(ctx, options.Database)
	if err != nil {
		return nil, options.explainOpening(err)
	}
	return db, nil
}

// checkFolderFileAllows keeps a restore from putting a second copy of the records in service beside the SQLite file.
func checkFolderFileAllows(ctx context.Context, options Options) error {
	file, err := options.openFolderFile(ctx)
	if err != nil {
		return fmt.Errorf("%w; if that file is damaged, take it out of the folder first", err)
	}
	defer file.close()
	switch {
	case options.Database == "" && file.state == store.Retired:
		return options.explainOpening(store.ErrRetired)
	case options.Database != "" && file.state == store.InService:
		return fmt.Errorf("%s %w", options.sqliteFile(), store.ErrNotEmpty)
	}
	return nil
}

// A restoration is one run of [Restore].
type restoration struct {
	registry *Registry
	options  Options
	result   Restored
}

// load fills the database, checks it, and then fills the folder. The commit
// comes last of all, so that the database never names a key that is not on disk.
func (j *restoration) load(ctx context.Context, loader *store.Loader, file io.ReaderAt) error {
	header, err := backup.Read(ctx, file, loader)
	if err != nil {
		return err
	}
	loaded, err := loader.Loaded(ctx)
	if err != nil {
		return err
	}
	head, err := checkCopy(ctx, loaded)
	if mismatch, ok := errors.AsType[*log.MismatchError](err); ok {
		return fmt.Errorf("%w: it does not match its own log: %s", backup.ErrDamaged, mismatch.Reason)
	} else if err != nil {
		return err
	}
	signers, err := signersIn(ctx, header, loaded)
	if err != nil {
		return err
	}
	name, err := log.RegistryNameIn(head.Origin)
	if err != nil {
		return err
	}

	j.result = Restored{MadeAt: header.CreatedAt, Place: j.options.Place(), Entries: head.Entries}
	_, err = os.Stat(j.registry.keeper.File(name))
	j.result.HadCheckpoint = err == nil
	if err := j.rememberDatabase(name); err != nil {
		return err
	}
	return j.saveKeys(signers)
}

// compareWithFolder checks the committed database against the folder's checkpoint.
func (j *restoration) compareWithFolder(ctx context.Context) error {
	err := j.registry.CheckLog(ctx)
	if errors.Is(err, log.ErrMismatch) {
		j.result.IsBehind = true
		return nil
	} else if err != nil {
		return err
	}
	// An older copy of the folder, or an earlier restore, may have left keys that this backup has retired.
	return j.registry.DestroyRetiredKeys(ctx)
}

// checkCopy checks that a copy of a database is a whole registry, which agrees with its own log.
func checkCopy(ctx context.Context, q store.Queries) (store.Head, error) {
	if _, err := q.IsDemo(ctx); errors.Is(err, store.ErrNotFound) {
		return store.Head{}, log.Mismatch("it holds no registry")
	}
	state, err := checkLog(ctx, q)
	if errors.Is(err, store.ErrNoLog) {
		return store.Head{}, log.Mismatch("it has no log")
	} else if err != nil {
		return store.Head{}, err
	}
	return state.head, q.CheckNoGap(ctx)
}

// signersIn returns the private half of each key that the loaded database has in service.
func signersIn(ctx context.Context, header backup.Header, q store.Queries) (signers []npcwire.Signer, err error) {
	keys, err := q.SigningKeys(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if key.RetiredAt != nil {
			continue
		}
		isItsHalf := func(private backup.PrivateKey) bool { return isHalfOf(private, key) }
		at := slices.IndexFunc(header.PrivateKeys, isItsHalf)
		if at < 0 {
			return nil, fmt.Errorf("%w: it lacks one of the private keys", backup.ErrDamaged)
		}
		signers = append(signers, npcwire.Signer{ID: key.ID, Key: ed25519.NewKeyFromSeed(header.PrivateKeys[at].Seed)})
	}
	return signers, nil
}

func isHalfOf(private backup.PrivateKey, key store.SigningKey) bool {
	if len(private.Seed) != ed25519.SeedSize {
		return false
	}
	public := ed25519.NewKeyFromSeed(private.Seed).Public().(ed25519.PublicKey)
	return npcwire.KeyID(key.Purpose, public) == key.ID
}

// rememberDatabase notes the database in a new folder. A folder that is in use keeps
// its own idea, so that a trial restore does not lead its servers to the trial's database.
func (j *restoration) rememberDatabase(registryName string) error {
	if j.options.Database == "" {
		return nil
	}
	remembered, err := rememberedAs(j.options.Database)
	if err != nil {
		return err
	}
	noted, err := j.options.readLocation()
	if err != nil {
		return err
	}
	namesOther := noted != nil && noted.Database != remembered.Database
	if namesOther || (noted == nil && j.registry.keys.holdsAny()) {
		j.result.NotRemembered = true
		return nil
	}
	j.result.Remembered = remembered
	return j.options.remember(registryName)
}

func (j *restoration) saveKeys(signers []npcwire.Signer) error {
	for _, signer := range signers {
		if err := j.registry.keys.save(signer.ID, signer.Key); err != nil {
			return err
		}
	}
	return nil
}
