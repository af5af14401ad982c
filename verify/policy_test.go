package verify

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestABadPolicyChecksNothing(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	for _, policy := range []Policy{
		{ExpectHash: check(t, note).SealedHash[:12]},
		{ExpectHash: " "},
		{AcceptConditions: true},
	} {
		if got := outline(Bytes(t.Context(), "file", note, policy)); got != "unchecked invalid_policy" {
			t.Errorf("%+v: got %s", policy, got)
		}
	}
}

func TestTheZeroPolicyRepeatsNothingOfASavedAnswer(t *testing.T) {
	answer, _ := testkit.SavedAnswer(t)
	result := check(t, answer)
	if result.Format != Answer || outline(result) != "unchecked answer_unchecked" || result.Protocol.Answer != nil {
		t.Errorf("got %+v", result)
	}
}

// A failingChecker is an outside program's trust check, which gives one error for everything.
type failingChecker struct{ err error }

func (c failingChecker) CheckSignature(string, io.Reader) (Signer, error) { return Signer{}, c.err }

func (c failingChecker) AskClaim(context.Context, string) (Statement, error) {
	return Statement{Standing: StandingInForce}, c.err
}

func (c failingChecker) AskAgain(ctx context.Context, _ []byte) (Statement, error) {
	return c.AskClaim(ctx, "")
}

func (c failingChecker) CheckAnswer(context.Context, []byte) (SavedAnswer, error) {
	return SavedAnswer{Statement: Statement{Standing: StandingInForce}}, c.err
}

func TestNoErrorOfATrustCheckLetsAFilePass(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	answer, _ := testkit.SavedAnswer(t)
	errs := []error{nil, errors.New("down"), &TrustError{}, &TrustError{Code: "new"}}
	for _, code := range Codes() {
		errs = append(errs, &TrustError{Code: code})
	}
	for _, err := range errs {
		checker := failingChecker{err}
		for _, result := range []*Result{
			Bytes(t.Context(), "file", note, Policy{Signatures: checker}),
			Bytes(t.Context(), "file", note, Policy{Registry: checker}),
			Bytes(t.Context(), "file", answer, Policy{Answers: checker}),
			Bytes(t.Context(), "file", answer, Policy{Answers: failingChecker{}, Registry: checker}),
			Bytes(t.Context(), "file", []byte("%PDF"), Policy{Signatures: checker}),
			Bytes(t.Context(), "file", []byte("%PDF"), Policy{Registry: checker}),
		} {
			if passed := result.Gate == Pass; passed != (err == nil) {
				t.Errorf("%#v: got %s", err, outline(result))
			}
		}
	}
}

// A silentChecker returns zero values and no error.
type silentChecker struct {
	SignatureChecker
	Registry
}

func (silentChecker) AskClaim(context.Context, string) (Statement, error) { return Statement{}, nil }

func TestAnEmptyStatementOrAPanicIsNoYes(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	for want, policy := range map[string]Policy{
		"fail not_vouched_for":     {Registry: silentChecker{}},
		"unchecked internal_error": {Signatures: silentChecker{}}, // its nil interface panics
	} {
		if got := outline(Bytes(t.Context(), "file", note, policy)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestContentPastTheLimitIsRefusedUnexamined(t *testing.T) {
	data := make([]byte, MaxSize+1)
	for name, want := range map[string]string{"a.knobe.md": "fail limit_exceeded", "a": "unchecked unrecognized_format"} {
		if got := outline(checkNamed(t, name, data)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheGateOfARun(t *testing.T) {
	for summary, want := range map[Summary]Gate{
		{Passed: 2, Skipped: 1}:   Pass,
		{Passed: 2, Failed: 1}:    Fail,
		{Failed: 1, Unchecked: 1}: Unchecked,
		{Skipped: 3}:              Unchecked,
	} {
		if got := summary.Gate(); got != want {
			t.Errorf("%+v: got %s, want %s", summary, got, want)
		}
	}
}

// The browser page depends on this, and so does the promise that no file leaves the machine.
func TestThePackageLinksNoNetworkOrFileCode(t *testing.T) {
	list := exec.Command(testkit.Program(t, "go"), "list", "-deps", ".")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Fields(string(output))
	const module = "github.com/assay/assay/"
	if !slices.Contains(linked, module+"knobe") {
		t.Fatalf("the list is incomplete: %v", linked)
	}
	for _, banned := range []string{"net/http", "os/exec", module + "npc", module + "internal/sys/safefile"} {
		if slices.Contains(linked, banned) {
			t.Errorf("verify links %s", banned)
		}
	}
}
