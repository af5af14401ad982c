package registry

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// Export writes the newest version of every record as JSON Lines, from one snapshot.
// Importing them into an empty registry gives the same answers, under its own keys.
func (r *Registry) Export(ctx context.Context, to io.Writer) error {
	out := bufio.NewWriter(to)
	err := r.store.Current(ctx, func(entry store.Entry) error {
		item, err := itemOf(entry)
		if err == nil {
			_, err = out.Write(item.Export())
		}
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// A Filter selects entries. An empty member selects all.
type Filter struct {
	Kind record.Kind
	ID   string
	// History adds replaced versions and revocations, and shows each entry as it was stored.
	History bool
}

// A Listing is one line of a list. Title is as the issuer gave it, unescaped.
type Listing struct {
	Seq      int64       `json:"seq"`
	StoredAt string      `json:"stored_at"`
	Kind     record.Kind `json:"kind"`
	ID       string      `json:"id"`
	State    string      `json:"state"`
	Title    string      `json:"title"`
}

const notYetValid = "not_yet_valid"

// List visits records in the order of the history.
func (r *Registry) List(ctx context.Context, filter Filter, visit func(Listing) error) error {
	return r.walk(ctx, filter, func(entry store.Entry) error {
		if !filter.selects(entry.Index) {
			return nil
		}
		decoded, err := record.Decode(entry.Kind, entry.Answer, nil)
		if err != nil {
			return err
		}
		line := Listing{Seq: entry.Seq, StoredAt: formatUnix(entry.StoredAt), Kind: entry.Kind, ID: entry.ID}
		if line.State, line.Title = decoded.Brief(); filter.History {
			return visit(line)
		}
		switch now, _, err := r.circumstances(ctx, entry); {
		case err != nil:
			return err
		case now.RevokedAt != "":
			line.State = npcwire.Revoked
		case r.Now().Unix() < entry.NotBefore:
			line.State = notYetValid
		case line.State == npcwire.Revoked:
		case now.OutOfDates:
			line.State = npcwire.Expired
		case line.State != npcwire.Expired && r.Now().Add(npcwire.StartSlack).Unix() < record.Start(decoded):
			line.State = notYetValid
		}
		return visit(line)
	})
}

// walk visits at least the entries that a filter selects, by index if it names one record.
func (r *Registry) walk(ctx context.Context, filter Filter, visit func(store.Entry) error) error {
	switch namesOne := filter.Kind != "" && npcwire.CheckID(filter.ID) == nil; {
	case namesOne && filter.History:
		return r.store.HistoryOf(ctx, filter.Kind, filter.ID, visit)
	case filter.History:
		return r.store.History(ctx, visit)
	case !namesOne:
		return r.store.Current(ctx, visit)
	}
	entry, err := r.store.Latest(ctx, filter.Kind, filter.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return visit(entry)
}

func (f Filter) selects(entry record.Index) bool {
	kind, id := entry.Kind, entry.ID
	if kind == record.KindRevocation {
		kind, id = record.RevocationTarget(id)
	}
	return (f.Kind == "" || f.Kind == kind) && (f.ID == "" || f.ID == id)
}

func formatUnix(seconds int64) string { return npcwire.FormatTime(time.Unix(seconds, 0)) }
