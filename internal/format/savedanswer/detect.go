package savedanswer

import (
	"bytes"
	"slices"
)

// Resembles reports whether text is a saved answer, or what is left of one. It looks only
// at the start, for the schema or for two members that no other format has together.
func Resembles(text []byte) bool {
	const window = 8 << 10
	head := bytes.TrimSpace(text[:min(len(text), window)])
	if !bytes.HasPrefix(head, []byte("{")) {
		return false
	}
	namesFormat := func(value []byte) bool { return bytes.HasPrefix(value, []byte(`"`+format.Name+`/`)) }
	if slices.ContainsFunc(valuesOf(head, "schema"), namesFormat) {
		return true
	}
	has := func(member string) bool { return valuesOf(head, member) != nil }
	return has("signed_body") && (has("key_list") || has("registry"))
}

// valuesOf returns the text after each member of this name, in JSON that may be cut or broken.
// The colon sets a member's name apart from text that only mentions it.
func valuesOf(text []byte, member string) [][]byte {
	var values [][]byte
	for _, after := range bytes.Split(text, []byte(`"`+member+`"`))[1:] {
		if value, isName := bytes.CutPrefix(bytes.TrimSpace(after), []byte(":")); isName {
			values = append(values, bytes.TrimSpace(value))
		}
	}
	return values
}
