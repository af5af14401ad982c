package frontmatter

import (
	"bytes"
	"strings"
)

// sealedFieldsPrefix starts the comment that lists the fields which a seal took from the frontmatter.
const sealedFieldsPrefix = "# sealed fields: "

// SealedFields returns the fields that the frontmatter gave when the page was last sealed, if it says.
// Only this can tell a key that was deleted since from a field that was sealed but never shown.
func (p Page) SealedFields() (fields []string) {
	for line := range bytes.Lines(p.Text) {
		if !bytes.HasPrefix(line, []byte(sealedFieldsPrefix)) {
			continue
		}
		// Without its #, the comment is an entry whose value is a list.
		entries, problem := Parse(bytes.TrimPrefix(line, []byte("# ")))
		if problem != nil {
			return nil
		}
		for _, item := range entries[0].node.Content {
			fields = append(fields, item.Value)
		}
		return fields
	}
	return nil
}

func sealedFieldsComment(fields []string) string {
	if len(fields) == 0 {
		return ""
	}
	items := make([]string, len(fields))
	for i, field := range fields {
		items[i] = field
		if !isPlainWords(field) {
			items[i] = Quote(field)
		}
	}
	return sealedFieldsPrefix + "[" + strings.Join(items, ", ") + "]\n"
}
