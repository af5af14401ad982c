//go:build unix

package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// bytesPerObservation is about how much each observation adds to a [largeRecord].
const bytesPerObservation = 520

// largeRecord returns a Record with long ids, so that 10,000 observations fill 5 MiB.
func largeRecord(b *testing.B, observations int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	study := nomue.Study{Independent: true, UnitType: "unit", Outcome: "outcome"}
	for g, name := range []string{"a", "b"} {
		study.Groups[g] = nomue.Group{ID: strings.Repeat(name, 120), Label: name}
		for i := range observations / 2 {
			study.Groups[g].Values = append(study.Groups[g].Values, 50+10*random.NormFloat64())
			study.Units[g] = append(study.Units[g], fmt.Sprintf("%s%0226d", name, i))
		}
	}
	record, err := nomue.Create(study)
	if err != nil {
		b.Fatal(err)
	}
	return record
}

// seal makes a KNOBE, which derives from the originals if there are any.
func seal(b *testing.B, title, body string, originals ...*knobe.File) *knobe.File {
	draft := knobe.Draft{Title: title, License: "CC0", Body: body}
	var file *knobe.File
	var err error
	if len(originals) == 0 {
		file, err = knobe.Create(draft)
	} else {
		file, err = knobe.Transform(draft, knobe.Derivation{Originals: originals})
	}
	if err != nil {
		b.Fatal(err)
	}
	return file
}

// writeNumbered writes one of many files, and starts a new subfolder for each thousand.
func writeNumbered(b *testing.B, folder string, number int, suffix string, data []byte) {
	subfolder := filepath.Join(folder, fmt.Sprint(number/1000))
	testkit.Write(b, subfolder, fmt.Sprint(number)+suffix, data)
}
