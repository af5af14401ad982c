package npcwire

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/assay/assay/internal/testkit"
)

func TestNormalizeClaim(t *testing.T) {
	for text, want := range map[string]string{
		"  Two\t\u001f\u3000WORDS. ": "two words.",
		"ΟΔΟΣ Σ ΑΣ.Α ΑΣ.":            "οδος σ ασ.α ας.",
		"İ Straße":                   "i\u0307 straße",
		"e\u0301\u200b":              "e\u0301\u200b",
	} {
		if got := NormalizeClaim(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestClaimHashMatchesTheReference(t *testing.T) {
	type vector struct{ Text, Hash string }
	for _, row := range testkit.Rows[vector](t, testkit.Corpus(t, "npc", "claims.jsonl")) {
		if got := ClaimHash(row.Text); got != row.Hash {
			t.Errorf("%q: got %s, want %s", row.Text, got, row.Hash)
		}
		if ClaimHash(row.Text+".") == row.Hash {
			t.Errorf("%q: a full stop does not change the hash", row.Text)
		}
	}
}

// Each character is put in two places. Together they show its lower case, and whether
// it is white space, cased or case-ignorable.
func TestClaimHashesArePinned(t *testing.T) {
	// Stored hashes depend on this digest. If it differs, correct unicode.go, and never the digest.
	const released = "beffb457d171d4d77b8473c1151531ff4b18ea9f0d1dbe31bf337069639726bf"
	digest := sha256.New()
	for r := range unicode.MaxRune + 1 {
		character := string(r)
		_, _ = io.WriteString(digest, NormalizeClaim("aΣ"+character+" aΣ"+character+"a"))
	}
	if got := hex.EncodeToString(digest.Sum(nil)); got != released {
		t.Errorf("with Unicode %s, some claims hash differently: got %s", unicode.Version, got)
	}
}

// A later Go release is imitated by changing the tables of package unicode as Unicode 16 and 17 do.
func TestNewerUnicodeChangesNoClaim(t *testing.T) {
	const newCapital = '\uA7CB' // Unicode 16 adds it, with the lower case U+0264
	const newMark = '\u0897'    // Unicode 16 adds it too
	only := func(r uint16) *unicode.RangeTable {
		return &unicode.RangeTable{R16: []unicode.Range16{{Lo: r, Hi: r, Stride: 1}}}
	}
	toSmall := unicode.CaseRange{Lo: newCapital, Hi: newCapital}
	toSmall.Delta[unicode.LowerCase] = '\u0264' - newCapital
	at := slices.IndexFunc(unicode.CaseRanges, func(r unicode.CaseRange) bool { return r.Lo > newCapital })
	replaceDuringTest(t, &unicode.CaseRanges, slices.Insert(slices.Clone(unicode.CaseRanges), at, toSmall))
	replaceDuringTest(t, &unicode.Lt, only(newCapital))
	replaceDuringTest(t, &unicode.Mn, only(newMark)) // without U+1171E
	replaceDuringTest(t, &unicode.Ll, only('a'))     // without U+0295

	for text, want := range map[string]string{
		"\uA7CB":       "\uA7CB",
		"AΣ\uA7CB":     "aς\uA7CB",
		"A\u0897Σ":     "a\u0897σ",
		"A\U0001171EΣ": "a\U0001171Eς",
		"\u0295Σ":      "\u0295ς",
	} {
		if got := NormalizeClaim(text); got != want {
			t.Errorf("%+q: got %+q, want %+q", text, got, want)
		}
	}
}

func replaceDuringTest[T any](t *testing.T, variable *T, value T) {
	original := *variable
	*variable = value
	t.Cleanup(func() { *variable = original })
}

func TestManyShortWordsTakeLittleMemory(t *testing.T) {
	text := strings.Repeat("A ", MaxRequest/2)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	NormalizeClaim(text)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2*MaxRequest {
		t.Errorf("allocated %d bytes for a claim of %d", allocated, len(text))
	}
}
