// Command outside uses assay's three public packages from another module.
package main

import (
	"bytes"
	"fmt"
	"log"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/npc"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	record := must(nomue.Create(nomue.Study{Independent: true, UnitType: "pot", Outcome: "height", Groups: [2]nomue.Group{
		{ID: "a", Label: "A", Values: []float64{1.5, 2, 4}}, {ID: "b", Label: "B", Values: []float64{3, 5, 6}},
	}}))
	note := must(knobe.Create(knobe.Draft{Title: "Note", License: "MIT", Body: "It read 1.5 cm."})).Bytes()
	edit := func(data []byte) []byte { return bytes.Replace(data, []byte("1.5"), []byte("5.1"), 1) }

	fmt.Println(nomue.Verify(record).ExitCode(), nomue.Verify(edit(record)).ExitCode(),
		knobe.Verify(note).Verdict.State, knobe.Verify(edit(note)).Verdict.State,
		must(npc.ClaimQuestion(" Plain  TEXT")).Subject[:8])
}
