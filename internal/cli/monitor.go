package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/internal/trust/monitor"
	"github.com/assay/assay/npc"
)

func (a *app) monitorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "monitor [SAVED_ANSWER...]",
		Short: "Check a registry's log, and find what has changed since answers were saved",
		Long: `Check a registry's log, and find what has changed since answers were saved.

NPC_VERIFY_API_URL names the registry. No API key is needed. The first run fetches
the whole log, and later runs only what is new. For each answer that was saved with
assay ask --save, it says whether the record was updated, revoked or erased.

Exit codes: 0 if the log is sound and no record changed; 1 if one did; 2 if the log
is not sound or cannot be read, or if an answer has no proof or cannot be checked.`,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	readSettings := registryTrustFlags(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		settings, err := readSettings()
		if err != nil {
			return err
		}
		watcher, err := monitor.New(a.withWarnings(settings))
		if err != nil {
			return err
		}
		watcher.OnUnsaved = func(cause error) {
			a.note("warning: cannot keep a copy of the log (%v), so the next run fetches it again; "+
				"set ASSAY_HOME to a writable folder", cause)
		}
		report, err := watcher.Run(command.Context(), a.readSavedAnswers(paths))
		if err != nil {
			return err
		}
		a.reportMonitoring(report, *asJSON)
		return nil
	}
	return command
}

func (a *app) readSavedAnswers(paths []string) []monitor.File {
	var files []monitor.File
	for _, path := range paths {
		data, err := a.read(path, savedanswer.MaxSize)
		files = append(files, monitor.File{Path: path, Data: data, Err: err})
	}
	return files
}

func (a *app) reportMonitoring(report *monitor.Report, asJSON bool) {
	for i, record := range report.Records {
		switch {
		case record.Err != nil:
			report.Records[i].Err = withMonitorAdvice(record.Err)
			a.exitCode = exitUnchecked
		case len(record.Changes) > 0:
			a.exitCode = max(a.exitCode, exitDoesNotHold)
		}
	}
	if asJSON {
		_, _ = a.stdout.Write(report.JSON())
	} else {
		a.printMonitoring(report)
	}
	if report.Trust == npc.FirstUse {
		a.noteFirstUse(report.Registry)
	}
}

func withMonitorAdvice(err error) error {
	const saveAgain = "for an answer that can be followed, run: assay ask KIND SUBJECT --save FILE"
	_, isUntrusted := errors.AsType[*npc.UntrustedKeyError](err)
	switch {
	case errors.Is(err, monitor.ErrNoProof):
		return fmt.Errorf("%w; %s", err, saveAgain)
	case errors.Is(err, monitor.ErrOtherLog):
		return fmt.Errorf("%w; if this registry has started a new log, then %s", err, saveAgain)
	case isUntrusted:
		return fmt.Errorf("%w; set %s to the registry that gave the answer", err, trust.URLVariable)
	}
	return err
}

func (a *app) printMonitoring(report *monitor.Report) {
	fmt.Fprintf(a.stdout, "The log of %s is sound: %s has size %d, of which %d fetched in this run.\n",
		report.Registry, report.Checkpoint.Origin, report.Checkpoint.Size, report.Fetched)
	if len(report.Cosignatures) > 0 {
		fmt.Fprintf(a.stdout, "It is witnessed %s.\n", answers.DescribeCosignatures(report.Cosignatures))
	}
	for _, record := range report.Records {
		mark, words := describeRecord(record)
		fmt.Fprintf(a.stdout, "%-9s  %s\n", mark, printable.Escape(words))
	}
	if slices.ContainsFunc(report.Records, func(record monitor.Record) bool { return len(record.Changes) > 0 }) {
		fmt.Fprintln(a.stdout, "Do not rely on an answer whose record has changed. For the present one, run: assay ask")
	}
}

func describeRecord(record monitor.Record) (mark, words string) {
	if record.Err != nil {
		// An error from reading the file names it already.
		return "UNCHECKED", record.Path + ": " + strings.TrimPrefix(record.Err.Error(), record.Path+": ")
	}
	about := record.Path + ": " + record.Saved.Subject()
	if len(record.Changes) == 0 {
		return "UNCHANGED", about + ": " + record.Saved.Summary()
	}
	var changes []string
	for _, change := range record.Changes {
		changes = append(changes, change.Words)
	}
	return "CHANGED", about + ": " + strings.Join(changes, "; ")
}
