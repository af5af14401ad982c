package render

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// A PathList is a [Writer] that prints only paths, for another program to act on.
type PathList struct {
	Out io.Writer
	// Failed lists the files that failed or could not be checked, in place of those that passed.
	Failed bool
	// NeedsTerms keeps a file off the list of those that passed, unless its own terms allow the action.
	NeedsTerms bool
	// NULSeparated ends each path with NUL, in place of a line feed.
	NULSeparated bool
	// IsForTerminal escapes what a terminal would obey. Otherwise a path keeps its exact bytes.
	IsForTerminal bool

	// The fields below are filled in as the run goes on.

	Summary verify.Summary
	// WithoutTerms counts the files that NeedsTerms kept off the list.
	WithoutTerms int
	// Unlistable has the paths that were left out, since a reader of lines would take each for several.
	Unlistable []string
}

// File lists a result's path, if it belongs on the list.
func (l *PathList) File(result *verify.Result) {
	passed := result.Gate == verify.Pass
	switch {
	case passed == l.Failed || isEmptyFolder(result):
	case passed && l.NeedsTerms && !isAllowedByOwnTerms(result):
		l.WithoutTerms++
	case !l.NULSeparated && strings.ContainsAny(result.Path, "\r\n"):
		l.Unlistable = append(l.Unlistable, result.Path)
	default:
		l.write(result.Path)
	}
}

// End keeps the summary, which has no place in a list.
func (l *PathList) End(summary verify.Summary) { l.Summary = summary }

func (l *PathList) write(path string) {
	// The next program would take a leading dash for an option. A dash alone is standard input.
	if strings.HasPrefix(path, "-") && path != "-" {
		path = "." + string(filepath.Separator) + path
	}
	if l.IsForTerminal {
		path = printable.Escape(path)
	}
	if l.NULSeparated {
		fmt.Fprint(l.Out, path, "\x00")
	} else {
		fmt.Fprintln(l.Out, path)
	}
}

func isAllowedByOwnTerms(result *verify.Result) bool {
	return slices.ContainsFunc(result.Checks, func(check verify.Check) bool {
		return check.Name == verify.CheckPermits && check.Status == verify.Passed
	})
}

// isEmptyFolder reports whether a result stands for a folder with nothing to check, which is no file that failed.
func isEmptyFolder(result *verify.Result) bool {
	return len(result.Findings) > 0 && result.Findings[0].Code == verify.CodeNothingFound
}
