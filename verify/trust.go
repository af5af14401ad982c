package verify

import (
	"context"
	"encoding/json"
	"io"
	"time"
)

// A SignatureChecker knows where a file's signature is, and whose signatures count.
type SignatureChecker interface {
	// CheckSignature returns who signed the content of the named file. It may be called
	// again with the same name, to try the bytes that the file had before it was re-saved.
	//
	// A signature that is absent or does not count is a [*TrustError] with one of the codes
	// [CodeUnsigned], [CodeUnknownSigner], [CodeSignerLapsed], [CodeSignerRevoked] and
	// [CodeSignatureMismatch]. Any other error leaves the file unchecked.
	CheckSignature(name string, content io.Reader) (Signer, error)
}

// A Signer is who signed a file.
type Signer struct {
	// Name is what the checker's own list calls the signer. It never comes from the signature.
	Name string
	// Key identifies the key, as by its fingerprint.
	Key string
}

// A Registry says whether it vouches for a file, and whether an answer that it once gave still holds.
type Registry interface {
	// AskClaim asks about the text that [Result.Claim] gives. It returns a statement only
	// if a trusted key signed it. An error leaves the file unchecked. If the registry has lost
	// some of its history, the error is a [*TrustError] with [CodeLogConflict].
	AskClaim(ctx context.Context, claim string) (Statement, error)

	// AskAgain puts the question of a saved answer, whose signatures have been checked, to this
	// registry. It must never contact the address in the file. If another registry signed the
	// answer, the error is a [*TrustError] with [CodeAnswerUntrusted]. Any error leaves the file unchecked.
	AskAgain(ctx context.Context, savedAnswer []byte) (Statement, error)
}

// A Statement is what a registry said about a subject.
type Statement struct {
	// Registry is the registry's address.
	Registry string
	Standing Standing
	// Summary gives the answer in words, with its scope and dates.
	Summary string
	// Logged says where the answer stands in the registry's log, and Witnessed says who cosigned
	// that log. Each is empty unless it was proved.
	Logged, Witnessed string
	// Changed is for [Registry.AskAgain]. It names the parts of the record that say who or
	// what it is for, and that are not as they were saved.
	Changed []string
}

// A Standing is what a [Statement] amounts to. Only [StandingInForce] is a yes.
type Standing int

const (
	// StandingNotInForce is a record that is negative, lapsed, qualified or inconclusive.
	StandingNotInForce Standing = iota
	// StandingInForce is a yes that is within its dates.
	StandingInForce
	// StandingWithdrawn is a record that its issuer has revoked.
	StandingWithdrawn
	// StandingUnknown means that the registry holds no record of the subject.
	StandingUnknown
)

// An AnswerChecker knows which registries' keys to believe.
type AnswerChecker interface {
	// CheckAnswer returns what a saved answer says, if a trusted key signed it.
	//
	// An answer that does not count is a [*TrustError] with the code [CodeAnswerInvalid],
	// [CodeAnswerUntrusted] or [CodeAnswerNotWitnessed]. Any other error leaves the file unchecked.
	CheckAnswer(ctx context.Context, data []byte) (SavedAnswer, error)
}

// A SavedAnswer is a statement that a registry once made.
type SavedAnswer struct {
	Statement
	// Subject says what was asked about, as in: the credential "c-1".
	Subject string
	// Verdict is the registry's own word, such as "valid".
	Verdict string
	// SignedBy names the key, and says why it is trusted.
	SignedBy string
	// Time is when the answer was given. Unless TimeProven is set, that is only the asker's word.
	Time       time.Time
	TimeProven bool
	// JSON is the whole answer, for [Protocol.Answer].
	JSON json.RawMessage
}

// A TrustError says why a signature or a saved answer does not count. It fails the file,
// whereas any other error only means that the check could not be made. Those of a [Registry] are the exception.
type TrustError struct {
	Code   Code
	Reason string
}

func (e *TrustError) Error() string { return e.Reason }
