package monitor

import (
	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// A Report describes a log that is sound.
type Report struct {
	Registry string
	npc.LogState
	// Fetched is the number of leaves that no earlier run had read.
	Fetched int64
	// Records has one element for each [File], in the same order.
	Records []Record
}

// A Record is what the log says about one saved answer.
type Record struct {
	Path string
	// Err says why the answer could not be followed. Saved may then be nil.
	Err   error
	Saved *answers.Saved
	// Changes are what the log holds about the record, and the saved answer does not show.
	Changes []Change
}

// A Change is one kind of thing that has happened to a record.
type Change struct {
	// Name is for programs, and Words are for people.
	Name, Words string
}

// listChanges returns the changes that were found, the gravest first.
func listChanges(found logwire.Changes) []Change {
	var changes []Change
	for _, kind := range []struct {
		happened bool
		Change
	}{
		{found.Erased, Change{"erased", "the record was erased"}},
		{found.Revoked, Change{"revoked", "the record was revoked"}},
		{found.LinkRevoked, Change{"attestation_revoked", "the attestation that it links to was revoked"}},
		{found.Superseded, Change{"superseded", "superseded: a newer attestation decides the claim"}},
		{found.Updated, Change{"updated", "the record was updated"}},
		{found.LinkUpdated, Change{"attestation_updated", "the attestation that it links to was added or updated"}},
	} {
		if kind.happened {
			changes = append(changes, kind.Change)
		}
	}
	return changes
}

var reportFormat = versioned.Format{Name: "assay.monitor", Newest: 1}

type reportJSON struct {
	Schema     string           `json:"schema"`
	Registry   string           `json:"registry"`
	Trust      npc.Trust        `json:"trust"`
	Witnessed  bool             `json:"witnessed"`
	Log        *answers.LogJSON `json:"log"`
	Checkpoint string           `json:"checkpoint"`
	Fetched    int64            `json:"fetched"`
	Answers    []recordJSON     `json:"answers"`
}

type recordJSON struct {
	Path     string       `json:"path"`
	Kind     npc.Kind     `json:"subject_kind,omitempty"`
	Subject  string       `json:"subject_id,omitempty"`
	Standing npc.Standing `json:"saved_standing,omitempty"`
	// Changes is nil, and so left out, only if there is an error. An empty list says that nothing changed.
	Changes []string `json:"changes,omitzero"`
	Error   string   `json:"error,omitempty"`
}

// JSON returns the report for a program.
func (r *Report) JSON() []byte {
	report := reportJSON{
		Schema:     reportFormat.Schema(1),
		Registry:   r.Registry,
		Trust:      r.Trust,
		Witnessed:  len(r.Cosignatures) > 0,
		Log:        answers.NewLogJSON(r.Checkpoint, r.Cosignatures),
		Checkpoint: string(r.Checkpoint.Signed),
		Fetched:    r.Fetched,
		Answers:    []recordJSON{},
	}
	for _, record := range r.Records {
		report.Answers = append(report.Answers, record.toJSON())
	}
	return strictjson.MarshalForTerminal(report, strictjson.Indented)
}

func (r Record) toJSON() recordJSON {
	record := recordJSON{Path: r.Path}
	if r.Saved != nil {
		record.Kind = r.Saved.Question.Kind
		record.Subject = r.Saved.Question.Subject
		record.Standing = r.Saved.Standing
	}
	if r.Err != nil {
		record.Error = r.Err.Error()
		return record
	}
	record.Changes = []string{}
	for _, change := range r.Changes {
		record.Changes = append(record.Changes, change.Name)
	}
	return record
}
