package npcwire

import (
	"strings"
	"testing"
)

func TestParseTime(t *testing.T) {
	// An empty result means that the text is refused.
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
		got := ""
		if parsed, ok := ParseTime(text); ok {
			got = FormatTime(parsed)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCheckID(t *testing.T) {
	for _, id := range []string{"urn:example:cred@7+b", "...", idPunctuation + "a", "2026/WLD/0104", strings.Repeat("a", 128)} {
		if err := CheckID(id); err != nil {
			t.Error(err)
		}
	}
	tooLong := strings.Repeat("a", MaxIDLength+1)
	for _, id := range []string{
		"", ".", "..", "c1?x", "a;b", "a#b", "a%41", "a b", "é", "\xff", tooLong,
		"/", "/a", "a/", "a//b", "../keys", "a/./b", "a/..",
	} {
		if CheckID(id) == nil {
			t.Errorf("%q was accepted", id)
		}
	}
}

func TestURLsHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		" HTTPS://Registry.Example.org:443/npc// ": "https://registry.example.org/npc",
		"http://[::1]:8787/":                       "http://[::1]:8787",
		"http://localhost:":                        "http://localhost",
	} {
		got, err := ParseURL(text)
		if err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v, want %q", text, got, err, want)
		}
	}
}

func TestBadURLsAreRefusedWithoutQuotingThem(t *testing.T) {
	for _, text := range []string{
		"registry.example.org",
		"ftp://registry.example.org",
		"https://me:secret@registry.example.org",
		"https://registry.example.org/v1/",
		"https://registry.example.org/?",
	} {
		if _, err := ParseURL(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
