package npcwire

import (
	"strings"
	"testing"
)

func TestParseLink(t *testing.T) {
	want := Link{Registry: "https://college.example/verify", Token: "SECRET"}
	for _, text := range []string{
		"https://college.example/verify/check/SECRET",
		" <HTTPS://College.example:443/verify/check/SECRET/>\n",
		"https://college.example/verify/check/SECRET?utm_source=mail#top",
	} {
		if got, err := ParseLink(text); got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"college.example/verify/check/SECRET",
		"ftp://college.example/verify/check/SECRET",
		"https://college.example@other.example/verify/check/SECRET",
		"https://college.example\\.other.example/verify/check/SECRET",
		"https://other.example/?https://college.example/verify/check/SECRET",
		"https://other.example/#https://college.example/verify/check/SECRET",
		"https://college.example/verify/check/SECRET/answer.json",
		"https://college.example/verify/check/SECRET%0A",
		"https://college.example/verify/check/",
		"https://college.example/verify/recheck/SECRET",
	} {
		if got, err := ParseLink(text); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

// A link that is accepted must lead to the very registry that is then looked up among the trusted ones.
func FuzzParseLink(f *testing.F) {
	f.Add("https://college.example:8443/a%2Fb/check/SECRET?x#y")
	f.Add("http://[::1]:8787/check/T/")
	f.Fuzz(func(t *testing.T, text string) {
		link, err := ParseLink(text)
		if err != nil {
			return
		}
		if again, err := ParseLink(link.String()); again != link {
			t.Errorf("%q gives %v, and that gives %v, %v", text, link, again, err)
		}
	})
}
