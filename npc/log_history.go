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
	// keys identify the registry that showed it, if that is known.
	keys lineage
	// wasApproved and replaced are as in a [KeptLog].
	wasApproved bool
	replaced    []string
}

func (c checkpoint) exported() Checkpoint {
	return Checkpoint{Origin: c.Origin, Size: c.Size, Signed: c.signed}
}

// parseKept parses signed, which is one of kept's checkpoints.
func parseKept(kept KeptLog, signed []byte) (checkpoint, error) {
	parsed, err := logwire.ParseCheckpoint(signed)
	if err != nil {
		return checkpoint{}, fmt.Errorf("what is kept of the log of %s: %w", kept.URL, err)
	}
	return checkpoint{
		Checkpoint:  parsed,
		signed:      signed,
		keptFor:     kept.URL,
		keys:        kept.Keys,
		wasApproved: kept.WasApproved,
		replaced:    kept.Replaced,
	}, nil
}

// parseEarlier ties a checkpoint to a registry only if that registry's key list names the log that signed it.
func parseEarlier(earlier EarlierCheckpoint) (checkpoint, error) {
	parsed, err := logwire.ParseCheckpoint(earlier.Signed)
	if err != nil {
		return checkpoint{}, err
	}
	given := checkpoint{Checkpoint: parsed, signed: earlier.Signed}
	keys, err := parseKeyList(earlier.Keys)
	if err == nil && keys.log != nil && keys.log.hasSigned(given) {
		given.keys = lineageOf(keys)
	}
	return given, nil
}

// A history is all that a client knew about logs before it asked. The registry's checkpoint must
// cover that much. It need not cover what parallel requests have learned since.
type history struct {
	// own were kept for this registry's address, and elsewhere for other addresses, or forgotten.
	own       []checkpoint
	elsewhere []checkpoint
	// given are from the caller. One without keys has not had its signature checked.
	given []checkpoint
	// approved are the origins that may replace this registry's log.
	approved []string
}

func (c *Client) loadHistory(earlier []EarlierCheckpoint) (history, error) {
	logs, err := c.log.Checkpoints.Load()
	if err != nil {
		return history{}, err
	}
	var known history
	for _, kept := range logs {
		if err := known.add(kept, kept.URL == c.URL() && !kept.Forgotten); err != nil {
			return history{}, err
		}
	}
	for _, given := range earlier {
		if parsed, err := parseEarlier(given); err == nil {
			known.given = append(known.given, parsed)
		}
	}
	return known, nil
}

func (h *history) add(kept KeptLog, isOwn bool) error {
	if isOwn && kept.Approved != "" {
		h.approved = append(h.approved, kept.Approved)
	}
	for _, signed := range [][]byte{kept.Checkpoint, kept.Contradicted} {
		if len(signed) == 0 {
			continue
		}
		parsed, err := parseKept(kept, signed)
		if err != nil {
			return err
		}
		if isOwn {
			h.own = append(h.own, parsed)
		} else {
			h.elsewhere = append(h.elsewhere, parsed)
		}
	}
	return nil
}

// keptOf returns the stored checkpoints of the registry with these keys, at this address or any other.
func (h history) keptOf(keys lineage) []checkpoint {
	return slices.Concat(h.own, shownBy(keys, h.elsewhere))
}

// shownBy returns those checkpoints that came from the registry with these keys.
func shownBy(keys lineage, checkpoints []checkpoint) []checkpoint {
	var found []checkpoint
	for _, candidate := range checkpoints {
		if keys.sharesKeyWith(candidate.keys) {
			found = append(found, candidate)
		}
	}
	return found
}

// anyOf returns a checkpoint which shows that the registry with these keys has had a log, if there is one.
func (h history) anyOf(keys lineage) (checkpoint, bool) {
	all := slices.Concat(h.keptOf(keys), shownBy(keys, h.given))
	if len(all) == 0 {
		return checkpoint{}, false
	}
	return all[0], true
}

// of returns the checkpoints that log must extend. keys are those of its registry.
//
// Any registry can claim another's origin. So a checkpoint that was not kept for this very address counts
// only if this registry showed it, or the log signed it. Otherwise one registry could raise alarms about another.
func (h history) of(log *listedLog, keys lineage) []checkpoint {
	counts := func(c checkpoint) bool {
		return c.Origin == log.Origin() && (keys.sharesKeyWith(c.keys) || log.hasSigned(c))
	}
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
		if kept.Size >= ownSize && counts(kept) {
			found = append(found, kept)
		}
	}
	for _, given := range h.given {
		if counts(given) {
			found = append(found, given)
		}
	}
	return found
}

// hasOwn reports whether this checkpoint was kept for the registry's own address, under its current key.
func (h history) hasOwn(wanted checkpoint) bool {
	return slices.ContainsFunc(h.own, func(kept checkpoint) bool {
		return kept.Checkpoint == wanted.Checkpoint && kept.keys.has(wanted.keys[0])
	})
}
