package knobe_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/assay/assay/knobe"
)

func ExampleVerify() {
	note, err := knobe.Create(knobe.Draft{Title: "Note", License: "CC BY 4.0", Body: "The gauge read 4 cm."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(knobe.Verify(note.Bytes()).Verdict)
	fmt.Println(knobe.Verify(bytes.Replace(note.Bytes(), []byte("4 cm"), []byte("9 cm"), 1)).Verdict)
	// Output:
	// state: verified; conformance: valid; the body matches its seal
	// state: verified-body-modified; conformance: valid; the body was changed after sealing
}

func ExampleFile_Permits() {
	notice, err := knobe.Create(knobe.Draft{
		Title:            "Notice",
		License:          "CC BY-ND 4.0",
		QuarantineStatus: knobe.StatusTrusted,
		Body:             "Mind the step.",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(notice.Permits(knobe.ActionShare))
	answer := notice.Permits(knobe.ActionSummarize)
	fmt.Println(answer, "-", answer.Basis[0].Effect)
	// Output:
	// permitted with obligations: share
	// not permitted: summarize - The licence "CC BY-ND 4.0" does not allow derivatives.
}

func ExampleTransform() {
	memo, err := knobe.Create(knobe.Draft{
		Title:        "Memo",
		License:      "MIT",
		PrivacyLevel: knobe.PrivacyInternal,
		Body:         "A long memo.",
	})
	if err != nil {
		log.Fatal(err)
	}
	draft := knobe.Draft{Title: "Brief", License: "MIT", Body: "In short."}
	brief, err := knobe.Transform(draft, knobe.Derivation{Originals: []*knobe.File{memo}})
	if err != nil {
		log.Fatal(err)
	}
	level, _ := brief.Field("privacy_level")
	lineage := knobe.Trace([]knobe.Node{brief.Node("brief.knobe.md"), memo.Node("memo.knobe.md")})
	link := lineage.Files[0].Parents[0]
	fmt.Println(level, link.Status, link.Path)
	// Output: internal resolved memo.knobe.md
}
