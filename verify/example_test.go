package verify_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// The KNOBE protocol accepts a file whose text was edited after sealing. The gate does not.
func ExampleBytes() {
	memo, err := knobe.Create(knobe.Draft{Title: "Memo", License: "MIT", Body: "The dose is 5 mg."})
	if err != nil {
		log.Fatal(err)
	}
	edited := bytes.Replace(memo.Bytes(), []byte("5 mg"), []byte("50 mg"), 1)

	for _, data := range [][]byte{memo.Bytes(), edited} {
		result := verify.Bytes(context.Background(), "memo.knobe.md", data, verify.Policy{})
		fmt.Printf("%s: %s\n", result.Gate, result.Headline)
		for _, finding := range result.Findings {
			fmt.Println(" ", finding.Code, "at", finding.Place())
		}
	}
	// Output:
	// pass: text and terms intact
	// fail: the text was changed after sealing
	//   body_modified at line 8
}

// A policy can demand more than integrity. Here the file's own terms must allow publishing it.
func ExamplePolicy() {
	memo, err := knobe.Create(knobe.Draft{Title: "Memo", License: "MIT", PrivacyLevel: "internal", Body: "Staff only."})
	if err != nil {
		log.Fatal(err)
	}
	result := verify.Bytes(context.Background(), "memo.knobe.md", memo.Bytes(), verify.Policy{Permits: "publish"})
	fmt.Println(result.Gate, result.Findings[0].Code == verify.CodeNotPermitted)
	// Output: fail true
}

// Results and their summary marshal as they do in the report of assay verify --format json.
func ExampleSummary() {
	var summary verify.Summary
	summary.Add(verify.Bytes(context.Background(), "notes.txt", []byte("Plain text."), verify.Policy{}))

	if err := json.NewEncoder(os.Stdout).Encode(summary); err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Gate(), summary.Gate().ExitCode())
	// Output:
	// {"passed":0,"failed":0,"unchecked":1,"skipped":0}
	// unchecked 2
}
