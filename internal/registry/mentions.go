package registry

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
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
	var names []string
	for _, holder := range erased.holders {
		names = append(names, strings.ToLower(holder))
	}
	err = r.store.History(ctx, func(entry store.Entry) error {
		kind, id := entry.Target()
		mention := Mention{Kind: kind, ID: id}
		answer, _ := strictjson.Decode(entry.Answer, npcwire.MaxDepth) // a damaged one has no members
		isMention := attests(answer, erased.ID) || holdsName(answer, names) || hasAnyName(string(entry.Private), names)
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

func attests(answer strictjson.Value, credentialID string) bool {
	attestation := answer.Get("attestation")
	return attestation.Get("subject_type").Is(string(record.KindCredential)) &&
		attestation.Get("subject_id").Is(credentialID)
}

// holdsName looks at every text that the operator gave. names are in lower case.
func holdsName(value strictjson.Value, names []string) bool {
	for _, element := range value.Elements() {
		if holdsName(element, names) {
			return true
		}
	}
	for key, member := range value.Members() {
		if !record.IsComputed(key.Text()) && (hasAnyName(key.Text(), names) || holdsName(member, names)) {
			return true
		}
	}
	return hasAnyName(value.Text(), names)
}

func hasAnyName(text string, names []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(names, func(name string) bool { return hasWholeWords(text, name) })
}

// hasWholeWords keeps a short name from being found inside a longer word.
// Only ASCII joins a word here, because some scripts put no spaces around a name.
func hasWholeWords(text, words string) bool {
	joinsWord := func(at int) bool {
		return at >= 0 && at < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789", text[at]) >= 0
	}
	for from := 0; ; {
		offset := strings.Index(text[from:], words)
		if offset < 0 {
			return false
		}
		start := from + offset
		if !joinsWord(start-1) && !joinsWord(start+len(words)) {
			return true
		}
		from = start + 1
	}
}
