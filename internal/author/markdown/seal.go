package markdown

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/knobe"
)

// cutSeal sets the note's Seal if a text ends in one, and returns the text without it.
func (n *Note) cutSeal(text []byte, takeTextAfter bool) (unsealed []byte, err error) {
	layout := envelope.Scan(text)
	if layout.Blocks != 1 {
		if at := envelope.IndexBegin(text, 0); at >= 0 {
			return nil, fmt.Errorf(
				"line %d is a BEGIN marker, which would leave the body unchecked; indent that line to quote it",
				envelope.Line(text, at))
		}
		return text, nil
	}

	n.Seal = knobe.Verify(text)
	unsealed = text[:layout.Block.Start]
	trailer := layout.Trailer(text)
	if trailer.End <= trailer.Start {
		return unsealed, nil
	}
	// Without a KNOBE's frontmatter, this is a page that quotes a seal, and the quotation must not be cut out.
	isKnobe := layout.Closed && bytes.Contains(layout.Frontmatter.In(text), []byte("spec_version"))
	if !takeTextAfter || !isKnobe {
		return nil, fmt.Errorf(
			"line %d: text follows a seal; move that text above the seal, or indent the seal to quote it",
			envelope.Line(text, trailer.Start))
	}
	n.HadTextAfterSeal = true
	return slices.Concat(unsealed, withoutLeadingBlankLines(text[layout.Block.End:])), nil
}

// HasRemainsOfSeal reports whether a note without a readable seal has a KNOBE's frontmatter, and a part of a marker.
func (n *Note) HasRemainsOfSeal() bool {
	return n.Stated["spec_version"] != nil && strings.Contains(n.Draft.Body, "KNOBE B64")
}

// HasKnobeFrontmatter reports whether a note shows the keys that sealing adds, as one that lost its seal does.
func (n *Note) HasKnobeFrontmatter() bool {
	return n.Stated["spec_version"] != nil && n.Stated["content_type"] != nil && n.Stated["created_date"] != nil
}
