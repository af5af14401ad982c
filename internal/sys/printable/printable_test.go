package printable

import (
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain café 日本 \\n":     "plain café 日本 \\n",
		"a\nb\x1b[2J\x7f\u009b": `a\x0ab\x1b[2J\x7f\x9b`,
		"\u2028\u202e\u2066":    `\u2028\u202e\u2066`,
		"hidden\U000E0041":      `hidden\U000e0041`,
		"cut\xe2\x82":           `cut\xe2\x82`,
		"\uFFFD":                "\uFFFD",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesKeepsLayoutOnly(t *testing.T) {
	const want = "a\tb\nc\\x0dd\\x1b\n"
	if got := Lines("a\tb\r\nc\rd\x1b\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValueCutsByCharacter(t *testing.T) {
	full := strings.Repeat("é", ValueLimit)
	if got := Value(full); got != full {
		t.Errorf("a value at the limit was cut: %q", got)
	}
	if got := Value(full + "x"); got != full+"…" {
		t.Errorf("a value over the limit gave %q", got)
	}
}
