package cli

import (
	"fmt"
	"testing"

	"github.com/assay/assay/npc"
)

func TestWhichErrorsLetTheNextSubjectBeAsked(t *testing.T) {
	for err, want := range map[error]bool{
		&npc.StatusError{Status: 400}: true, &npc.StatusError{Status: 503}: true, npc.ErrWithheld: true,
		&npc.StatusError{Status: 401}: false, &npc.StatusError{Status: 302}: false, npc.ErrUnreachable: false,
	} {
		if got := concernsOneSubject(fmt.Errorf("wrapped: %w", err)); got != want {
			t.Errorf("%v: got %v", err, got)
		}
	}
}
