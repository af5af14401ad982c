package verify

import (
	"fmt"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/optout"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
)

// sealedConditions compares the conditions that a frontmatter shows, such as use_conditions, with a seal's.
type sealedConditions struct {
	file *knobe.File
	// fields has the payload's members. It is filled only once a condition is seen, which is rare.
	fields      map[string]strictjson.Value
	differences int
}

// maxDifferingConditions bounds the work, since each comparison may read a long sealed value.
// The file has failed by then.
const maxDifferingConditions = 10

// compare says how an entry differs from the sealed condition of that name, or returns "".
func (c *sealedConditions) compare(name string, entry frontmatter.Entry) string {
	if entry.IsBlank() || c.differences == maxDifferingConditions {
		return ""
	}
	sealed := c.lookUp(name)
	if !sealed.Exists() && optout.IsKey(name) {
		return "" // an opt-out applies whether or not it is sealed, so showing one misleads nobody
	}
	if sealed.Exists() && showsCondition(entry, sealed) {
		return ""
	}
	c.differences++
	name = printable.Cut(name, 60)
	if !sealed.Exists() {
		return fmt.Sprintf("the frontmatter shows %s, but the seal has none", name)
	}
	return fmt.Sprintf("the frontmatter shows another %s than the seal, which says %.120s", name, sealed.Raw())
}

func (c *sealedConditions) lookUp(name string) strictjson.Value {
	if c.fields == nil {
		c.fields = map[string]strictjson.Value{}
		for key, value := range strictjson.Parse(c.file.Metadata(), strictjson.Limits{}).Root().Members() {
			c.fields[key.Text()] = value
		}
	}
	return c.fields[nfc.String(name)]
}

func showsCondition(entry frontmatter.Entry, sealed strictjson.Value) bool {
	// Other tools write text without quotes, so that "true" may look like YAML's true.
	if text := entry.Text(); text != "" && (sealed.Is(text) || string(sealed.Raw()) == text) {
		return true
	}
	visible, err := entry.JSON()
	if err != nil {
		return false
	}
	return frontmatter.Shows(visible, sealed.Raw()) || frontmatter.Shows(restore.FromMojibake(visible), sealed.Raw())
}
