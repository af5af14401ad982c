package nomue_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/nomue"
)

func ExampleVerify() {
	record, err := os.ReadFile("../examples/seedlings.json")
	if err != nil {
		log.Fatal(err)
	}
	result := nomue.Verify(bytes.Replace(record, []byte(`"n": 8`), []byte(`"n": 80`), 1))
	for _, check := range result.Report.Checks() {
		fmt.Println(check.Name(), check.Outcome)
	}
	fault := result.Faults[1]
	fmt.Println(fault.Pointer, fault.Message)
	// Output:
	// record-conformance pass
	// record-integrity fail
	// itgc-profile-admissibility pass
	// welch-computability pass
	// welch-recompute fail
	// /payload/result/group_summaries/1/n n of group "sand": declared 80, recomputed 8
}

func ExampleCreate() {
	record, err := nomue.Create(nomue.Study{
		Independent: true, UnitType: "pot", Outcome: "Height (cm)",
		Groups: [2]nomue.Group{
			{ID: "compost", Label: "Compost", Values: []float64{14.2, 15.8, 13.9, 16.4}},
			{ID: "sand", Label: "Sand", Values: []float64{12.6, 14.1, 11.2, 13.5}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(nomue.Verify(record).ExitCode())
	// Output: 0
}

func ExampleCanonicalize() {
	text, err := nomue.Canonicalize([]byte(`{"b": 1.50, "a": "\u0041", "integrity": {}}`))
	fmt.Println(string(text), err)
	// Output: {"a":"A","b":1.5} <nil>
}
