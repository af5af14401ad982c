package study

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/assay/assay/nomue"
)

// A Recorded is the data of a Record, for [Compare]. The Record need only conform to its schema, since
// one that is inadmissible or was edited still has observations to compare.
type Recorded struct {
	payload recordPayload
	passes  bool
}

// A recordPayload is the part of a Record that a table can confirm.
type recordPayload struct {
	Dataset struct {
		Observations []struct {
			ID      string  `json:"observation_id"`
			UnitID  string  `json:"experimental_unit_id"`
			GroupID string  `json:"group_id"`
			Value   float64 `json:"outcome_value"`
		} `json:"observations"`
	} `json:"dataset"`
	Design struct {
		Groups  [2]recordGroup `json:"groups"`
		Outcome struct {
			Label string `json:"label"`
		} `json:"outcome"`
		DataHandling struct {
			MissingOutcomes string `json:"missing_outcomes"`
		} `json:"data_handling"`
	} `json:"design"`
}

type recordGroup struct {
	ID    string `json:"group_id"`
	Label string `json:"label"`
}

// ReadRecord returns the data of a Record.
func ReadRecord(data []byte) (Recorded, error) {
	result := nomue.Verify(data)
	if result.Report == nil || !result.Report.Conformance.Passed() {
		return Recorded{}, fmt.Errorf("this is not a well-formed nomue Record: %s", result.Faults[0].Message)
	}
	// A conforming Record is strict JSON with no unknown member, so a lenient parser cannot misread it.
	var record struct {
		Payload recordPayload `json:"payload"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &record)
	return Recorded{payload: record.Payload, passes: result.ExitCode() == 0}, err
}

// Passes reports whether the Record passes the protocol's five checks.
func (r Recorded) Passes() bool { return r.passes }

func (r Recorded) declaresMissingOutcomes() bool {
	return r.payload.Design.DataHandling.MissingOutcomes == "present"
}
