package knobe

import "encoding/json"

// Metadata returns the whole payload in canonical order, or nil if it cannot be
// read. It is only sealed if [Verdict.PayloadMatches].
func (f *File) Metadata() json.RawMessage {
	if !f.payload.Exists() {
		return nil
	}
	return canonicalJSON(f.payload)
}

// Body returns the text between the frontmatter and the block, as it stands. There
// is none unless the file has exactly one block. It is only sealed if the
// verdict's BodyVerified is [BodyMatches].
func (f *File) Body() (string, bool) {
	span, found := f.layout.Body(f.data)
	if !found || f.layout.Blocks != 1 {
		return "", false
	}
	return string(span.In(f.data)), true
}
