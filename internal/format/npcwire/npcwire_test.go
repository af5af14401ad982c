package npcwire

import (
	"strings"
	"testing"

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
	for _, row := range testkit.Rows[struct{ Text, Hash string }](t, testkit.Corpus(t, "npc", "claims.jsonl")) {
		if ClaimHash(row.Text) != row.Hash || ClaimHash(row.Text+".") == row.Hash {
			t.Errorf("%q: got %s, want %s", row.Text, ClaimHash(row.Text), row.Hash)
		}
	}
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-01-01":                  "2026-01-01T00:00:00+00:00",
		"20260101":                    "2026-01-01T00:00:00+00:00",
		"2026-01-01 10:00":            "2026-01-01T10:00:00+00:00",
		"2026-W01-1":                  "2025-12-29T00:00:00+00:00",
		"20260101T103000,5+0130":      "2026-01-01T09:00:00+00:00",
		"2026-01-01T10:00:00.123456Z": "2026-01-01T10:00:00+00:00",
		"2026-01-01T10:00:60Z":        "",
		"2026-01-01T10:00:00z":        "",
		"2026-01-01T10:00:00-23:59":   "2026-01-02T09:59:00+00:00",
		"2026-01-01T1:00:00Z":         "",
		"2026-01-01T10:00:00+24:00":   "",
		"2026-01-01T10:00:00+00:60":   "",
		"20260101T10+24":              "",
		"2026-02-30":                  "",
		"2025-W53-1":                  "",
		"0000-01-01":                  "",
		"01/02/2026":                  "",
		"":                            "",
	} {
		if got, ok := ParseTime(text); ok != (want != "") || ok && FormatTime(got) != want {
			t.Errorf("%q: got %v, %v, want %q", text, got, ok, want)
		}
	}
}

func TestCheckID(t *testing.T) {
	for _, id := range []string{"urn:example:cred@7+b", "...", idPunctuation, strings.Repeat("a", 128)} {
		if err := CheckID(id); err != nil {
			t.Error(err)
		}
	}
	for _, id := range []string{"", ".", "..", "c1?x", "a/b", "a;b", "a#b", "a%41", "a b", "é", "\xff", strings.Repeat("a", 129)} {
		if CheckID(id) == nil {
			t.Errorf("%q was accepted", id)
		}
	}
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		" HTTPS://Registry.Example.org:443/npc// ": "https://registry.example.org/npc",
		"http://[::1]:8787/":                       "http://[::1]:8787",
		"registry.example.org":                     "",
		"ftp://registry.example.org":               "",
		"https://me:secret@registry.example.org":   "",
		"https://registry.example.org/v1/":         "",
		"https://registry.example.org/?":           "",
	} {
		got, err := ParseURL(text)
		if (err == nil) != (want != "") || err == nil && got.String() != want || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, %v, want %q", text, got, err, want)
		}
	}
}
