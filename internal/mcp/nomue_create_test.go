package mcp

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/nomue"
)

const feedingTrial = "diet,site,gain\nplain,n,3.1\nplain,n,2.9\nplain,n,3.4\nplain,s,NA\n" +
	"rich,n,5.2\nrich,n,5.8\nrich,s,6.1\nsalt,n,1\n"

// feedingCall returns the arguments of a call that makes a passing Record, with some of them changed.
func feedingCall(changes args) args {
	call := args{
		"csv_text": feedingTrial, "group": "diet", "outcome": "gain", "groups": []string{"rich", "plain"},
		"where": []string{"site=n"}, "independent": true, "unit_type": "mouse",
	}
	maps.Copy(call, changes)
	return call
}

func TestNomueCreateFromPastedText(t *testing.T) {
	c := connect(t, Config{})
	blocks := c.answers("nomue_create", feedingCall(nil))
	contains(t, blocks[0], "did not save it", "site = n left out 2 rows", "must not be used to exclude",
		"rich (M = 5.50, SD = 0.42, n = 2) and plain", "covers the rows with site = n and with diet = rich or plain")
	if result := nomue.Verify([]byte(blocks[1])); result.ExitCode() != 0 {
		t.Errorf("the Record fails: %v", result.Faults)
	}

	blocks = c.answers("nomue_create", feedingCall(args{"where": nil, "drop_missing": true}))
	contains(t, blocks[0], "dropped 1 missing outcome: line 5", "inadmissible")
	contains(t, blocks[1], `"missing_outcomes": "present"`)

	blocks = c.answers("nomue_create", feedingCall(args{"labels": []string{"a\x1b[2J", "b\nwarning: forged"}}))
	lacks(t, blocks[0], "\x1b")
	lacks(t, blocks[0], "\nwarning: forged")
}

func TestNomueCreateNamesTheArgumentToFix(t *testing.T) {
	c := connect(t, Config{})
	for want, changes := range map[string]args{
		"independent is required":      {"independent": nil},
		"this test does not apply":     {"independent": false},
		"say what one unit is":         {"unit_type": ""},
		"exactly one of":               {"file_path": "trial.csv"},
		"group and outcome, or else":   {"outcome": nil},
		"name them in groups":          {"groups": nil},
		"whether to set drop_missing":  {"groups": nil, "where": nil}, // the second of two faults
		"cannot be chosen by their":    {"where": []string{"gain=1"}},
		"not of the form COLUMN=VALUE": {"where": []string{"gain>1"}},
	} {
		c.refuses("nomue_create", feedingCall(changes), want)
	}
}

func TestNomueCreateKeepsToTheRulesForFiles(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	for _, folder := range []string{root, outside} {
		latin1 := feedingTrial + "\xe9pic\xe9,n,2\n"
		if err := os.WriteFile(filepath.Join(folder, "trial.csv"), []byte(latin1), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output := filepath.Join(root, "new", "trial.nomue.json")
	call := func(changes args) args {
		fromFile := feedingCall(args{"csv_text": nil, "file_path": filepath.Join(root, "trial.csv"), "output_path": output})
		maps.Copy(fromFile, changes)
		return fromFile
	}

	readOnly := connect(t, Config{Files: confine(t, root), ReadOnly: true})
	readOnly.refuses("nomue_create", call(nil), "--read-only")
	contains(t, readOnly.answers("nomue_create", call(args{"output_path": nil}))[0], "if that is wrong, set encoding")

	c := connect(t, Config{Files: confine(t, root)})
	blocks := c.answers("nomue_create", call(args{"encoding": "latin1"}))
	lacks(t, blocks[0], "set encoding")
	if string(testkit.Read(t, output)) != blocks[1] {
		t.Error("the file is not the Record that was returned")
	}
	c.refuses("nomue_create", call(nil), "set overwrite")
	c.answers("nomue_create", call(args{"overwrite": true}))
	c.refuses("nomue_create", call(args{"output_path": filepath.Join(root, "a.json")}), "does not end in .nomue.json")
	c.refuses("nomue_create", call(args{"output_path": filepath.Join(outside, "a.nomue.json")}), "outside")
	c.refuses("nomue_create", call(args{"file_path": filepath.Join(outside, "trial.csv")}), "outside")
}
