package cli

import (
	"errors"
	"fmt"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/registry/store"
)

// withRegistryAdvice adds the command or flag that helps, which the registry's packages do not know.
func withRegistryAdvice(err error) error {
	for _, known := range []struct {
		cause  error
		advice string
	}{
		{registry.ErrRememberedDatabase, "if it needs a password, set PGPASSWORD or use ~/.pgpass; " +
			"if its address has changed, run: assay registry move --to URL"},
		{registry.ErrMoveUnfinished, "finish it by running it again: assay registry move --to URL"},
		{registry.ErrSecondRegistry, "if you did not mean that, check --data and --database; " +
			"to keep the keys, use: assay registry move --to URL, or: assay registry restore FILE"},
		{registry.ErrNoRegistry, "check --data and --database, or start one with: assay registry import FILE"},
		{registry.ErrNotPostgres, "for SQLite, give only --data FOLDER"},
		{registry.ErrDemo, "use another --data folder, or serve this one with --demo"},
		{registry.ErrNotDemo, "leave out --data"},
		{registry.ErrDemoInDatabase, "leave out --database"},
		{log.ErrMismatch, "go back to the newest database if you have it; if not, see what is wrong with: " +
			"assay registry audit, and then start a new log with: assay registry log restart --reason TEXT"},
		{log.ErrCheckpointFile, "copy it from a replica, or delete it if you are sure that the database is the newest"},
		{registry.ErrNoReason, "give one with --reason"},
		{registry.ErrKeyMissing, "give the --data folder that the registry was made with, " +
			"or if the key is lost, rotate with --compromised"},
		{store.ErrNoLog, "run this once where the data folder can be written: assay registry log show"},
		{registry.ErrKeyUnpublished, "run: assay registry key rotate --compromised"},
		{registry.ErrNoSuchPurpose, "give one of them with --purpose"},
		{registry.ErrNotRetired, "for an active key, use: assay registry key rotate --compromised"},
		{registry.ErrNoSuchAPIKey, "ids start with key_, and are shown by: assay registry api-key list"},
		{record.ErrScopeNotJSON, "correct --scope"},
		{record.ErrNoClaim, "name one with --claim or --file, or another subject with --subject-type and --subject-id"},
		{server.ErrCertificate, "check --tls-cert and --tls-key"},
	} {
		if errors.Is(err, known.cause) {
			return fmt.Errorf("%w; %s", err, known.advice)
		}
	}
	return err
}

// withImportAdvice is [withRegistryAdvice] for a problem or a warning of an import.
func withImportAdvice(notice importer.Notice) error {
	err := withEncodingAdvice(notice)
	for _, known := range []struct {
		cause  record.Cause
		advice string
	}{
		{record.NoKind, "add it, or give --kind for the whole file"},
		{record.UnknownMember, "correct an unknown name, or pass it to --ignore"},
		{importer.UnknownColumn, "correct the name, or pass it to --ignore"},
		{importer.UnnamedColumn, `to leave out such a column, pass --ignore ""`},
		{importer.OverriddenColumn, "to leave out a column that has a field's name, pass it to --ignore"},
		{importer.LeftOutEnd, "map it with --column, or pass it to --ignore if it does not matter"},
		{importer.UnreadSheets, "--sheet names the one to read"},
		{importer.AmbiguousDate, "to name the order of day and month, give --date-order dmy or mdy"},
		{importer.NotInDateOrder, "check --date-order"},
		{record.SubjectUnchanged, "use: assay registry revoke KIND ID, or: assay registry edit KIND ID --set FIELD=VALUE"},
		{importer.FixedAttestation, "record a new test with: assay registry attest"},
		{importer.PartOfRevocation, "to revoke a record, use: assay registry revoke"},
		{importer.DoesNotDecide, "to overrule that, use: assay registry attest"},
	} {
		if notice.Problems.Has(known.cause) {
			err = fmt.Errorf("%w; %s", err, known.advice)
		}
	}
	return err
}
