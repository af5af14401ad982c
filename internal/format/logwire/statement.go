package logwire

import (
	"crypto/sha256"
	"slices"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Statement is the public part of an entry, which anyone who has the answer can compute.
//
// A registry signs some answers anew each time that it gives them, such as those about a revoked or
// expired record. So a statement leaves out the signatures, and keeps apart the members that may change.
type Statement struct {
	Subject Subject
	// Related is the attestation to which a product or an agent links, or the claim
	// that an attestation is about. It is zero if there is none.
	Related Subject
	// Digest covers every member that is the same in each answer about this version of the record.
	Digest Hash
	State  State
}

// A State holds the members that a registry may change when it answers. An absent or null member is empty.
type State struct{ Status, Verdict, ValidUntil string }

// The members that [Statement.Digest] leaves out of a record.
var unstableMembers = []string{
	npcwire.WholeSignatureMember, "signature", "key_id", "onchain_anchor",
	"status", "verdict", "valid_until", "revoked_at",
}

// ReadStatement returns the statement in an answer, which must be in canonical form.
// kind is [Credential], [Product], [Agent] or [Attestation].
func ReadStatement(kind string, answer strictjson.Value) Statement {
	details := detailsOf(kind, answer)
	statement := Statement{
		Subject: Subject{Kind: kind},
		Digest:  sha256.Sum256(stablePart(kind, answer)),
		State: State{
			Status:     details.Get("status").Text(),
			Verdict:    details.Get("verdict").Text(),
			ValidUntil: details.Get("valid_until").Text(),
		},
	}
	switch kind {
	case Credential:
		statement.Subject.ID = details.Get("id").Text()
	case Product:
		statement.Subject.ID = details.Get("tag_id").Text()
		statement.Related = namedSubject(Attestation, answer.Get("attestation_id"))
	case Agent:
		statement.Subject.ID = details.Get("agent_id").Text()
		statement.Related = namedSubject(Attestation, answer.Get("attestation_id"))
	case Attestation:
		statement.Subject.ID = details.Get("id").Text()
		statement.Related = namedSubject(Claim, answer.Get("claim_hash"))
	}
	return statement
}

// Withdrawal returns the statement that a record was revoked or erased at a time. The leaf's event says which.
func Withdrawal(record Subject, at string) Statement {
	return Statement{Subject: record, Digest: HashFields("assay log withdrawal 1", []byte(at))}
}

// detailsOf returns the object that holds an answer's verdict.
func detailsOf(kind string, answer strictjson.Value) strictjson.Value {
	if kind == Attestation {
		return answer.Get("attestation")
	}
	return answer
}

func namedSubject(kind string, id strictjson.Value) Subject {
	if id.Text() == "" {
		return Subject{}
	}
	return Subject{Kind: kind, ID: id.Text()}
}

// stablePart returns an answer's canonical JSON without its unstable members.
func stablePart(kind string, answer strictjson.Value) []byte {
	if kind != Attestation {
		return rewriteObject(answer, omitUnstable)
	}
	return rewriteObject(answer, func(name, value strictjson.Value) []byte {
		switch {
		case name.Is(npcwire.WholeSignatureMember):
			return nil
		case name.Is("attestation"):
			return rewriteObject(value, omitUnstable)
		}
		return value.Raw()
	})
}

func omitUnstable(name, value strictjson.Value) []byte {
	if slices.ContainsFunc(unstableMembers, name.Is) {
		return nil
	}
	return value.Raw()
}

// rewriteObject copies an object, with the JSON that rewrite returns for each member. Nil leaves the member out.
func rewriteObject(object strictjson.Value, rewrite func(name, value strictjson.Value) []byte) []byte {
	out := append(make([]byte, 0, len(object.Raw())), '{')
	for name, value := range object.Members() {
		rewritten := rewrite(name, value)
		if rewritten == nil {
			continue
		}
		if len(out) > len("{") {
			out = append(out, ',')
		}
		out = append(out, name.Raw()...)
		out = append(out, ':')
		out = append(out, rewritten...)
	}
	return append(out, '}')
}
