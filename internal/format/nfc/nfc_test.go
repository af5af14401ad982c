package nfc

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
)

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		"plain":                 "plain",
		"cafe\u0301":            "café",
		"\u212B":                "Å",
		"a\u0302\u0323":         "\u1EAD",
		"\u0301e":               "\u0301e",
		"\u1100\u1161\u11A8":    "\uAC01",
		"\u0958":                "\u0915\u093C",
		"\U00011099\U000110BA":  "\U0001109A",
		"\U00010041\u0301":      "\U00010041\u0301",
		"\U000105D2\u0307":      "\U000105D2\u0307", // these compose from Unicode 16
		strings.Repeat("ㅠ", 40): strings.Repeat("ㅠ", 40),
		"a" + strings.Repeat("\u0301", 40) + "\u0323": "\u1EA1" + strings.Repeat("\u0301", 40),
	} {
		if got := String(text); got != want {
			t.Errorf("%+q: got %+q, want %+q", text, got, want)
		}
	}
}

func TestShortTextAgreesWithTheLibrary(t *testing.T) {
	alphabet := rapid.SampledFrom([]rune(
		"aeo<é\u0301\u0302\u0323\u0327\u0338\u0344\u0345\u03B1\u0B47\u0B3E\u0F73\u0DD9\u0DCF\u0DCA\u212B\u3099か"))
	testkit.Property(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringOfN(alphabet, 0, 10, -1), 20, 20).Draw(t, "texts") {
			if got, want := String(text), norm.NFC.String(text); got != want {
				t.Fatalf("%+q: got %+q, want %+q", text, got, want)
			}
		}
	})
}

func TestAssigned(t *testing.T) {
	for r, want := range map[rune]bool{
		'a': true, 0: true, '\uE000': true, '漢': true,
		'\u0378': false, '\uFFFF': false, '\U000105D2': false,
	} {
		if Assigned(r) != want {
			t.Errorf("%U: want %v", r, want)
		}
	}
}
