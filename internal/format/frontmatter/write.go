package frontmatter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
)

// needsEscape is true of characters that YAML forbids, or that could mislead a reader.
func needsEscape(r rune) bool {
	return (printable.Unsafe(r) && r != '\t') || r == '\uFEFF' || r == '\uFFFE' || r == '\uFFFF'
}

// Quote writes text as a double-quoted YAML scalar on one line.
func Quote(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case !needsEscape(r):
			out = append(out, string(r)...)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = fmt.Appendf(out, `\U%08X`, r)
		}
	}
	return string(append(out, '"'))
}

// Scalar writes text bare if YAML reads that back as the same string, and quoted otherwise.
func Scalar(text string) string {
	hasOddCharacters := strings.ContainsFunc(text, needsEscape) || strings.Contains(text, "\t")
	if hasOddCharacters || !readsBackAsString(text) || isTypedInYAML11(text) {
		return Quote(text)
	}
	return text
}

// isPlainWords is true of most keys and licences, which it spares a run of the parser.
func isPlainWords(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if text == "" || strings.IndexByte(letters, text[0]) < 0 || strings.HasSuffix(text, " ") {
		return false
	}
	isKeyword := slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
	return !isKeyword && strings.Trim(text, letters+"0123456789 ._-") == ""
}

func readsBackAsString(text string) bool {
	if isPlainWords(text) {
		return true
	}
	entries, problem := Parse([]byte("key: " + text + "\n"))
	return problem == nil && len(entries) == 1 && entries[0].Value == text && entries[0].node.Tag == "!!str"
}

// isTypedInYAML11 covers the extra booleans and the base-60 numbers of YAML 1.1, which many readers still follow.
func isTypedInYAML11(text string) bool {
	if slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "="}, strings.ToLower(text)) {
		return true
	}
	digits := strings.NewReplacer("0x", "", "0b", "").Replace(text)
	return strings.Trim(digits, "0123456789:._+-") == ""
}
