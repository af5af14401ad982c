package author

import (
	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
)

// SealPasted is [Seal] for a draft whose body may be a whole page that was pasted in. The protocol seals
// the page's frontmatter as text, so this warns of it, and names the terms and authors that do not apply.
func SealPasted(draft knobe.Draft, from knobe.Derivation) (Sealed, error) {
	sealed, err := Seal(draft, from)
	if err != nil {
		return Sealed{}, err
	}
	body := restore.ToLF([]byte(draft.Body))
	// Frontmatter with a problem has a syntax too, and its terms are lost all the same.
	if page, _ := frontmatter.Split(body); page.Syntax == "" {
		return sealed, nil
	}
	sealed.warn(FrontmatterInBody,
		"the body seems to start with frontmatter, which is sealed as text and sets no field")
	if note, err := markdown.Read(body, markdown.Options{}); err == nil {
		sealed.warnOfReplacements(note, nil)
	}
	return sealed, nil
}
