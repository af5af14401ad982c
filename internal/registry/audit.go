package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// An AuditResult counts what an audit checked and found.
type AuditResult struct {
	Keys, Entries, Problems int
	// HasLog is false for a database whose log has not been started.
	HasLog bool
	// HasCheckpoint means that the folder holds a checkpoint. Without one, an older copy of the database looks sound.
	HasCheckpoint bool
	// HasPrivateKeys is false for a folder with none of the current keys, such as an outside auditor's.
	HasPrivateKeys bool
}

// Audit checks the log against the last signed checkpoint, and every key and entry against the log. It also checks
// every stored signature, and the columns by which records are found. It needs no private key, and writes may go on.
//
// report hears of each problem. A problem may quote the database, so escape it to print it.
func (r *Registry) Audit(ctx context.Context, report func(problem error)) (AuditResult, error) {
	a := &audit{registry: r, report: report}
	// The folder is read before the database, so that an honest database is never behind it.
	kept, err := r.keptCheckpoint(ctx, r.store.Queries)
	if errors.Is(err, log.ErrMismatch) || errors.Is(err, log.ErrCheckpointFile) {
		a.problem("%w", err)
	} else if err != nil {
		return AuditResult{}, err
	}
	a.result.HasCheckpoint = kept != nil

	err = r.store.Snapshot(ctx, func(q store.Queries) error {
		keys, err := q.SigningKeys(ctx)
		if err != nil {
			return err
		}
		a.queries = q
		a.issuers = keyListOf(keys).Issuers
		a.checkKeys(keys)
		return a.checkLogAndEntries(ctx, kept, keys)
	})
	return a.result, err
}

// DoubtfulLinks tells warn of each product or agent that is vouched for although the
// attestation that it names does not support it. The text is safe to print.
func (r *Registry) DoubtfulLinks(ctx context.Context, warn func(warning string)) error {
	return r.store.DoubtfulLinks(ctx, 0, warn)
}

// An audit is one run of [Registry.Audit].
type audit struct {
	registry *Registry
	report   func(error)
	// queries see one state of the database.
	queries store.Queries
	// issuers are the published issuer keys, and disownedIssuers the others.
	issuers, disownedIssuers []npcwire.Key
	lastSeq                  int64
	result                   AuditResult
}

func (a *audit) problem(format string, args ...any) {
	a.result.Problems++
	a.report(fmt.Errorf(format, args...))
}

func (a *audit) checkKeys(keys []store.SigningKey) {
	a.result.HasPrivateKeys = slices.ContainsFunc(keys, func(key store.SigningKey) bool {
		return key.RetiredAt == nil && a.registry.keys.holds(key.ID)
	})
	previous := map[npcwire.Purpose]store.SigningKey{}
	for _, key := range keys {
		a.result.Keys++
		if fault := a.keyFault(key, previous[key.Purpose]); fault != nil {
			a.problem("key %s: %w", key.ID, fault)
		}
		if key.RetiredAt != nil && a.registry.keys.holds(key.ID) {
			a.problem("key %s: it is retired, but its private key is still on disk; delete %s",
				key.ID, a.registry.keys.file(key.ID))
		}
		previous[key.Purpose] = key
		if key.Disowned && key.Purpose == npcwire.Records {
			a.disownedIssuers = append(a.disownedIssuers, key.Key)
		}
	}
}

// keyFault says what is wrong with a key. previous is the key that it replaced, or zero.
func (a *audit) keyFault(key, previous store.SigningKey) error {
	public, err := npcwire.ParsePublicKey(key.PublicKey)
	if err != nil || npcwire.KeyID(key.Purpose, public) != key.ID {
		return errors.New("its public key does not match its id")
	}
	if key.Endorsement == nil && previous.ID != "" && !previous.Disowned {
		return errors.New("the key before it did not endorse it")
	}
	if key.Endorsement != nil && !endorses(previous, key) {
		return errors.New("its endorsement is not a signature by the key before it")
	}
	if previous.ID != "" && (previous.RetiredAt == nil || *previous.RetiredAt != key.CreatedAt) {
		return errors.New("it was not made when the key before it was retired")
	}
	if key.RetiredAt == nil && a.result.HasPrivateKeys {
		_, err = a.registry.keys.signer(key.Purpose, key.ID)
	}
	return err
}

func endorses(previous, key store.SigningKey) bool {
	endorsement := key.Endorsement
	return endorsement.KeyID == previous.ID && previous.Signed(key.EndorsedBytes(key.Purpose), endorsement.Value)
}

// checkEntry checks the next entry of the history. It returns only errors of the database.
func (a *audit) checkEntry(ctx context.Context, entry store.Entry, logFault faultFinder) error {
	a.result.Entries++
	if entry.Seq != a.lastSeq+1 {
		a.problem("entries %d to %d are missing from the history", a.lastSeq+1, entry.Seq-1)
	}
	a.lastSeq = entry.Seq

	inSignatures, err := a.signatureFault(ctx, entry)
	if err != nil {
		return err
	}
	inLog, err := logFault(entry)
	if fault := cmp.Or(inSignatures, inLog); fault != nil {
		a.problem("entry %d (%s %s): %w", entry.Seq, entry.Kind, entry.ID, fault)
	}
	return err
}

// signatureFault says why an entry is not signed as it should be. Its second result is an error of the database.
func (a *audit) signatureFault(ctx context.Context, entry store.Entry) (fault, err error) {
	if entry.IsBlank() && a.result.HasLog {
		return nil, nil // the log says whether it was erased
	}
	fault = entryFault(entry, a.issuers)
	if fault == nil || a.disownedIssuers == nil || entryFault(entry, a.disownedIssuers) != nil {
		return fault, nil
	}
	newest, err := a.queries.Latest(ctx, entry.Kind, entry.ID)
	if err != nil || newest.Seq != entry.Seq || entry.Kind == record.KindErasure {
		return nil, err // a replaced version or an erasure is never served, so its key does not matter
	}
	return errors.New("its issuer key is disowned; to sign it anew, import it again from a file that you trust"), nil
}

// entryFault says why an entry is not a record that one of the issuers signed.
func entryFault(entry store.Entry, issuers []npcwire.Key) error {
	answer, err := strictjson.Decode(entry.Answer, npcwire.MaxDepth)
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	canonical, err := strictjson.Canonical{}.Append(nil, answer)
	switch {
	case err != nil || !bytes.Equal(canonical, entry.Answer):
		return errors.New("it is not in canonical form")
	case !npcwire.NamesIssuer(answer, issuers):
		return errors.New("it is not signed by a published issuer key")
	case npcwire.CheckRecord(answer, issuers) != npcwire.SignatureValid:
		return errors.New("its signature does not match its content")
	}
	decoded, err := entry.Record()
	if err != nil {
		return err
	}
	if decoded.Index() != entry.Index {
		return errors.New("its id, claim hash, link or dates in the database differ from the signed ones")
	}
	return nil
}
