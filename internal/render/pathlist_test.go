package render

import (
	"strings"
	"testing"

	"github.com/assay/assay/verify"
)

func TestAListedPathIsExactOrLeftOut(t *testing.T) {
	paths := []string{"a\nb.md", "red\x1b[31m\xff.md"}
	for _, test := range []struct {
		list       PathList
		want       string
		unlistable int
	}{
		{PathList{}, "red\x1b[31m\xff.md\n", 1},
		{PathList{NULSeparated: true}, "a\nb.md\x00red\x1b[31m\xff.md\x00", 0},
		{PathList{IsForTerminal: true}, `red\x1b[31m\xff.md` + "\n", 1},
		{PathList{NeedsTerms: true}, "", 0},
		{PathList{Failed: true}, "", 0},
	} {
		var out strings.Builder
		test.list.Out = &out
		for _, path := range paths {
			test.list.File(&verify.Result{Path: path, Gate: verify.Pass})
		}
		if out.String() != test.want || len(test.list.Unlistable) != test.unlistable {
			t.Errorf("got %q and %q, want %q", out.String(), test.list.Unlistable, test.want)
		}
	}
}
