package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/frontmatter"
	"github.com/assay/assay/internal/format/nfc"
	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/knobe"
)

// maxOtherKeys bounds the look-ups for keys that are not terms, each of which scans the payload.
const maxOtherKeys = 100

// examineFrontmatter holds what a reader sees at the top of the file to what is sealed.
func (f *File) examineFrontmatter(text []byte, verified *knobe.File) {
	entries, problem := frontmatter.Visible(text)
	if problem != nil {
		f.find(frontmatterMalformed, problem.Line, problem.Message, "Keep one key: value line for each key. Nothing here is sealed, so do not take it for the author's.")
	}
	sealedFields := map[string]*string{}
	findings := f.collapsing()
	defer findings.finish()
	for entry := range entries {
		key, isTerm := termNamed(entry.Key)
		sealed, known := sealedFields[key]
		if !known && (isTerm || len(sealedFields) < maxOtherKeys) {
			if value, ok := verified.Field(key); ok {
				sealed = &value
			}
			sealedFields[key] = sealed
		}
		if key == "spec_version" || sealed == nil && !isTerm || sealed != nil && shows(entry, *sealed) {
			continue
		}
		code, says := frontmatterDiffers, "has none"
		if isTerm {
			code = frontmatterContradictsSeal
		}
		if sealed != nil {
			says = fmt.Sprintf("says %.120q", *sealed)
		}
		findings.find(code, entry.Line, fmt.Sprintf("the frontmatter shows %s %.120q, but the seal %s", key, cmp.Or(entry.Value, entry.Written), says),
			"Go by the seal, and correct the frontmatter to match it.")
	}
}

// termNamed returns the term that a reader would take a key for, or else the key.
func termNamed(key string) (name string, isTerm bool) {
	for _, names := range [][]string{{"license", "licence"}, {"privacy_level"}, {"quarantine_status"}} {
		if frontmatter.ReadsAs(key, names...) {
			return names[0], true
		}
	}
	return key, false
}

// shows reports whether an entry gives the sealed value. The reference writes values
// without quotes, so one that holds " #" is right as written, though YAML cuts it short.
func shows(entry frontmatter.Entry, sealed string) bool {
	same := func(visible string) bool {
		return visible == sealed || slices.Equal(strings.Fields(nfc.String(visible)), strings.Fields(sealed)) ||
			string(restore.FromMojibake([]byte(visible))) == sealed
	}
	return same(entry.Value) || same(entry.Written) && strings.Contains(entry.Written, entry.Value)
}
