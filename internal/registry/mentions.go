package registry

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A Mention is another record that may be about the holder of an erased credential.
type Mention struct {
	Kind record.Kind
	ID   string
}

// Mentions finds the records that an erasure leaves alone, although some version has the holder's name in
// any case, or attests the credential. It returns the first few, up to limit, and whether there are more.
func (r *Registry) Mentions(ctx context.Context, erased Erased, limit int) (found []Mention, more bool, err error) {
	// The stored answers are canonical JSON, so each text has just one spelling there.
	attests := fmt.Appendf(nil, `"subject_id":%s,"subject_type":"credential"`, npcwire.Canonical(erased.ID))
	var names [][]byte
	for _, holder := range erased.holders {
		quoted := npcwire.Canonical(holder)
		names = append(names, bytes.ToLower(quoted[1:len(quoted)-1]), bytes.ToLower([]byte(holder)))
	}
	err = r.store.History(ctx, func(entry store.Entry) error {
		kind, id := entry.Target()
		mention := Mention{Kind: kind, ID: id}
		isMention := bytes.Contains(entry.Answer, attests) || hasAnyName(entry, names)
		if !isMention || entry.Kind == record.KindErasure || slices.Contains(found, mention) {
			return nil
		}
		if len(found) == limit {
			more = true
		} else {
			found = append(found, mention)
		}
		return nil
	})
	return found, more, err
}

// hasAnyName reports whether an entry's text has one of names, which are in lower case.
func hasAnyName(entry store.Entry, names [][]byte) bool {
	answer := bytes.ToLower(entry.Answer)
	private := bytes.ToLower(entry.Private)
	return slices.ContainsFunc(names, func(name []byte) bool {
		return hasWholeWords(answer, name) || hasWholeWords(private, name)
	})
}

// hasWholeWords keeps a short name from being found inside a longer word or a signature.
// Only ASCII joins a word here, because some scripts put no spaces around a name.
func hasWholeWords(text, words []byte) bool {
	joinsWord := func(at int) bool {
		return at >= 0 && at < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789+", text[at]) >= 0
	}
	for from := 0; ; {
		offset := bytes.Index(text[from:], words)
		if offset < 0 {
			return false
		}
		start := from + offset
		followsEscape := start >= 2 && text[start-2] == '\\' // the n of \n is no letter
		if (followsEscape || !joinsWord(start-1)) && !joinsWord(start+len(words)) {
			return true
		}
		from = start + 1
	}
}
