// Package monitor follows a registry's log from outside. It checks every leaf against the
// log's checkpoint, and finds what has happened to the records of saved answers.
package monitor

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// A Monitor follows the log of one registry.
type Monitor struct {
	// OnUnsaved, if set, hears why the copy of the log could not be kept for the next run.
	OnUnsaved func(error)

	client  *trust.Client
	answers answers.Checker
}

// New returns a monitor of the registry that the environment names.
func New(settings trust.Settings) (*Monitor, error) {
	options := settings.ClientOptions()
	options.NoAPIKey = true
	options.MayPin = true
	options.Patient = true
	client, err := trust.NewClient(options)
	if err != nil {
		return nil, err
	}
	checker := settings.Answers()
	checker.OnlyFrom = client.URL()
	// The witnesses cosign the whole log that is read, so a saved answer needs no cosignatures of its own.
	checker.Witnesses = nil
	return &Monitor{client: client, answers: checker}, nil
}

// A File is a saved answer as it was read, or the error of reading it.
type File struct {
	Path string
	Data []byte
	Err  error
}

// Run checks the log up to its newest checkpoint, and follows the saved answers through it.
// An error means that the log is not sound, or could not be read.
//
// Read the files first. The log's checkpoint must cover any answer that was saved before it was fetched.
func (m *Monitor) Run(ctx context.Context, files []File) (*Report, error) {
	// This comes before the answers are opened, because it brings the pin up to date.
	state, err := m.client.CheckLog(ctx)
	if err != nil {
		return nil, err
	}
	head, err := logwire.ParseCheckpoint(state.Checkpoint.Signed)
	if err != nil {
		return nil, err
	}
	report := &Report{Registry: m.client.URL(), LogState: *state, Records: make([]Record, len(files))}
	var followed []*follower
	for i, file := range files {
		if follower := m.open(file, head.Origin, &report.Records[i]); follower != nil {
			followed = append(followed, follower)
		}
	}

	report.Fetched, err = m.read(ctx, head, followed)
	if err != nil {
		return nil, err
	}
	for _, follower := range followed {
		if err := m.conclude(ctx, follower); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// conclude fills in a follower's record. It returns an error only if the saved answer shows that the log is not sound.
func (m *Monitor) conclude(ctx context.Context, f *follower) error {
	if f.isInHistory {
		f.record.Changes = listChanges(f.changes)
		return nil
	}
	// The client decides whether this is a conflict, and keeps the evidence if it is.
	saved := f.record.Saved
	earlier := npc.EarlierCheckpoint{Signed: saved.Checkpoint.Signed, Keys: saved.Evidence.Keys}
	if _, err := m.client.CheckLog(ctx, earlier); err != nil {
		return fmt.Errorf("%s: %w", f.record.Path, err)
	}
	f.record.Err = errNotInHistory
	return nil
}

var errNotInHistory = errors.New("the checkpoint in its proof is not part of the log that was read; " +
	"if it was saved a moment ago, try again, and otherwise ask again and save the new answer")
