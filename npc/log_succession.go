package npc

import "slices"

// This file decides whether a log may take the place of others, and what is remembered when it does.

// isNewlyApproved reports whether the user has approved the presented log since it was last stored.
// An approval is used up then. Otherwise it would also cover a return to that log from a later one.
func (v *logView) isNewlyApproved() bool { return slices.Contains(v.known.approved, v.log.Origin()) }

// earlierApprovals reports whether the presented log was approved at any of the registry's
// addresses, and returns the origins of the logs that it replaced.
func (v *logView) earlierApprovals() (wasApproved bool, replaced []string) {
	for _, kept := range v.known.keptOf(v.presented.keys) {
		if kept.Origin == v.log.Origin() {
			wasApproved = wasApproved || kept.wasApproved
			replaced = append(replaced, kept.replaced...)
		}
	}
	return wasApproved, replaced
}

// otherLogs returns the stored checkpoints of the registry's other logs.
func (v *logView) otherLogs() []checkpoint {
	others := v.known.keptOf(v.presented.keys)
	if len(v.known.own) == 0 {
		// A registry that has changed both its address and its keys may still name its earlier log.
		for _, kept := range v.known.elsewhere {
			if _, announced := v.log.announcementOf(kept.Origin); announced {
				others = append(others, kept)
			}
		}
	}
	return slices.DeleteFunc(others, func(kept checkpoint) bool { return kept.Origin == v.log.Origin() })
}

// replacedWithoutApproval returns a checkpoint of a log whose place the presented one may not take, if there is one.
func (v *logView) replacedWithoutApproval() (checkpoint, bool) {
	if v.isNewlyApproved() {
		return checkpoint{}, false
	}
	for _, kept := range v.known.own {
		if kept.Origin != v.log.Origin() && !v.ownLogReplaced(kept.Origin) {
			return kept, true
		}
	}
	wasApproved, replaced := v.earlierApprovals()
	for _, kept := range v.otherLogs() {
		if !slices.Contains(replaced, kept.Origin) {
			return kept, true
		}
	}
	for _, given := range shownBy(v.presented.keys, v.known.given) {
		if given.Origin != v.log.Origin() && !wasApproved {
			return given, true
		}
	}
	return checkpoint{}, false
}

// ownLogReplaced reports whether the presented log has already taken another's place at this address.
// A store that cannot write its file returns the checkpoints of both.
func (v *logView) ownLogReplaced(origin string) bool {
	return slices.ContainsFunc(v.known.own, func(kept checkpoint) bool {
		return kept.Origin == v.log.Origin() && slices.Contains(kept.replaced, origin)
	})
}

// toKeep returns what is to be stored about the presented log, once it has been accepted.
func (v *logView) toKeep(url string) KeptLog {
	wasApproved, replaced := v.earlierApprovals()
	for _, other := range v.otherLogs() {
		replaced = append(replaced, other.Origin)
	}
	slices.Sort(replaced)

	// No endorsement links a stolen key to its successor, but a backup may bring the stolen one back.
	keys := v.presented.keys
	for _, kept := range v.known.own {
		_, announced := v.log.announcementOf(kept.Origin)
		if announced || kept.Origin == v.log.Origin() {
			keys = keys.followedBy(kept.keys)
		}
	}
	return KeptLog{
		URL:         url,
		Checkpoint:  v.presented.signed,
		Keys:        keys,
		WasApproved: wasApproved || v.isNewlyApproved(),
		Replaced:    slices.Compact(replaced),
	}
}
