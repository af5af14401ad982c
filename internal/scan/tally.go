package scan

import (
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// A tally counts a run, and notices a folder in which nothing was checked.
type tally struct {
	total verify.Summary
	// beforeFolder is what the total was when the current folder began.
	beforeFolder verify.Summary
	// wantsOnlyRecords is set for a run that compares Records with a paper.
	wantsOnlyRecords bool
}

// add counts an item and returns its result, which for the end of an empty folder is a new one.
func (t *tally) add(item Item, result *verify.Result) *verify.Result {
	if item.Kind == EndOfFolder && t.total.Reported() == t.beforeFolder.Reported() {
		skipped := printable.Count(t.total.Skipped-t.beforeFolder.Skipped, "other file")
		wanted := "Record, KNOBE or saved answer"
		if t.wantsOnlyRecords {
			wanted = "Record"
		}
		result = unchecked(item.Path, verify.CodeNothingFound,
			"the folder holds no "+wanted+" ("+skipped+" skipped)",
			"Check the path, and any --exclude.")
	}
	if result != nil {
		t.total.Add(result)
	} else if item.Kind != EndOfFolder {
		t.total.Skipped++
	}
	if item.Kind == EndOfFolder || item.Kind == Named {
		t.beforeFolder = t.total
	}
	return result
}
