package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/npc"
)

// Claim returns the text of the registry claim that vouches for a file, or "" if
// no hash covers its content. The text is a stored format: docs/trust.md gives it.
func (f *File) Claim() string {
	if f.SealedHash == "" {
		return ""
	}
	return fmt.Sprintf("assay-file/1 %s sha256:%s", f.Format, f.SealedHash)
}

// backing asks the registry whether it vouches for the file. Only a hash is sent.
func (f *File) backing(ctx context.Context, link *registryLink) {
	if link == nil {
		f.leaveOut("registry", "whether a registry vouches for a file, or has withdrawn it (see --registry)")
		return
	}
	if f.Claim() == "" {
		f.check("registry", Failed, "no hash covers the content, so no registry can vouch for it")
		f.find(notVouchedFor, 0, "the registry was not asked: only an intact Record, or a KNOBE with one seal that matches its text, has a hash to ask about",
			"Get a copy whose content is sealed and unchanged, or name this file with --exclude.")
		return
	}
	if slices.ContainsFunc(f.Findings, func(finding Finding) bool { return finding.Code == textAfterSeal.Name }) {
		f.check("registry", Failed, "the file holds text that no hash covers, so no registry can vouch for it")
		f.find(notVouchedFor, 0, "the registry was not asked, since its answer would not cover the text after the seal", "Remove that text, and verify the file again.")
		return
	}
	answer, err := link.ask(ctx, f.Claim())
	if err != nil {
		f.check("registry", NotChecked, "the registry gave no answer that can be relied on")
		f.find(registryUnavailable, 0, err.Error(), "This says nothing about the file. Verify it again once the registry answers under a key that you trust.")
		return
	}
	summary := link.URL() + " says: " + describe(answer)
	switch answer.Standing {
	case npc.InForce:
		f.check("registry", Passed, "vouched for; "+summary)
		f.find(vouchedFor, 0, summary, "Check that the scope covers your use.")
		f.Headline += "; vouched for"
	case npc.Withdrawn:
		f.check("registry", Failed, "withdrawn; "+summary)
		f.find(withdrawn, 0, summary, "Its publisher has retracted this file. Stop relying on it, and ask for the current version.")
	case npc.Unknown:
		f.check("registry", Failed, "not known; "+summary)
		f.find(notVouchedFor, 0, link.URL()+" does not know this content, which may be an edited copy or may never have been registered",
			"Get the published version, or ask its publisher to run: assay registry attest --file FILE")
	default:
		f.check("registry", Failed, "not vouched for; "+summary)
		f.find(notVouchedFor, 0, summary, "Ask its publisher for a version that the registry vouches for now.")
	}
}

func (l *registryLink) ask(ctx context.Context, claim string) (*npc.Answer, error) {
	if err := l.failure.Load(); err != nil {
		return nil, *err
	}
	question, err := npc.ClaimQuestion(claim)
	if err != nil {
		return nil, err
	}
	answer, err := l.Ask(ctx, question)
	if refusal, ok := errors.AsType[*npc.StatusError](err); err != nil && !errors.Is(err, npc.ErrWithheld) && (!ok || refusal.Status < 500) {
		l.failure.Store(&err)
	}
	return answer, err
}

// describe gives an answer with what it is about, its scope and its dates.
func describe(answer *npc.Answer) string {
	parts := []string{answer.Summary()}
	record := strictjson.Parse(answer.Body, strictjson.Limits{}).Root()
	for _, name := range []string{"title", "holder_name", "issuer", "name", "creator", "notes", "findings_summary"} {
		if text := cmp.Or(record.Get(name).Text(), record.Get("attestation").Get(name).Text()); text != "" {
			parts = append(parts, fmt.Sprintf("%s %q", name, printable.Cut(text, 200)))
		}
	}
	if len(answer.Scope) > 0 {
		parts = append(parts, "scope "+printable.Cut(string(answer.Scope), 1000))
	}
	if !answer.Since.IsZero() {
		parts = append(parts, "dated "+answer.Since.UTC().Format(time.RFC3339))
	}
	if answer.Standing == npc.InForce && answer.Until.IsZero() {
		parts = append(parts, "no end date")
	}
	return strings.Join(parts, "; ")
}
