package logwire

// Changes are what the log says about a record, beyond what one answer showed. The zero value means nothing.
type Changes struct {
	// Updated means that a later version of the record says something else.
	Updated bool
	Revoked bool
	Erased  bool
	// LinkRevoked means that the attestation on which a product or an agent rests is revoked, and the record with it.
	LinkRevoked bool
	// LinkUpdated means that this attestation was stored only after the answer was given.
	LinkUpdated bool
	// Superseded means that another attestation decides the claim.
	Superseded bool
}

// Follow returns the changes with one more leaf taken into account. Give it the log's leaves in order,
// from index 0: a revocation that the answer wrongly left out may be older than the record's version.
// Leaves whose labels are not the inclusion's own change nothing, so they may be skipped.
func (i Inclusion) Follow(changes Changes, index int64, leaf Leaf) Changes {
	isVersion := leaf.Event == Issue || leaf.Event == Update
	isLater := index > i.Index
	// An answer that shows a revocation stands for any that the log held at the time.
	isNewRevocation := leaf.Event == Revoke && (!i.Revoked || index >= i.Checkpoint.Size)

	if leaf.Record == i.Record {
		changes.Updated = changes.Updated || (isVersion && isLater)
		changes.Revoked = changes.Revoked || isNewRevocation
		changes.Erased = changes.Erased || leaf.Event == Erase
	}
	if i.Link != (Label{}) && leaf.Record == i.Link {
		changes.LinkUpdated = changes.LinkUpdated || (isVersion && index >= i.Checkpoint.Size)
		changes.LinkRevoked = changes.LinkRevoked || isNewRevocation || leaf.Event == Erase
	}
	if i.Claim != (Label{}) && leaf.Claim == i.Claim && isLater {
		// The last such leaf decides. It may be this attestation again, after both were signed anew.
		changes.Superseded = leaf.Record != i.Record
	}
	return changes
}
