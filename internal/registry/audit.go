package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/store"
)

// An AuditResult counts what an audit checked and found.
type AuditResult struct{ Keys, Entries, Problems int }

// Audit checks every key and stored signature, the columns by which records are found, and that the
// history has no gap. report hears of each problem. A problem may quote the database, so escape it to print it.
func (r *Registry) Audit(ctx context.Context, report func(problem error)) (AuditResult, error) {
	keys, err := r.store.SigningKeys(ctx)
	if err != nil {
		return AuditResult{}, err
	}
	a := &audit{registry: r, report: report, issuers: keyListOf(keys).Issuers}
	a.checkKeys(keys)
	err = r.store.History(ctx, func(entry store.Entry) error { return a.checkEntry(ctx, entry) })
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
	if key.RetiredAt == nil {
		_, err = a.registry.keys.signer(key.Purpose, key.ID)
	}
	return err
}

func endorses(previous, key store.SigningKey) bool {
	endorsement := key.Endorsement
	return endorsement.KeyID == previous.ID && previous.Signed(key.EndorsedBytes(key.Purpose), endorsement.Value)
}

// checkEntry checks the next entry of the history. It returns only errors of the database.
func (a *audit) checkEntry(ctx context.Context, entry store.Entry) error {
	a.result.Entries++
	if entry.Seq != a.lastSeq+1 {
		a.problem("entries %d to %d are missing from the history", a.lastSeq+1, entry.Seq-1)
	}
	a.lastSeq = entry.Seq

	fault := entryFault(entry, a.issuers)
	if fault == nil {
		return nil
	}
	if a.disownedIssuers != nil && entryFault(entry, a.disownedIssuers) == nil {
		newest, err := a.registry.store.Latest(ctx, entry.Kind, entry.ID)
		if err != nil {
			return err
		}
		if newest.Seq != entry.Seq {
			return nil // a replaced version is never served, so its key does not matter
		}
		fault = errors.New("its issuer key is disowned; to sign it anew, import it again from a file that you trust")
	}
	a.problem("entry %d (%s %s): %w", entry.Seq, entry.Kind, entry.ID, fault)
	return nil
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
