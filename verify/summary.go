package verify

// A Summary counts the files of a run. It is the member "summary" of the JSON report.
type Summary struct {
	Passed    int `json:"passed"`
	Failed    int `json:"failed"`
	Unchecked int `json:"unchecked"`
	// Skipped counts the files that were passed over, and so have no [Result].
	Skipped int `json:"skipped"`
	// Paper is for a run that compares Records with a manuscript. It comes from [Paper.Summary].
	Paper *PaperSummary `json:"paper,omitempty"`
}

// Add counts one result.
func (s *Summary) Add(result *Result) {
	switch result.Gate {
	case Pass:
		s.Passed++
	case Fail:
		s.Failed++
	default:
		s.Unchecked++
	}
}

// Reported returns how many files have a [Result].
func (s Summary) Reported() int { return s.Passed + s.Failed + s.Unchecked }

// Gate returns the gate of the whole run.
//
// One unchecked file leaves the run unchecked, even beside a failure, because mending
// the failures would not be enough. A run that checked nothing is unchecked too.
func (s Summary) Gate() Gate {
	switch {
	case s.Unchecked > 0 || s.Reported() == 0:
		return Unchecked
	case s.Failed > 0:
		return Fail
	}
	return Pass
}

// ExitCode returns what assay exits with: 0 for [Pass], 1 for [Fail], and otherwise 2.
func (g Gate) ExitCode() int {
	switch g {
	case Pass:
		return 0
	case Fail:
		return 1
	}
	return 2
}
