package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/backup"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
)

// takesBackupFile refuses "-": a backup is written atomically and read twice, and a pipe allows neither.
func takesBackupFile(command *cobra.Command, args []string) error {
	if len(args) == 1 && args[0] == scan.Stdin {
		return usageError(command, "a backup is a file, and cannot pass through a pipe")
	}
	return takes(1, 1, "one FILE")(command, args)
}

func (o *operator) backupCommand() *cobra.Command {
	var overwrite bool
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the records, history, log and keys to one private file",
		Long: `Write the records, their history, the log, the API keys and the private keys to
one file that only you can read. Servers can go on running. The file is not
encrypted, and whoever has it can sign as the registry.`,
		Args: takesBackupFile,
		RunE: o.onRegistry(toChange, func(ctx context.Context, r *registry.Registry, args []string) error {
			return o.backUp(ctx, r, args[0], overwrite)
		}),
	}
	command.Flags().BoolVar(&overwrite, "overwrite", false, "replace an earlier backup of that name")
	return command
}

func (o *operator) backUp(ctx context.Context, r *registry.Registry, path string, overwrite bool) error {
	// A signal must end the copying, so that the unfinished file is removed.
	ctx, stop := cancelOnFirstSignal(ctx)
	defer stop()
	head, err := r.Backup(ctx, path, overwrite)
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%w; give another name, or --overwrite", err)
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted, so no backup was made")
	case err != nil:
		return err
	}
	fmt.Fprintf(o.stdout, "backed up %s to %s\n", countEntries(head.Entries), printable.Escape(path))
	o.note("the file holds the private keys and holders' names, so guard it")
	return nil
}

func countEntries(entries int64) string { return printable.Count(int(entries), "stored record") }

func (o *operator) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into an empty registry, and audit it",
		Long: `Load a backup into an empty registry, on either kind of database, and audit it.
It loads all of the file or nothing. Exits 1 if the audit finds a problem, as it
does if the data folder's last checkpoint is ahead of the backup.`,
		Args: takesBackupFile,
		RunE: func(command *cobra.Command, args []string) error { return o.restore(command.Context(), args[0]) },
	}
}

func (o *operator) restore(ctx context.Context, path string) error {
	place, err := o.placeWithDefaults()
	if err != nil {
		return err
	}
	restored, err := registry.Restore(ctx, place, path)
	switch {
	case errors.Is(err, store.ErrNotEmpty):
		return fmt.Errorf("%w, so nothing was restored; give a new --data folder or an empty --database, "+
			"or stop the servers and take registry.db out of the folder", err)
	case errors.Is(err, backup.ErrNotBackup):
		return fmt.Errorf("%w; unpack it if it is packed, and load an export with: assay registry import", err)
	case err != nil:
		return withRegistryAdvice(err)
	}
	fmt.Fprintln(o.stdout, printable.Escape(fmt.Sprintf("restored %s into %s, from the backup of %s",
		countEntries(restored.Entries), restored.Place, restored.MadeAt)))
	o.noteRemembered(restored.Remembered)
	if restored.NotRemembered {
		o.note("the data folder does not name this database; give --database to each command, " +
			"or have it remembered with: assay registry move --to URL")
	}
	err = o.withRegistry(ctx, toRead, func(r *registry.Registry) error { return o.audit(ctx, r, nil) })
	o.noteWhatMayBeLost(restored)
	return err
}

func (o *operator) noteWhatMayBeLost(restored registry.Restored) {
	switch {
	case restored.IsBehind:
		o.note("the backup lacks changes that this folder signed for, perhaps revocations, so it is not served")
		o.note("restore a newer backup if you have one; if not, start a new log with: " +
			"assay registry log restart --reason TEXT")
	case !restored.HadCheckpoint:
		o.note("the folder had no checkpoint of this registry, so nothing shows whether the backup is the newest state")
		o.note("if later changes are lost, start a new log with: assay registry log restart --reason TEXT")
	}
	// Neither API keys nor links are in the log, so a clean audit says nothing about them.
	o.note("any API key that was revoked after the backup works again; see: assay registry api-key list")
	o.note("any link that was made after the backup is lost, and any that was replaced works again; " +
		"replace a leaked one with: assay registry links KIND ID --replace --base-url URL")
}
