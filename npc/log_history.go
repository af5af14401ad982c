package npc

import (
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/npcwire"
)

// A listedLog is the log that a key list names.
type listedLog struct {
	logwire.Log
	published npcwire.Log
}

// hasSigned reports whether the log's current key, or one before it, signed a checkpoint.
func (l *listedLog) hasSigned(c checkpoint) bool {
	if c.Origin != l.Origin() {
		return false
	}
	signs := func(key npcwire.Key) bool {
		public, err := npcwire.ParsePublicKey(key.PublicKey)
		if err != nil {
			return false
		}
		log, err := logwire.NewLog(c.Origin, public)
		if err != nil {
			return false
		}
		_, err = log.Open(c.signed)
		return err == nil
	}
	return signs(l.published.Current) || slices.ContainsFunc(l.published.History, signs)
}

// announcementOf returns what the key list says about the end of an earlier log, if it says anything.
func (l *listedLog) announcementOf(origin string) (npcwire.EndedLog, bool) {
	for _, ended := range l.published.Replaces {
		if ended.Origin == origin {
			return ended, true
		}
	}
	return npcwire.EndedLog{}, false
}

// A checkpoint is a signed checkpoint with its lines decoded.
type checkpoint struct {
	logwire.Checkpoint
	signed []byte
	// keptFor is the address under which it is stored, if it came from the store.
	keptFor string
}

func (c checkpoint) exported() Checkpoint {
	return Checkpoint{Origin: c.Origin, Size: c.Size, Signed: c.signed}
}

func parseKept(url string, signed []byte) (checkpoint, error) {
	parsed, err := logwire.ParseCheckpoint(signed)
	if err != nil {
		return checkpoint{}, fmt.Errorf("what is kept of the log of %s: %w", url, err)
	}
	return checkpoint{Checkpoint: parsed, signed: signed, keptFor: url}, nil
}

// A history is all that a client knew about logs before it asked. The registry's checkpoint must
// cover that much. It need not cover what parallel requests have learned since.
type history struct {
	// own were kept for this registry's address, and elsewhere for other addresses.
	own       []checkpoint
	elsewhere []checkpoint
	// given are from the caller. Their signatures have not been checked.
	given []checkpoint
	// approved are the origins that may replace this registry's log.
	approved []string
}

func (c *Client) loadHistory(earlier [][]byte) (history, error) {
	logs, err := c.log.Checkpoints.Load()
	if err != nil {
		return history{}, err
	}
	var known history
	for _, kept := range logs {
		if err := known.add(kept, kept.URL == c.URL()); err != nil {
			return history{}, err
		}
	}
	for _, signed := range earlier {
		if parsed, err := logwire.ParseCheckpoint(signed); err == nil {
			known.given = append(known.given, checkpoint{Checkpoint: parsed, signed: signed})
		}
	}
	return known, nil
}

func (h *history) add(kept KeptLog, isOwn bool) error {
	if isOwn && kept.Approved != "" {
		h.approved = append(h.approved, kept.Approved)
	}
	if len(kept.Checkpoint) == 0 {
		return nil
	}
	parsed, err := parseKept(kept.URL, kept.Checkpoint)
	if err != nil {
		return err
	}
	if isOwn {
		h.own = append(h.own, parsed)
	} else {
		h.elsewhere = append(h.elsewhere, parsed)
	}
	return nil
}

// replacedBy returns a checkpoint of another log whose place log has taken without approval, if there is one.
func (h history) replacedBy(log *listedLog) (checkpoint, bool) {
	if slices.Contains(h.approved, log.Origin()) {
		return checkpoint{}, false
	}
	for _, kept := range h.own {
		if kept.Origin != log.Origin() {
			return kept, true
		}
	}
	if len(h.own) > 0 {
		return checkpoint{}, false
	}
	// A registry that was restored may also have moved to a new address.
	for _, kept := range h.elsewhere {
		if _, announced := log.announcementOf(kept.Origin); announced {
			return kept, true
		}
	}
	return checkpoint{}, false
}

// of returns the checkpoints that log must extend.
//
// Any registry can claim another's origin. So a checkpoint that was not kept for this very
// address counts only if the log signed it. Otherwise one registry could raise alarms about another.
func (h history) of(log *listedLog) []checkpoint {
	var found []checkpoint
	var ownSize int64
	for _, kept := range h.own {
		if kept.Origin == log.Origin() {
			found = append(found, kept)
			ownSize = max(ownSize, kept.Size)
		}
	}
	for _, kept := range h.elsewhere {
		// A smaller one was compared when this address's own was stored.
		if kept.Size >= ownSize && log.hasSigned(kept) {
			found = append(found, kept)
		}
	}
	for _, given := range h.given {
		if log.hasSigned(given) {
			found = append(found, given)
		}
	}
	return found
}

// hasOwn reports whether this checkpoint was kept for the registry's own address.
func (h history) hasOwn(wanted checkpoint) bool {
	return slices.ContainsFunc(h.own, func(kept checkpoint) bool { return kept.Checkpoint == wanted.Checkpoint })
}
