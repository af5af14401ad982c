package importer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

// polishName is Łucja in Windows-1250.
const polishName = "\xa3ucja"

func importAs(t *testing.T, encoding, file string) (r *registry.Registry, outcome rt.Outcome, guesses []charset.Guess) {
	r = rt.Open(t, rt.SQLite(t), "")
	options := outcome.Options()
	options.Text.OnGuess = func(guess charset.Guess) { guesses = append(guesses, guess) }
	if encoding != "" {
		options.Text.Encoding = rt.Must(charset.Named(encoding))
	}
	_, outcome.Err = r.Import(t.Context(), strings.NewReader(file), options)
	return r, outcome, guesses
}

func TestAnEncodingIsNamedOrItsGuessIsReported(t *testing.T) {
	table := strings.Replace(annsFile, "Ann", polishName, 1)
	json := `{"kind":"product","tag_id":"p","status":"authentic","name":"N","creator":"` + polishName + `"}`
	for _, file := range []string{table, json} {
		r, _, guesses := importAs(t, "windows-1250", file)
		if exported := rt.Export(t, r); !strings.Contains(exported, "Łucja") || guesses != nil {
			t.Errorf("got %s, %v", exported, guesses)
		}
		if _, _, guesses := importAs(t, "", file); len(guesses) != 1 || !strings.Contains(guesses[0].Sample, "£ucja") {
			t.Errorf("got %v", guesses)
		}
	}
}

func TestMixedEncodingsAreOneProblem(t *testing.T) {
	// The bad byte comes long after the part of the file that tells its format.
	lines := numbered(`{"kind":"product","tag_id":"%d","status":"unknown","name":"é","creator":"`+strings.Repeat("c", 400)+"\"}\n", 200)
	_, got, _ := importAs(t, "", lines+`{"name":"`+polishName+`"}`)
	if want := []string{"line 201: the text mixes UTF-8"}; !slices.EqualFunc(got.Problems, want, strings.HasPrefix) {
		t.Errorf("got %+v", got)
	}
}

func TestAFileThatIsNotTextIsNamedAsSuch(t *testing.T) {
	for file, want := range map[string]string{
		"PK\x03\x04\x14\x00\x81\x8d":              "not a readable .xlsx",
		"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1":        "an .xls workbook",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81": "binary",
		"{\x00}\x00": "UTF-16",
	} {
		for _, encoding := range []string{"", "utf-8", "shift_jis"} {
			_, got, guesses := importAs(t, encoding, file)
			if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], want) || guesses != nil {
				t.Errorf("%q as %q: got %+v, %v", file, encoding, got, guesses)
			}
		}
	}
	unmarked := strings.Join(strings.Split(annsFile, ""), "\x00") + "\x00"
	if _, got, _ := importAs(t, "utf-16le", unmarked); got.Err != nil {
		t.Errorf("UTF-16 that was named: %+v", got)
	}
}
