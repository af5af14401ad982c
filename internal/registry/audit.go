package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/sys/printable"
)

// An AuditResult counts what an audit checked and found.
type AuditResult struct{ Keys, Entries, Problems int }

// Audit checks every stored signature, the columns by which records are found, and
// that the history has no gap. report hears of each problem, in text that is safe to print.
func (r *Registry) Audit(ctx context.Context, report func(problem string)) (result AuditResult, err error) {
	problem := func(format string, args ...any) {
		result.Problems++
		report(printable.Escape(fmt.Sprintf(format, args...)))
	}
	keys, err := r.store.SigningKeys(ctx)
	if err != nil {
		return result, err
	}
	result.Keys = len(keys)
	var disowned []npcwire.Key
	previous := map[npcwire.Purpose]store.SigningKey{}
	for _, key := range keys {
		if fault := r.auditKey(key, previous[key.Purpose]); fault != "" {
			problem("key %s: %s", key.ID, fault)
		}
		if previous[key.Purpose] = key; key.Disowned && key.Purpose == npcwire.Records {
			disowned = append(disowned, key.Key)
		}
	}

	issuers, last := publish(keys).Issuers, int64(0)
	err = r.store.History(ctx, func(entry store.Entry) error {
		if entry.Seq != last+1 {
			problem("entries %d to %d are missing from the history", last+1, entry.Seq-1)
		}
		fault := auditEntry(entry, issuers)
		if fault != "" && disowned != nil && auditEntry(entry, disowned) == "" {
			newest, err := r.store.Latest(ctx, entry.Kind, entry.ID)
			if err != nil {
				return err
			}
			if fault = ""; newest.Seq == entry.Seq { // a replaced version is only history
				fault = "its issuer key is disowned; to sign it anew, import it again from a file that you trust"
			}
		}
		if fault != "" {
			problem("entry %d (%s %s): %s", entry.Seq, entry.Kind, entry.ID, fault)
		}
		last = entry.Seq
		result.Entries++
		return nil
	})
	return result, err
}

func (r *Registry) auditKey(key, previous store.SigningKey) string {
	if public, err := npcwire.ParsePublicKey(key.PublicKey); err != nil || npcwire.KeyID(key.Purpose, public) != key.ID {
		return "its public key does not match its id"
	}
	switch e := key.Endorsement; {
	case e == nil && previous.ID != "" && !previous.Disowned:
		return "the key before it did not endorse it"
	case e != nil && (e.KeyID != previous.ID || !previous.Signed(key.EndorsedBytes(key.Purpose), e.Value)):
		return "its endorsement is not a signature by the key before it"
	}
	if key.RetiredAt == nil {
		if _, err := r.keys.signer(key.Purpose, key.ID); err != nil {
			return err.Error()
		}
	}
	return ""
}

func auditEntry(entry store.Entry, issuers []npcwire.Key) string {
	answer, err := strictjson.Decode(entry.Answer, npcwire.MaxDepth)
	if err != nil {
		return "it is not JSON: " + err.Error()
	}
	if canonical, err := (strictjson.Canonical{}).Append(nil, answer); err != nil || !slices.Equal(canonical, entry.Answer) {
		return "it is not in canonical form"
	}
	switch {
	case !npcwire.NamesIssuer(answer, issuers):
		return "it is not signed by a published issuer key"
	case npcwire.CheckRecord(answer, issuers) != npcwire.SignatureValid:
		return "its signature does not match its content"
	}
	decoded, err := record.Decode(entry.Kind, entry.Answer, nil)
	if err != nil {
		return err.Error()
	}
	if decoded.Index() != entry.Index {
		return "its id, claim hash, link or dates in the database differ from the signed ones"
	}
	return ""
}
