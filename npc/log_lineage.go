package npc

import (
	"crypto/ed25519"
	"slices"
)

// maxLineage bounds the work and the storage that one registry's keys can take.
const maxLineage = 256

// A lineage is a registry's current response key and the keys that it descends from, newest first.
//
// It identifies a registry across addresses, rotations and restores, since a backup has the earlier part
// of the same lineage. Anyone can list another registry's key, but cannot show an endorsement by it.
type lineage []ed25519.PublicKey

func lineageOf(list *keyList) lineage {
	var keys lineage
	key := list.current
	for len(keys) < maxLineage && !keys.has(key.public) {
		keys = append(keys, key.public)
		endorser, endorsed := list.endorserOf(key)
		if !endorsed {
			break
		}
		key = endorser
	}
	return keys
}

func (l lineage) has(wanted ed25519.PublicKey) bool {
	return slices.ContainsFunc(l, func(key ed25519.PublicKey) bool { return key.Equal(wanted) })
}

func (l lineage) sharesKeyWith(other lineage) bool { return slices.ContainsFunc(other, l.has) }

// followedBy returns the lineage with those older keys that it lacks.
func (l lineage) followedBy(older lineage) lineage {
	keys := slices.Clone(l)
	for _, key := range older {
		if len(keys) < maxLineage && !keys.has(key) {
			keys = append(keys, key)
		}
	}
	return keys
}
