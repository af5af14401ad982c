package strictjson

import (
	"bytes"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func canonical(form Canonical, text string) (string, error) {
	root, err := Decode([]byte(text), 64)
	if err != nil {
		return "", err
	}
	out, err := form.Append(nil, root)
	return string(out), err
}

func TestCanonicalForms(t *testing.T) {
	const numbers = `[-0,1.0,100e0,1e-7,0.00001,1e16,1e21,9007199254740993,-0.0]`
	for _, test := range []struct {
		form       Canonical
		text, want string
	}{
		{Canonical{JCS: true}, numbers, `[0,1,100,1e-7,0.00001,10000000000000000,1e+21,9007199254740992,0]`},
		{Canonical{}, numbers, `[0,1.0,100.0,1e-07,1e-05,1e+16,1e+21,9007199254740993,-0.0]`},
		{
			Canonical{QuoteNumbers: true}, numbers,
			`["0","1","100","1e-07","1e-05","1e+16","1e+21","9007199254740993","0"]`,
		},
		{Canonical{JCS: true}, `{"Ａ":1,"😀":2}`, `{"😀":2,"Ａ":1}`},
		{Canonical{}, `{"😀":2,"Ａ":1}`, `{"Ａ":1,"😀":2}`},
		{Canonical{}, `"\u0001\b\/<\u007f\u2028\""`, "\"\\u0001\\b/<\x7f\u2028\\\"\""},
		{Canonical{Omit: "a"}, `{"b":{"a":1},"a":2,"":3}`, `{"":3,"b":{"a":1}}`},
		{Canonical{Normalize: bytes.ToLower}, `{"É":"Ü","à":1}`, `{"à":1,"é":"ü"}`},
	} {
		if got, err := canonical(test.form, test.text); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.text, got, err, test.want)
		}
	}
}

func TestValuesWithoutACanonicalForm(t *testing.T) {
	if _, err := canonical(Canonical{JCS: true}, "1"+strings.Repeat("0", 400)); err == nil {
		t.Error("an overflowing integer was written as RFC 8785")
	}
	if _, err := canonical(Canonical{Normalize: bytes.ToLower}, `[{"É":1,"é":2}]`); err == nil {
		t.Error("names that collide once normalized were written")
	}
}

func TestWriteEqualsAppend(t *testing.T) {
	text := "[" + strings.Repeat(`{"b":1e20,"a":{"d":"\n","c":[]}},`, 5000) + "0]"
	want, _ := canonical(Canonical{JCS: true}, text)
	var got strings.Builder
	err := Canonical{JCS: true}.Write(&got, Parse([]byte(text), Limits{}).Root())
	if err != nil || got.String() != want {
		t.Errorf("the streamed form differs (%v)", err)
	}
}

func TestRegistryVectors(t *testing.T) {
	type vector struct {
		JSON      string
		Canonical *string
	}
	for _, v := range testkit.Rows[vector](t, testkit.Corpus(t, "npc", "canonical.jsonl")) {
		got, err := canonical(Canonical{}, v.JSON)
		// The reference keeps the last of two equal names; Decode refuses them.
		wantRefusal := v.Canonical == nil || v.JSON == `{"a":1,"a":2}`
		switch {
		case wantRefusal && err == nil:
			t.Errorf("%s: got %s, want an error", v.JSON, got)
		case !wantRefusal && (err != nil || got != *v.Canonical):
			t.Errorf("%s: got %s, %v; want %s", v.JSON, got, err, *v.Canonical)
		}
	}
}

func TestMarshal(t *testing.T) {
	literal := Marshal([]string{"<\u2028\u009b\U000E0041", `\u2028`}, Compact)
	if want := "[\"<\u2028\u009b\U000E0041\",\"\\\\u2028\"]\n"; string(literal) != want {
		t.Errorf("got %q, want %q", literal, want)
	}
	const want = `["<\u2028\u009b\udb40\udc41","\\u2028"]` + "\n"
	if got := ForTerminal(literal); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
