package trust

import (
	"context"
	"sync/atomic"

	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// An Asker puts questions to one registry. [*Client] and [*npc.Client] are Askers.
type Asker interface {
	URL() string
	AskWithProof(
		ctx context.Context, question npc.Question, earlier ...npc.EarlierCheckpoint,
	) (*npc.AnswerWithProof, error)
}

// Registry asks a registry about files. It is a [verify.Registry].
type Registry struct{ Asker Asker }

// AskClaim implements [verify.Registry].
func (r Registry) AskClaim(ctx context.Context, claim string) (verify.Statement, error) {
	question, err := npc.ClaimQuestion(claim)
	if err != nil {
		return verify.Statement{}, err
	}
	answer, err := r.ask(ctx, question)
	if err != nil {
		return verify.Statement{}, err
	}
	return answers.Statement(r.Asker.URL(), answer), nil
}

// AskAgain implements [verify.Registry].
func (r Registry) AskAgain(ctx context.Context, savedAnswer []byte) (verify.Statement, error) {
	saved, err := savedanswer.Decode(savedAnswer)
	if err != nil {
		return verify.Statement{}, err
	}
	question := npc.Question{Kind: npc.Kind(saved.Question.Kind), Subject: saved.Question.Subject}
	// Whoever saved the answer may have seen more of the log than this user has.
	current, err := r.ask(ctx, question, answers.CheckpointOf(saved))
	if err != nil {
		return verify.Statement{}, err
	}
	if !answers.HaveOneSource(saved, current.Answer) {
		reason := r.Asker.URL() + " has never had the key that signed it"
		return verify.Statement{}, &verify.TrustError{Code: verify.CodeAnswerUntrusted, Reason: reason}
	}
	statement := answers.Statement(r.Asker.URL(), current)
	statement.Changed = answers.ChangedMembers([]byte(saved.Response.Body), current.Body)
	return statement, nil
}

func (r Registry) ask(
	ctx context.Context, question npc.Question, earlier ...npc.EarlierCheckpoint,
) (*npc.AnswerWithProof, error) {
	answer, err := r.Asker.AskWithProof(ctx, question, earlier...)
	if isLogConflict(err) {
		return nil, &verify.TrustError{Code: verify.CodeLogConflict, Reason: err.Error()}
	}
	return answer, err
}

// A run is an [Asker] for one pass over many files. After an error that [StopsRun], it
// repeats that error instead of waiting for the registry once for each file.
type run struct {
	*Client
	stoppedBy atomic.Pointer[error]
}

func (r *run) AskWithProof(
	ctx context.Context, question npc.Question, earlier ...npc.EarlierCheckpoint,
) (*npc.AnswerWithProof, error) {
	if err := r.stoppedBy.Load(); err != nil {
		return nil, *err
	}
	answer, err := r.Client.AskWithProof(ctx, question, earlier...)
	if StopsRun(err) {
		r.stoppedBy.Store(&err)
	}
	return answer, err
}
