package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// askOne asks about a subject and prints the outcome. It returns an error only to end the run at once.
func (s *asker) askOne(ctx context.Context, subject string) error {
	if s.stoppedBy != nil {
		s.writeErrorLine(subject, s.stoppedBy)
		return nil //nolint:nilerr // run returns that error, once every subject has its line
	}
	if s.kind == npc.Link {
		return s.askByLink(ctx, subject)
	}
	question, err := s.question(subject)
	if err != nil {
		s.unchecked(subject, err)
		return nil
	}
	answer, err := s.configured.Ask(ctx, question, s.holder)
	switch {
	case err == nil:
		return s.report(subject, answer)
	case !trust.StopsRun(err):
		s.unchecked(subject, err)
	case s.asJSON && ctx.Err() == nil:
		s.stoppedBy = err
		s.writeErrorLine(subject, err)
	default:
		return err
	}
	return nil
}

// askByLink goes on after any error, since the next link may be to another registry.
func (s *asker) askByLink(ctx context.Context, link string) error {
	answer, err := s.registries.AskByLink(ctx, link, s.holder)
	if err != nil {
		s.unchecked(link, err)
		return ctx.Err()
	}
	return s.report(link, answer)
}

func (s *asker) asksByText() bool { return s.kind == npc.Claim && !s.byHash }

var errLinkForID = errors.New("that is a link; check it with: assay ask link")

// isLinkForID reports whether a link was given where an id belongs.
func (s *asker) isLinkForID(subject string) bool {
	return s.kind != npc.Claim && s.kind != npc.Link && npcwire.IsLink(subject)
}

func (s *asker) question(subject string) (npc.Question, error) {
	question := npc.Question{Kind: s.kind, Subject: subject}
	if s.isLinkForID(subject) {
		return question, errLinkForID
	}
	if s.kind != npc.Claim {
		return question, npcwire.CheckID(subject)
	}
	_, notAHash := npcwire.ParseClaimHash(subject)
	if s.byHash {
		return question, notAHash
	}
	if notAHash == nil {
		s.note("the claim is taken as text; if it is a hash, add --hash")
	}
	return npc.ClaimQuestion(subject)
}

func (s *asker) report(subject string, answer answers.Reply) error {
	if answer.Standing != npc.InForce {
		s.exitCode = max(s.exitCode, exitDoesNotHold)
	}
	if s.asJSON {
		_, _ = s.stdout.Write(answers.ResultJSON(answer, subject, strictjson.Compact))
	} else {
		render.Answer(s.stdout, subject, answer)
	}
	if answer.Trust == npc.FirstUse {
		s.noteFirstUse(answer.Registry)
	}
	if s.save != "" {
		return s.saveAnswer(subject, answer)
	}
	return s.stdout.Flush()
}

func (a *app) noteFirstUse(url string) {
	a.note("pinned the key of %s on first use; compare it with the operator's: assay pins list", url)
}

func (s *asker) saveAnswer(subject string, answer answers.Reply) error {
	claimText := ""
	if s.asksByText() {
		claimText = subject
	}
	err := trust.SaveAnswer(s.save, answer, claimText)
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("--save: %s exists and is not a saved answer; choose another name", s.save)
	case errors.Is(err, trust.ErrNotSaved):
		s.note("%v", err)
		return nil
	}
	return err
}

// unchecked reports a subject that has no answer. With --json it still gets its line.
func (s *asker) unchecked(subject string, cause error) {
	s.exitCode = exitUnchecked
	if s.asJSON {
		s.writeErrorLine(subject, cause)
	}
	s.note("%s %s: not checked: %v", s.kind, printable.Cut(subject, 80), cause)
}

func (s *asker) writeErrorLine(subject string, cause error) {
	line := struct {
		Kind    npc.Kind `json:"subject_kind"`
		Subject string   `json:"subject_id"`
		Error   string   `json:"error"`
	}{s.kind, subject, cause.Error()}
	_, _ = s.stdout.Write(strictjson.MarshalForTerminal(line, strictjson.Compact))
	_ = s.stdout.Flush() // an error stays in the writer, for Main
}
