package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/assay/assay/internal/registry/backup"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/safefile"
)

// Backup writes one private file with one state of the database and the private keys of that state,
// while writes go on. It returns that state's head. overwrite allows replacing an earlier backup.
//
// It refuses a database that does not match its log, so that a bad copy never takes the place of a good one.
func (r *Registry) Backup(ctx context.Context, path string, overwrite bool) (head store.Head, err error) {
	if r.demo {
		return head, errors.New("a demonstration needs no backup, because it is made anew in any empty folder")
	}
	if err := checkIsReplaceable(path); err != nil {
		return head, err
	}
	if err := r.CheckLog(ctx); err != nil {
		return head, err
	}
	// This error is kept apart, because the write would put every error down to its own file.
	var copyErr error
	content := func(file io.Writer) error {
		head, copyErr = r.writeBackup(ctx, file)
		if errors.Is(copyErr, ErrKeyMissing) {
			// A rotation may have destroyed a key just after the snapshot began. Nothing is written yet.
			head, copyErr = r.writeBackup(ctx, file)
		}
		return copyErr
	}
	err = safefile.FS{}.Stream(path, content, safefile.WriteOptions{Private: true, Overwrite: overwrite})
	if copyErr != nil {
		return head, fmt.Errorf("no backup was made: %w", copyErr)
	}
	return head, err
}

// checkIsReplaceable keeps a mistyped path from destroying the database, a key or any other file.
func checkIsReplaceable(path string) error {
	file, size, err := safefile.FS{}.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if size > 0 && !backup.StartsAsBackup(file) {
		return fmt.Errorf("%s exists and %w, so it is left as it is", path, backup.ErrNotBackup)
	}
	return nil
}

func (r *Registry) writeBackup(ctx context.Context, file io.Writer) (head store.Head, err error) {
	// The folder is read before the database, so that an honest database is never behind it.
	kept, err := r.keptCheckpoint(ctx, r.store.Queries)
	if err != nil {
		return head, err
	}
	err = r.store.Snapshot(ctx, func(q store.Queries) error {
		state, err := checkLog(ctx, q, kept)
		if err != nil {
			return err
		}
		head = state.head
		keys, err := r.privateKeys(ctx, q)
		if err != nil {
			return err
		}
		return backup.Write(ctx, file, backup.Header{CreatedAt: r.timestamp(), PrivateKeys: keys}, q)
	})
	return head, err
}

// privateKeys returns the keys that are in service in one state of the database.
func (r *Registry) privateKeys(ctx context.Context, q store.Queries) (private []backup.PrivateKey, err error) {
	keys, err := q.SigningKeys(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if key.RetiredAt != nil {
			continue
		}
		signer, err := r.keys.signer(key.Purpose, key.ID)
		if err != nil {
			return nil, err
		}
		private = append(private, backup.PrivateKey{ID: key.ID, Seed: signer.Key.Seed()})
	}
	return private, nil
}
