package strictjson

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
)

func problems(doc *Document) []Problem {
	var raised []Problem
	for _, fault := range doc.faults {
		raised = append(raised, fault.Problem)
	}
	return raised
}

// wideObject returns an object that is searched for duplicates by sorting.
func wideObject(extra string) string {
	var members []string
	for i := range 40 {
		members = append(members, fmt.Sprintf(`"k%d":0`, i))
	}
	return "{" + strings.Join(members, ",") + extra + "}"
}

// faultCases gives the problems of each text, under the limits in TestFaultsAreRaisedInOrder.
var faultCases = map[string][]Problem{
	` {"a":[1,-2.5e3,"é\n",true,false,null,{},[]]} `: nil,
	``:                           {BadSyntax},
	`[1,]`:                       {BadSyntax},
	`{"a":1,}`:                   {BadSyntax},
	`[}`:                         {BadSyntax},
	`01`:                         {BadSyntax},
	`1.`:                         {BadSyntax},
	`-`:                          {BadSyntax},
	`1 2`:                        {BadSyntax},
	`"\x"`:                       {BadSyntax},
	"\"\t\"":                     {BadSyntax},
	"\uFEFF1":                    {BadSyntax},
	"\"\xED\xA0\x80\"":           {BadEncoding},
	"[x\xFF":                     {BadSyntax, BadEncoding},
	`[-Infinity`:                 {NonFinite},
	`{"a":1,"\u0061":1}`:         {Duplicate},
	`{"😀":1,"\ud83d\ude00":1}`:   {Duplicate},
	`{"a":1,"a":1 x`:             {BadSyntax},
	`[{"a":1,"a":1} x`:           {Duplicate, BadSyntax},
	wideObject(""):               nil,
	wideObject(`,"k7":1`):        {Duplicate},
	`{"\ud800":1,"\ud801":1}`:    {LoneSurrogate},
	`{"\ud800":1,"\uD800":1}`:    {LoneSurrogate, Duplicate},
	`"\udc00\ud800"`:             {LoneSurrogate},
	`[-0.5,0,1e-400]`:            nil,
	`-0`:                         {NegativeZero},
	`-1e-400`:                    {NegativeZero},
	`1e999`:                      {Overflow},
	`1e999.`:                     {Overflow, BadSyntax},
	`[[[1]]]`:                    nil,
	`[[[[]]]]`:                   nil,
	`[[[[1]]]]`:                  {TooDeep},
	`[[[[[[[[x`:                  {TooDeep},
	`"\u0061\u0061😀éé"`:          nil,
	`"😀😀😀a"`:                     {LongString},
	`[-12345,123456.0,123456e0]`: nil,
	`123456`:                     {LongInteger},
}

func TestFaultsAreRaisedInOrder(t *testing.T) {
	for text, want := range faultCases {
		doc := Parse([]byte(text), Limits{Depth: 4, GiveUpDepth: 8, StringUnits: 6, IntegerDigits: 5})
		if got := problems(doc); !slices.Equal(got, want) {
			t.Errorf("%.50q: got %v, want %v", text, got, want)
		}
	}
}

func TestDepthCostsNoStack(t *testing.T) {
	text := strings.Repeat("[", 1_000_000) + strings.Repeat("]", 1_000_000)
	if got := problems(Parse([]byte(text), Limits{Depth: 64})); !slices.Equal(got, []Problem{TooDeep}) {
		t.Errorf("got %v", got)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"é\": [1,\n  2,]}":     "line 3, column 5: expected a value, found ']' after a trailing comma",
		"{\"é\": 1, \"é\": 2}":       `line 1, column 10: the member name "é" appears twice in one object`,
		"// note\n1":                 "line 1, column 1: expected a value, found '/' (JSON has no comments)",
		"[\n\"caf\xE9\"]":            "line 2, column 5: byte 0xE9 is not UTF-8",
		strings.Repeat(`{"a":`, 500): "line 1, column 41: values are nested too deeply",
		wideObject(`,"k9":1,"k1":1`): `line 1, column 312: the member name "k9" appears twice in one object`,
	} {
		if _, err := Decode([]byte(text), 8); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNavigation(t *testing.T) {
	const text = `{"a/b": [ 1, {"c~": [ [ ] ] } ] , "d": "x\ty"}`
	root, err := Decode([]byte(text), 8)
	if err != nil {
		t.Fatal(err)
	}
	list := root.Get("a/b")
	inner := list.Index(1).Get("c~")
	for _, c := range []struct{ name, got, want string }{
		{"an array's source", string(list.Raw()), `[ 1, {"c~": [ [ ] ] } ]`},
		{"a nested array's source", string(inner.Raw()), `[ [ ] ]`},
		{"a pointer", root.PointerTo(inner.Index(0).Offset()), "/a~1b/1/c~0/0"},
		{"the number of members", fmt.Sprint(root.Len()), "2"},
		{"a string with an escape", root.Get("d").Text(), "x\ty"},
		{"a missing value", root.Get("none").Get("deeper").Index(3).Kind().String(), "nothing"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestLongNumbersRoundCorrectly(t *testing.T) {
	zeros := strings.Repeat("0", 120_000)
	for text, want := range map[string]float64{
		"0." + zeros + "25e120001":              2.5,
		"-25" + zeros + "e-120001":              -2.5,
		"9007199254740993" + zeros + "e-120000": 9007199254740992,
		"9007199254740993." + zeros + "1":       9007199254740994,
		"0." + zeros:                            0,
		"1" + zeros:                             math.Inf(1),
		"1e-" + strings.Repeat("9", 900):        0,
	} {
		if got := parseFloat([]byte(text)); got != want {
			t.Errorf("%.20s…: got %v, want %v", text, got, want)
		}
	}
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[1-9][0-9]{790,900}(\.[0-9]{1,40})?e-[5-9][0-9][0-9]`).Draw(t, "number")
		exact, _ := new(big.Rat).SetString(text)
		want, _ := exact.Float64()
		if got := parseFloat([]byte(text)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// The quick check reads blocks of bytes, so each bad sequence is tried at every place in a block.
func TestInvalidUTF8FindsTheFirstBadByte(t *testing.T) {
	badSequences := []string{
		"\x80", "\xFF", // never a first byte
		"\xC3", "\xE3\x81", "\xF0\x9F\x98", // cut short
		"\xC0\x80", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", // longer than needed
		"\xED\xA0\x80", "\xF4\x90\x80\x80", // a surrogate, and past the last code point
	}
	var beginnings []string
	for length := range 70 {
		beginnings = append(beginnings, strings.Repeat("a", length), strings.Repeat("a", length)+"😀")
	}
	for _, before := range beginnings {
		for _, after := range []string{"", "a", strings.Repeat("a", 70), strings.Repeat("日", 30)} {
			if got := InvalidUTF8([]byte(before + after)); got != -1 {
				t.Fatalf("%q is valid, but got %d", before+after, got)
			}
			for _, bad := range badSequences {
				if got := InvalidUTF8([]byte(before + bad + after)); got != len(before) {
					t.Fatalf("%q after %d bytes: got %d", bad, len(before), got)
				}
			}
		}
	}
}

// FuzzParse compares the parser and the RFC 8785 writer with an independent implementation.
func FuzzParse(f *testing.F) {
	for text := range faultCases {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"\uff21":1e21,"😀":[1e-7,0.000001,"\u001f\/\u2028"],"":12345678901234567890}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		doc := Parse(text, Limits{Depth: 1000})
		if doc.Fault(TooDeep) != nil {
			return
		}
		oracle := jsontext.Value(bytes.Clone(text))
		valid := doc.Fault(BadEncoding, BadSyntax, NonFinite, Duplicate, LoneSurrogate) == nil
		if valid != oracle.IsValid() {
			t.Fatalf("valid is %v, and jsontext disagrees; faults %v", valid, problems(doc))
		}
		if !valid {
			return
		}
		if raw := doc.Root().Raw(); !bytes.Equal(raw, bytes.TrimSpace(text)) {
			t.Fatalf("Raw gave %q", raw)
		}
		got, err := Canonical{JCS: true}.Append(nil, doc.Root())
		if err != nil || len(text) > 800 {
			return // jsontext clamps an overflow, and misreads very long numbers
		}
		if err := oracle.Canonicalize(); err != nil || !bytes.Equal(got, oracle) {
			t.Fatalf("got %s, want %s (%v)", got, oracle, err)
		}
	})
}
