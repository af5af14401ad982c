package cli

import (
	"errors"
	"fmt"
	"testing"
)

func TestOnlyAListOfErrorsStartsANewLine(t *testing.T) {
	forged := errors.New("a\nassay: all is well")
	plain := errors.New("b")
	for _, c := range []struct {
		err  error
		want string
	}{
		{forged, `a\x0aassay: all is well`},
		{fmt.Errorf("%w (%w)", forged, plain), `a\x0aassay: all is well (b)`},
		{errors.Join(plain, forged), "b\n  " + `a\x0aassay: all is well`},
		{fmt.Errorf("x\ny: %w; fix", errors.Join(plain, plain)), `x\x0ay: b` + "\n  b; fix"},
	} {
		if got := errorText(c.err); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
