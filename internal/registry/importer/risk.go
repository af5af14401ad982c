package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// A row replaces the whole of a stored record. So a file without the column expires_at removes
// every expiry, and an id that is used again takes another person's credential. Either may be
// meant, so the change is made, with a warning.

const checkIntent = "check that this is meant"

// A version is a stored entry and its decoded record.
type version struct {
	store.Entry
	record record.Record
}

func (r review) warnOfRisks(ctx context.Context, change Change, was, is version) error {
	if r.options.OnWarning == nil {
		return nil
	}
	subject := fmt.Sprintf("the %s %s", change.Kind, change.ID)
	if change.Replaces != "" {
		subject = fmt.Sprintf("the claim that %s takes over from %s", change.ID, change.Replaces)
	}
	for _, member := range change.Members {
		cause, advice, err := r.riskOf(ctx, member.Name, was, is)
		if err != nil {
			return err
		}
		if cause == "" {
			continue
		}
		doubt := problemf(cause, "%s %s: %s; %s", subject, cause, r.describe(member), advice)
		r.options.OnWarning(Notice{Problems: record.Problems{doubt}})
	}
	return nil
}

// describe says how a member has changed.
func (r review) describe(member ChangedMember) string {
	switch {
	case r.source != fromRequest:
		return fmt.Sprintf("%s was %s and is now %s",
			member.Name, cmp.Or(member.Old, "absent"), cmp.Or(member.New, "absent"))
	case member.New == "":
		return member.Name + " is now absent"
	}
	return member.Name + " has a new value"
}

// riskOf says what is risky about the change of one member. The cause is empty if nothing is.
func (r review) riskOf(
	ctx context.Context, member string, was, is version,
) (cause record.Cause, advice string, err error) {
	switch member {
	case "holder_name":
		return holderChanges, "if this is another person's credential, give it an id of its own", nil
	case "creator":
		return creatorChanges, "if this is another product, give it a tag_id of its own", nil
	case "holder_public":
		if is.record.(*record.Credential).HolderName != nil {
			return holderPublished, "check that the holder agrees", nil
		}
	}
	lengthens, err := r.lengthensValidity(ctx, member, was, is)
	if !lengthens {
		return "", "", err
	}
	return validLonger, r.adviceOnValidity(), nil
}

func (r review) adviceOnValidity() string {
	switch r.source {
	case fromEdit:
		return checkIntent
	case fromRequest:
		return "a request replaces the whole record, so give every member that it should keep"
	}
	return "a row replaces the whole record, so give every member that it should keep"
}

// lengthensValidity reports whether the change of one member makes a record say yes for longer.
func (r review) lengthensValidity(ctx context.Context, member string, was, is version) (bool, error) {
	if !record.Vouches(is.record) || is.Revocation != nil {
		return false, nil
	}
	switch member {
	case "expires_at", "valid_until":
		return is.NotAfter > was.NotAfter, nil
	case "issued_at", "valid_from":
		return record.Start(is.record) < record.Start(was.record), nil
	case "attestation_id":
		oldEnd, err := r.endByLink(ctx, was.Entry)
		if err != nil {
			return false, err
		}
		newEnd, err := r.endByLink(ctx, is.Entry)
		return min(newEnd, is.NotAfter) > oldEnd, err
	}
	return false, nil
}

// endByLink returns the Unix time at which a record's attestation ends it. A revoked
// attestation ends a product or an agent, and one that expires ends only an agent.
func (r review) endByLink(ctx context.Context, entry store.Entry) (int64, error) {
	const always, never = math.MinInt64, math.MaxInt64
	attestation, err := r.Latest(ctx, record.KindAttestation, entry.Link)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return never, nil
	case err != nil:
		return 0, err
	case attestation.Revocation != nil:
		return always, nil
	case entry.Kind == record.KindAgent:
		return attestation.NotAfter, nil
	}
	return never, nil
}
