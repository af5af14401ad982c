package answers

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
)

// HaveOneSource reports whether the key that vouched for a saved answer is, or once was, a key of
// the registry that gave a current one. A user may trust several registries that use the same ids.
func HaveOneSource(saved savedanswer.File, current *npc.Answer) bool {
	then := responseKeys([]byte(saved.Keys.Body))
	now := responseKeys(current.Evidence.Keys.Body)
	return len(then) > 0 && slices.Contains(now, then[0])
}

// responseKeys returns the public keys in a key list that sign responses, the current one first.
func responseKeys(keyList []byte) []string {
	var list npcwire.KeyList
	if json.Unmarshal(keyList, &list) != nil || list.Responses.Current == nil {
		return nil
	}
	keys := []string{list.Responses.Current.PublicKey}
	for _, key := range list.Responses.History {
		keys = append(keys, key.PublicKey)
	}
	return keys
}

// ChangedMembers names the members that say who or what a yes is for, and that differ between two
// answers about one subject. An id may have been given to another holder, or a scope narrowed.
//
// Dates of validity, notes and signatures are left out. They change when a record is renewed or signed anew.
func ChangedMembers(savedBody, currentBody []byte) []string {
	saved := RecordIn(savedBody)
	current := RecordIn(currentBody)
	var changed []string
	for _, name := range []string{
		"title", "holder_name", "issuer", "issued_at", "assessed_skills", "name", "creator", "description", "scope",
	} {
		// Both bodies are in canonical form, so equal values have equal bytes.
		if !bytes.Equal(saved.Get(name).Raw(), current.Get(name).Raw()) {
			changed = append(changed, name)
		}
	}
	return changed
}

// RecordIn returns the record in an answer's body. A claim's answer holds its attestation.
func RecordIn(body []byte) strictjson.Value {
	root := strictjson.Parse(body, strictjson.Limits{}).Root()
	if root.Get("matched").Exists() {
		return root.Get("attestation")
	}
	return root
}
