package knobe

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/strictjson"
)

// Create seals a draft. What it returns has been verified: it conforms, has one
// block, and its body, if it has one, is sealed. The error is a [*FieldError].
func Create(d Draft) (*File, error) {
	payload, err := d.fields()
	if err != nil {
		return nil, err
	}
	return seal(payload, d.Body)
}

// seal adds both hashes to a payload, and writes it out with its body.
func seal(payload fields, body string) (*File, error) {
	if err := checkBody(body); err != nil {
		return nil, err
	}
	if body != "" {
		payload.setText("body_hash", envelope.HashBody([]byte(body)))
	}
	payload, err := payload.normalized()
	if err != nil {
		return nil, err
	}
	if strings.TrimFunc(payload.get("license").Text(), envelope.IsSpace) == "" {
		return nil, &FieldError{"license", `is required: name one, such as "CC BY 4.0" or "All rights reserved"`}
	}
	// The only error is a collision of keys, which normalized has ruled out.
	hash, _ := hashPayload(strictjson.Parse(payload.canonical(), strictjson.Limits{}).Root())
	payload.setText("payload_hash", hash)

	file := Verify(layOut(payload, body))
	if err := checkSealed(file, body); err != nil {
		return nil, err
	}
	return file, nil
}

// checkBody refuses a body that its seal could not cover.
func checkBody(body string) error {
	if at := strictjson.InvalidUTF8([]byte(body)); at >= 0 {
		return &FieldError{"body", fmt.Sprintf("line %d is not UTF-8", envelope.Line([]byte(body), at))}
	}
	written := []byte(bodyAsWritten(body))
	if at := envelope.IndexBegin(written, 0); at >= 0 {
		return &FieldError{"body", fmt.Sprintf(
			"its line %d is a BEGIN marker, which would leave the body unchecked; indent that line to quote it",
			envelope.Line(written, at))}
	}
	return nil
}

// checkSealed refuses a newly sealed file that a verifier would not accept in full.
func checkSealed(file *File, body string) error {
	v := file.Verdict
	bodyIsUnsealed := body != "" && v.BodyVerified != BodyMatches
	switch {
	case len(file.data) > MaxSize:
		problem := fmt.Sprintf("makes the file larger than the limit of %d MiB; split it", MaxSize>>20)
		return &FieldError{"body", problem}
	case v.Conformance == Invalid:
		// Only extra fields can cause an issue, and each issue starts with its field's name.
		field, _, _ := strings.Cut(v.Issues[0], " ")
		return &FieldError{field, "the file would not conform: " + v.Issues[0]}
	case v.State != Verified || v.BlockCount != 1 || bodyIsUnsealed:
		return &FieldError{"body", "the sealed file would not verify (" + v.String() + ")"}
	}
	return nil
}

// layOut writes the whole file as the reference does: frontmatter, body and block.
func layOut(payload fields, body string) []byte {
	const base64LineLength = 76
	var out bytes.Buffer
	out.WriteString("---\n")
	fmt.Fprintf(&out, "title: %s\n", frontmatter.Quote(payload.get("title").Text()))
	fmt.Fprintf(&out, "spec_version: %s\n", frontmatter.Quote(specVersion))
	fmt.Fprintf(&out, "content_type: %s\n", frontmatter.Scalar(payload.get("content_type").Text()))
	fmt.Fprintf(&out, "license: %s\n", frontmatter.Scalar(payload.get("license").Text()))
	fmt.Fprintf(&out, "created_date: %s\n", frontmatter.Quote(payload.get("created_date").Text()))
	out.WriteString("---\n")
	if body != "" {
		out.WriteString("\n" + bodyAsWritten(body))
	}
	out.WriteString("\n" + envelope.Begin + "\n")
	encoded := base64.StdEncoding.AppendEncode(nil, payload.canonical())
	for line := range slices.Chunk(encoded, base64LineLength) {
		out.Write(line)
		out.WriteByte('\n')
	}
	out.WriteString(envelope.End + "\n")
	return out.Bytes()
}

// bodyAsWritten returns a body with one line feed in place of the white space at its end.
func bodyAsWritten(body string) string { return strings.TrimRightFunc(body, envelope.IsSpace) + "\n" }
