package registry

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/store"
)

// ErrNoFileToMove means that the records are in PostgreSQL, and the target is another database that lacks them.
var ErrNoFileToMove = errors.New("the records are in PostgreSQL already, and only a SQLite file can be moved")

// A Moved says what [Move] did.
type Moved struct {
	Remembered
	// Copied is false if the database held the registry already, so that the folder only had to note that.
	Copied bool
}

// Move takes the records of a folder's SQLite file to an empty PostgreSQL database, with the same keys and log.
// The error is [store.ErrNotEmpty] if that database holds another registry, or a copy while the file is in service.
//
// It commits three steps, in an order that never leaves two copies in service:
//
//  1. The file is retired, once all its rows are in the database's open transaction.
//  2. That transaction is committed.
//  3. The folder notes the database.
//
// A move that ends before the first has changed nothing. After that, running it again finishes it.
func Move(ctx context.Context, from Options, to string) (Moved, error) {
	remembered, err := rememberedAs(to)
	if err != nil {
		return Moved{}, err
	}
	m := move{from: from, to: from}
	m.to.Database = to
	if err := m.open(ctx); err != nil {
		return Moved{}, err
	}
	defer m.close()

	err = m.copy(ctx)
	copied := err == nil
	if errors.Is(err, store.ErrNotEmpty) {
		err = m.checkTargetIsOwn(ctx)
	}
	if err == nil {
		err = m.finish(ctx)
	}
	if err != nil {
		return Moved{}, m.explain(ctx, err)
	}
	return Moved{Remembered: remembered, Copied: copied}, nil
}

// A move is one run of [Move].
type move struct {
	from, to Options
	// noted is where the folder says that its records are, or nil. If it is set, the file does not count.
	noted  *location
	file   folderFile
	target *store.Store
}

func (m *move) open(ctx context.Context) (err error) {
	m.noted, err = m.from.readLocation()
	if err != nil {
		return err
	}
	if m.noted == nil {
		m.file, err = m.from.openFolderFile(ctx)
	}
	if err != nil {
		return err
	}
	m.target, err = store.OpenPostgresAsIs(ctx, m.to.Database)
	if err != nil {
		m.file.close()
	}
	return err
}

func (m *move) close() {
	m.file.close()
	m.target.Close()
}

// copy takes the first two steps.
func (m *move) copy(ctx context.Context) error {
	return m.target.Load(ctx, store.NoRegistry, func(loader *store.Loader) error {
		if err := m.prepareFile(ctx); err != nil {
			return err
		}
		return m.file.db.Retire(ctx, func(tx *store.Tx) error { return m.handOver(ctx, tx, loader) })
	})
}

// prepareFile checks that the records are in the file. It gives a log to a file from a release that had none.
func (m *move) prepareFile(ctx context.Context) error {
	namesOtherSource := m.from.Database != "" && !isSameAddress(m.from.Database, m.to.Database)
	switch {
	case m.noted != nil || namesOtherSource:
		return ErrNoFileToMove
	case m.file.state == store.Vacant:
		return fmt.Errorf("%w in %s", ErrNoRegistry, m.from.Data)
	case m.file.state == store.Retired:
		return nil
	}
	r, err := Open(ctx, Options{Data: m.from.Data, Now: m.from.Now, Warn: m.from.Warn})
	if err != nil {
		return err
	}
	defer r.Close()
	if r.demo {
		return errors.New("a demonstration cannot move, because it keeps to a SQLite file of its own")
	}
	return r.CheckLog(ctx)
}

// handOver copies the file's rows. tx holds the file's lock, so no change can be left behind.
func (m *move) handOver(ctx context.Context, tx *store.Tx, loader *store.Loader) error {
	source := newRegistry(m.file.db, m.from)
	if err := source.checkBeforeWrite(ctx, tx); err != nil {
		return err
	}
	if _, err := source.privateKeys(ctx, tx.Queries); err != nil {
		return err
	}
	if err := tx.CopyTo(ctx, loader); err != nil {
		return err
	}
	loaded, err := loader.Loaded(ctx)
	if err != nil {
		return err
	}
	_, err = checkCopy(ctx, loaded)
	return err
}

// checkTargetIsOwn allows a target that is not empty if the folder's records are there, and not in its file.
func (m *move) checkTargetIsOwn(ctx context.Context) error {
	taken := fmt.Errorf("%s %w", m.to.Place(), store.ErrNotEmpty)
	if m.file.state == store.InService {
		return taken
	}
	_, err := newRegistry(m.target, m.to).Signer(ctx, npcwire.Responses)
	if errors.Is(err, ErrKeyMissing) || errors.Is(err, store.ErrNotFound) {
		return taken
	} else if err != nil {
		return err
	}

	// The key is not enough, because the folder may hold a second registry's too.
	want, err := m.registryName(ctx)
	if err != nil {
		return err
	}
	got, err := registryNameFromKeys(ctx, m.target.Queries)
	if err == nil && want != "" && got != want {
		return taken
	}
	return err
}

// registryName returns the name of the registry that left the folder's file, or "" if none did.
func (m *move) registryName(ctx context.Context) (string, error) {
	if m.noted != nil {
		return m.noted.Registry, nil
	}
	return m.file.retiredRegistry(ctx)
}

// finish takes the last step, unless the database is behind the folder's checkpoint.
func (m *move) finish(ctx context.Context) error {
	r, err := Open(ctx, m.to)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.CheckLog(ctx); err != nil {
		return err
	}
	name, err := registryName(ctx, r.store.Queries)
	if err != nil {
		return err
	}
	return m.to.remember(name)
}

// explain says in which state an error has left the folder.
func (m *move) explain(ctx context.Context, err error) error {
	if m.file.db != nil && m.file.db.IsRetired(context.WithoutCancel(ctx)) {
		return fmt.Errorf("%w: %w", ErrMoveUnfinished, err)
	}
	return fmt.Errorf("nothing was moved: %w", err)
}
