package charset

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func named(t testing.TB, name string) Encoding {
	t.Helper()
	if name == "" {
		return Encoding{}
	}
	encoding, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return encoding
}

func TestTextIsRead(t *testing.T) {
	for name, c := range map[string]struct{ data, encoding, want, guess string }{
		"empty":                     {data: "", want: ""},
		"UTF-8":                     {data: "café 日本\n", want: "café 日本\n"},
		"U+FFFD itself in UTF-8":    {data: "a\uFFFD", encoding: "UTF8", want: "a\uFFFD"},
		"a mark":                    {data: "\uFEFFcafé", want: "café"},
		"a mark beats the name":     {data: "\uFEFFcafé", encoding: "windows-1251", want: "café"},
		"UTF-16 with a mark":        {data: "\xFF\xFEa\x00\xE9\x00", want: "aé"},
		"big-endian with a mark":    {data: "\xFE\xFF\x00a\x00\xE9", encoding: "latin1", want: "aé"},
		"a named code page":         {data: "\xE4\xE0", encoding: "cp1251", want: "да"},
		"a named multi-byte one":    {data: "\x93\xFA\x96\x7B", encoding: "Shift_JIS", want: "日本"},
		"Windows-1252 that is told": {data: "\xC3\xA9\xE9", encoding: "windows-1252", want: "Ã©é"},
		"Windows-1252 by a guess": {
			data: "a\r\nb\rcaf\xE9 \x80\nd", want: "a\r\nb\rcafé €\nd", guess: `windows-1252, in which line 3 has "café €"`,
		},
		"UTF-16 by a guess": {data: "#\x00\n\x00h\x00\xE9\x00", want: "#\nhé", guess: `utf-16le, in which line 2 has "hé"`},
	} {
		t.Run(name, func(t *testing.T) {
			guess := ""
			options := Options{Encoding: named(t, c.encoding), UnmarkedUTF16: true}
			options.OnGuess = func(g Guess) { guess += g.String() }
			text, err := Decode([]byte(c.data), options)
			if err != nil || string(text) != c.want {
				t.Errorf("got %q, %v; want %q", text, err, c.want)
			}
			if (guess == "") != (c.guess == "") || !strings.HasSuffix(guess, c.guess) {
				t.Errorf("the guess is %q, want %q", guess, c.guess)
			}
		})
	}
}

func TestBadBytesAreRefusedWithTheirLine(t *testing.T) {
	far := strings.Repeat("filler\n", 5000)
	for name, c := range map[string]struct {
		data, encoding string
		want           Error
	}{
		"UTF-8, then a code page":    {"café\n" + far + "caf\xE9", "", Error{5002, ""}},
		"a code page, then UTF-8":    {"caf\xE9\n" + far + "café", "", Error{5002, ""}},
		"a gap in Windows-1252":      {"a\n\x81", "", Error{2, "utf-8 or windows-1252"}},
		"a gap in a named code page": {"\x98", "windows-1251", Error{1, "windows-1251"}},
		"half a character":           {"a\x93", "shift_jis", Error{1, "shift_jis"}},
		"not UTF-8 though named so":  {"caf\xE9", "utf-8", Error{1, "utf-8"}},
		"not UTF-8 though marked so": {"\uFEFFcaf\xE9", "", Error{1, "utf-8"}},
		"a lone surrogate":           {"\xFF\xFE\x00\xD8a\x00", "", Error{1, "utf-16le"}},
		"UTF-16 cut short":           {"\xFF\xFEa\x00b", "", Error{1, "utf-16le"}},
	} {
		_, err := Decode([]byte(c.data), Options{Encoding: named(t, c.encoding)})
		if got, ok := errors.AsType[*Error](err); !ok || *got != c.want {
			t.Errorf("%s: got %v, want %v", name, err, &c.want)
		}
	}
}

func TestUnmarkedUTF16IsGuessedOnlyWhereAllowed(t *testing.T) {
	const data = "a\x00b\x00"
	if text, err := Decode([]byte(data), Options{}); err != nil || string(text) != data {
		t.Errorf("got %q, %v; want the bytes unchanged", text, err)
	}
}

func TestAnUnknownNameListsKnownOnes(t *testing.T) {
	if _, err := Named("klingon"); err == nil || !strings.Contains(err.Error(), "windows-1251") {
		t.Errorf("got %v", err)
	}
}

func TestLines(t *testing.T) {
	for list, want := range map[string]string{
		"a\nb\r\n\nc\rd": "a b c d ",
		"a\nabcde\nb":    "a error",
		"é\nab\xE9c\nd":  "é error", // "ab" must not be taken for a line
	} {
		var got strings.Builder
		for line, err := range Lines(NewReader(strings.NewReader(list), Options{}), 4) {
			if err != nil {
				got.WriteString("error")
			} else {
				got.WriteString(line + " ")
			}
		}
		if got.String() != want {
			t.Errorf("%q: got %q, want %q", list, &got, want)
		}
	}
}

// The result must not depend on where a stream happens to be cut into reads.
func FuzzStream(f *testing.F) {
	for _, seed := range []string{"café\r\n日本", "caf\xE9\n\xC3\xA9", "\xFF\xFEa\x00\x3D\xD8\x00\xDE", "a\x00b\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		options := Options{UnmarkedUTF16: true}
		whole, wholeErr := Decode(data, options)
		byBytes, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(string(data))), options))
		if (err == nil) != (wholeErr == nil) || err == nil && string(byBytes) != string(whole) {
			t.Errorf("whole: %q, %v; by bytes: %q, %v", whole, wholeErr, byBytes, err)
		}
		if !utf8.Valid(byBytes) {
			t.Errorf("%q is not UTF-8", byBytes)
		}
	})
}
