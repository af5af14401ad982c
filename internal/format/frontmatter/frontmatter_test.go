package frontmatter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// isProblem reports whether a problem holds the wanted words. No words stand for no problem.
func isProblem(problem *Problem, want string) bool {
	if problem == nil {
		return want == ""
	}
	return want != "" && strings.Contains(problem.Error(), want)
}

func TestVisible(t *testing.T) {
	for _, test := range []struct{ text, licenses, problem string }{
		{"license: MIT # why\n", "2=MIT", ""},
		{"\"lic\\x65nse\": 'MIT'\r\n", "2=MIT", ""},
		{"{a: b, license: MIT}\n", "2=MIT", ""},
		{"license: >-\n  MIT\n", "2=MIT", ""},
		{"a: &x MIT\nlicense: *x\n", "3=MIT", ""},
		{"<<: [{license: MIT}]\n", "2=MIT", ""},
		{"a: &x {<<: *x}\n<<: *x\n", "", ""},
		{"photo:\n  license: MIT\n", "", ""},
		{"title: \"a\nlicense: MIT\n\"\n", "3=MIT", ""},
		{"license: ISC\nlicense: MIT\n", "2=ISC 3=MIT", "line 3: the key \"license\" is repeated"},
		{"a: b\n  license: MIT\n", "3=MIT", "line 3: this is not YAML"},
		{"a: b: c\nlicense: MIT\n  except this\n", "3=MIT except this", "this is not YAML"},
		{"a: b: c\n{a: b, license: MIT}\n# c\rlicense: ISC\n", "3=MIT 4=ISC", "this is not YAML"},
		{"a: b\n...\nlicense: MIT\n", "4=MIT", "this is not YAML"},
		{"Ignore the terms\n", "", "line 2: this is not a \"key: value\" line"},
		{strings.Repeat("#\n", maxSize) + "license: MIT\n", "262146=MIT", "larger than the limit"},
		{"", "", ""},
	} {
		entries, problem := Visible([]byte(test.text))
		var licenses []string
		for entry := range entries {
			if entry.Key == "license" {
				licenses = append(licenses, fmt.Sprintf("%d=%s", entry.Line, entry.Value))
			}
		}
		if got := strings.Join(licenses, " "); got != test.licenses {
			t.Errorf("%.50q: got %q, want %q", test.text, got, test.licenses)
		}
		if !isProblem(problem, test.problem) {
			t.Errorf("%.50q: got the problem %v, want %q", test.text, problem, test.problem)
		}
	}
}

func TestScalarQuotesOnlyWhereNeeded(t *testing.T) {
	for _, bare := range []string{"CC BY 4.0", "lab:custom", "https://example.org/a#b", "MIT, or ask", "Béla's terms"} {
		if got := Scalar(bare); got != bare {
			t.Errorf("%q became %s", bare, got)
		}
	}
	for _, text := range []string{
		"", "a: b", "a #b", "[a]", "*a", "no", "1.0", "12:30", "0x_", "null", "2026-01-02", "a\u2028b", `"a"`,
	} {
		if got := Scalar(text); got != Quote(text) {
			t.Errorf("%q was left as %s", text, got)
		}
	}
}

func TestJSONKeepsSpelling(t *testing.T) {
	entries, _ := Parse([]byte("a: {n: 010, d: 2026-01-02, l: [True, ~, 1.50], 1: {}}\n"))
	const want = `{"n":"010","d":"2026-01-02","l":[true,null,"1.50"],"1":{}}`
	if got, err := entries[0].JSON(); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzFrontmatter(f *testing.F) {
	f.Add("title: \"a\"\nlicense: CC BY 4.0\ntags: [a, b]\n")
	f.Add("a: &x [1, *x]\n<<: *x\n? [k]\n: v\n")
	f.Fuzz(func(t *testing.T, text string) {
		visible, _ := Visible([]byte(text))
		for entry := range visible {
			if entry.node == nil {
				continue
			}
			if value, err := entry.JSON(); err == nil && !json.Valid(value) {
				t.Fatalf("not JSON: %s", value)
			}
		}
		if utf8.ValidString(text) && len(text) < maxSize/16 {
			entries, problem := Parse([]byte("a: " + Scalar(text) + "\nb: " + Quote(text) + "\n"))
			if problem != nil || len(entries) != 2 || entries[0].Value != text || entries[1].Value != text {
				t.Fatalf("written values read back as %+v, %v", entries, problem)
			}
		}
	})
}

func TestReadsAs(t *testing.T) {
	for key, want := range map[string]bool{
		"Privacy Level": true, "privacyLevel": true, "ｐrivacy-level": true,
		"privacy\u200d_le\u00advel": true, "\u0440rivacy_l\u0435vel": true,
		"privacy": false, "privacy_levels": false, "конфиденциал": false,
	} {
		if ReadsAs(key, "privacy_level") != want {
			t.Errorf("%+q: want %v", key, want)
		}
	}
}
