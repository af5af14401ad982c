package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/internal/author/folder"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/printable"
)

// A notesReport tells what a run over many notes did. The plan or the revisions and the counts go to
// standard output. The problems and warnings go to standard error, grouped by cause.
type notesReport struct {
	app *app
	// goal is the outcome that the run is for.
	goal           folder.Outcome
	dryRun, asJSON bool
	progress       *render.Progress

	files              []noteJSON
	counts             map[folder.Outcome]int
	problems, warnings render.Groups
	// notes counts the files that are notes.
	notes int
	// held counts the new seals that only the default quarantine keeps from being published.
	held int
}

// notesJSON is what a run over many notes prints under --json.
type notesJSON struct {
	DryRun  bool                   `json:"dry_run"`
	Files   []noteJSON             `json:"files"`
	Summary map[folder.Outcome]int `json:"summary"`
}

type noteJSON struct {
	Path        string         `json:"path"`
	Outcome     folder.Outcome `json:"outcome"`
	Target      string         `json:"target,omitempty"`
	PayloadHash string         `json:"payload_hash,omitempty"`
	Replaces    string         `json:"replaces,omitempty"`
	Changes     []string       `json:"changes,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Error       string         `json:"error,omitempty"`
}

func (a *app) newNotesReport(goal folder.Outcome, files int, flags *sealFlags, dryRun bool) *notesReport {
	return &notesReport{
		app:      a,
		goal:     goal,
		dryRun:   dryRun,
		asJSON:   *flags.asJSON,
		progress: a.newProgress("handled", files),
		files:    []noteJSON{},
		counts:   map[folder.Outcome]int{goal: 0},
	}
}

func (r *notesReport) add(result folder.Result) {
	r.count(result)
	r.group(result)
	switch {
	case r.asJSON:
		r.files = append(r.files, newNoteJSON(result))
	case r.dryRun || result.Outcome == folder.Revised:
		r.printLine(result)
	}
	r.progress.Step(time.Now(), func() { _ = r.app.stdout.Flush() })
}

func (r *notesReport) count(result folder.Result) {
	r.counts[result.Outcome]++
	if result.Hash != "" || result.Outcome == folder.Edited || result.Outcome == folder.Failed {
		r.notes++
	}
	if result.AwaitsReview {
		r.held++
	}
}

// group files a result's problem and its warnings under their causes, and sets the exit code.
func (r *notesReport) group(result folder.Result) {
	changes := strings.Join(result.Changes, "; ")
	switch result.Outcome {
	case folder.Edited:
		r.problems.Add(causeEdited, result.Path, changes)
		r.app.exitCode = max(r.app.exitCode, exitDoesNotHold)
	case folder.Failed:
		problem := problemOf(result.Path, result.Err)
		r.problems.Add(problem.cause, result.Path, problem.detail)
		r.app.exitCode = max(r.app.exitCode, problem.exitCode)
	case folder.Resaved:
		r.warnings.Add(causeResaved, result.Path, changes)
	}
	for _, warning := range result.Warnings {
		r.warnings.Add(causeOfWarning(warning.Kind), result.Path, warning.Message)
	}
}

// printLine says what was done to a file, or what would be.
func (r *notesReport) printLine(result folder.Result) {
	if result.Outcome == folder.Skipped {
		return
	}
	line := fmt.Sprintf("%s %s", r.wordFor(result.Outcome), result.Path)
	if result.Target != "" {
		line += " as " + result.Target
	}
	if result.Outcome == folder.Revised {
		line += fmt.Sprintf(": %s; the earlier version, %.12s, is its parent",
			strings.Join(result.Changes, "; "), result.Earlier)
	}
	fmt.Fprintln(r.app.stdout, printable.Escape(line))
}

func (r *notesReport) wordFor(outcome folder.Outcome) string {
	isWritten := outcome == folder.Sealed || outcome == folder.Revised || outcome == folder.Copied
	switch {
	case isWritten && r.dryRun:
		return "to be " + string(outcome)
	case outcome == folder.Resaved:
		return "only re-saved"
	}
	return string(outcome)
}

func newNoteJSON(result folder.Result) noteJSON {
	file := noteJSON{
		Path: result.Path, Outcome: result.Outcome, Target: result.Target,
		PayloadHash: result.Hash, Replaces: result.Earlier, Changes: result.Changes,
	}
	for _, warning := range result.Warnings {
		file.Warnings = append(file.Warnings, warning.Message)
	}
	if result.Err != nil {
		file.Error = result.Err.Error()
	}
	return file
}

// maxWarningsShown is how many warnings of one cause are shown. Every problem is, since each needs action.
const maxWarningsShown = 10

func (r *notesReport) end() error {
	r.progress.Clear()
	_ = r.app.stdout.Flush() // an error stays in the writer, for Main
	r.warnings.Write(r.app.stderr, "assay: warning: ", maxWarningsShown)
	r.problems.Write(r.app.stderr, "assay: ", 0)
	if r.held > 0 {
		r.app.note("%s cannot be published, only because of the default quarantine; %s",
			printable.Count(r.held, "note"), r.howToRelease())
	}
	if r.asJSON {
		r.app.printJSON(notesJSON{DryRun: r.dryRun, Files: r.files, Summary: r.counts})
	} else {
		fmt.Fprintln(r.app.stdout, r.summary())
	}
	if r.notes == 0 {
		return errors.New("there was no note to be " + string(r.goal) + "; check the path, and any --exclude")
	}
	return nil
}

func (r *notesReport) howToRelease() string {
	if r.dryRun {
		return "if you have reviewed them, pass --quarantine-status trusted"
	}
	return "after a review, run: assay knobe revise PATH --quarantine-status trusted"
}

func (r *notesReport) summary() string {
	var parts []string
	for _, outcome := range []folder.Outcome{
		folder.Sealed, folder.Revised, folder.Copied, folder.Unchanged,
		folder.Resaved, folder.Edited, folder.Failed, folder.Skipped,
	} {
		if count, isCounted := r.counts[outcome]; isCounted {
			parts = append(parts, fmt.Sprintf("%d %s", count, r.wordFor(outcome)))
		}
	}
	if r.dryRun {
		return strings.Join(parts, ", ") + ". This was a dry run, so nothing was written."
	}
	return strings.Join(parts, ", ") + "."
}
