package verify

import (
	"bytes"
	"strings"
)

func detectKnobe(file *sample, strength clue) bool {
	switch strength {
	case byName:
		return strings.HasSuffix(strings.ToLower(file.name), ".knobe.md")
	case byTraces:
		return file.mayHoldTraces() && holdsSeal(file)
	}
	return false
}

// holdsSeal looks for a seal's marker. A page about KNOBEs shows the marker too, so it
// counts only if Base64 follows it or if the file starts with a KNOBE's frontmatter.
func holdsSeal(file *sample) bool {
	hasFrontmatter := file.startsWithDash() && containsAny(firstBytes(file.start, 4096), "spec_version")

	// The marker ends in "KNOBE B64-----". Its spaces and dashes may be damaged, so "B64" is the anchor.
	rest := file.text
	for {
		before, after, found := bytes.Cut(rest, []byte("B64"))
		if !found {
			return false
		}
		afterDashes := bytes.TrimLeft(after, dashes)
		rest = bytes.TrimLeft(afterDashes, padding)

		justBefore := before[max(len(before)-12, 0):]
		isMarker := len(afterDashes) < len(after) && containsAny(justBefore, "KNOBE")
		if isMarker && (hasFrontmatter || startsAsBase64(rest)) {
			return true
		}
	}
}

func startsAsBase64(text []byte) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	const enough = 16
	return len(text) >= enough && len(bytes.Trim(text[:enough], alphabet)) == 0
}
