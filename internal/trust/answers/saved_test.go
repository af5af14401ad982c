package answers

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/versioned"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// The sample answer says that "It floats" is verified until 2040.
var whileInForce = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// sample returns the answer, and a checker that trusts its key.
func sample(t testing.TB) ([]byte, Checker) {
	data, key := testkit.SavedAnswer(t)
	return data, Checker{Keys: []ed25519.PublicKey{key}}
}

// pinnedOnly returns a checker that has the same key pinned for the sample's registry, and for no other.
func pinnedOnly(trusting Checker) Checker {
	return Checker{PinOf: func(url string) (npc.Pin, error) {
		if url != "http://127.0.0.1:18787" {
			return npc.Pin{}, nil
		}
		return npc.Pin{Current: npc.PinnedKey{Public: trusting.Keys[0]}, Binds: true}, nil
	}}
}

func TestVersionOneOpensHoweverItWasResaved(t *testing.T) {
	data, checker := sample(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	sorted, _ := strictjson.Canonical{}.Append(nil, strictjson.Parse(data, strictjson.Limits{}).Root())
	for name, resaved := range map[string][]byte{
		"as saved": data,
		"CRLF":     bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")),
		"UTF-16":   utf16,
		"sorted":   sorted,
	} {
		got, err := checker.Open(resaved, whileInForce)
		if err != nil || got.Standing != npc.InForce || !got.Bound || got.ClaimText != "it floats" {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if format := verify.Detect("a", resaved); format != verify.Answer {
			t.Errorf("%s: detected as %s", name, format)
		}
	}
}

func TestASavedAnswerLapses(t *testing.T) {
	data, checker := sample(t)
	if got, err := checker.Open(data, whileInForce.AddDate(20, 0, 0)); err != nil || got.Standing != npc.Lapsed {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestANewerFormatIsNotCalledDamaged(t *testing.T) {
	data, checker := sample(t)
	_, err := checker.Open(testkit.Replace(t, data, "answer/1", "answer/99"), whileInForce)
	if !errors.Is(err, versioned.ErrNewer) || errors.Is(err, savedanswer.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAnAnswerNeverVouchesForItself(t *testing.T) {
	data, _ := sample(t)
	otherKey := ed25519.PublicKey(bytes.Repeat([]byte{1}, ed25519.PublicKeySize))
	for _, keys := range [][]ed25519.PublicKey{nil, {otherKey}} {
		if _, err := (Checker{Keys: keys}).Open(data, whileInForce); !isUntrusted(err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestEveryChangedByteFails(t *testing.T) {
	data, trusting := sample(t)
	checker := pinnedOnly(trusting)
	if _, err := checker.Open(data, whileInForce); err != nil {
		t.Fatal(err)
	}
	for at := range data {
		changed := bytes.Clone(data)
		changed[at] ^= 1
		context := changed[max(at-20, 0) : at+1]
		if _, err := checker.Open(changed, whileInForce); err == nil {
			t.Errorf("byte %d, in %q: it passed", at, context)
		}
		if at > 1 && !savedanswer.Resembles(changed) {
			t.Errorf("byte %d, in %q: it is no longer recognised", at, context)
		}
	}
}

func TestUnsignedPartsCannotMislead(t *testing.T) {
	data, checker := sample(t)
	for name, change := range map[string]func(*savedanswer.File){
		"other words": func(f *savedanswer.File) { f.Question.ClaimText = "it flies" },
		"another claim": func(f *savedanswer.File) {
			f.Question.ClaimText = "it flies"
			f.Question.Subject = npcwire.ClaimHash("it flies")
		},
		"another kind": func(f *savedanswer.File) {
			f.Question.ClaimText = ""
			f.Question.Kind = "credential"
		},
		"a second time": func(f *savedanswer.File) { f.Received = whileInForce },
		"no binding": func(f *savedanswer.File) {
			f.Binding = nil
			f.Received = whileInForce
		},
		"empty binding": func(f *savedanswer.File) { f.Binding = &savedanswer.Binding{} },
		"no key list":   func(f *savedanswer.File) { f.Keys = savedanswer.Body{} },
	} {
		file := testkit.JSON[savedanswer.File](t, data)
		change(&file)
		if got, err := checker.Open(file.Encode(), whileInForce); err == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, extra := range []string{`"verdict": "verified", `, `"Status": 200, `} {
		withExtra := testkit.Replace(t, data, `"status"`, extra+`"status"`)
		if _, err := checker.Open(withExtra, whileInForce); !errors.Is(err, savedanswer.ErrDamaged) {
			t.Errorf("%s: got %v", extra, err)
		}
	}
}

func TestOnlyAnAnswerOrItsRemainsAreRecognised(t *testing.T) {
	data, _ := sample(t)
	for text, want := range map[string]bool{
		string(data[:60]):             true,
		"# About\n" + string(data):    false,
		`{"schema":"assay.report/1"}`: false,
		"":                            false,
	} {
		if savedanswer.Resembles([]byte(text)) != want {
			t.Errorf("%.40q: want %v", text, want)
		}
	}
}

func FuzzSavedAnswer(f *testing.F) {
	data, checker := sample(f)
	genuine, err := checker.Open(data, whileInForce)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := checker.Open(data, whileInForce)
		if err != nil {
			return
		}
		if !reflect.DeepEqual(got.Answer, genuine.Answer) || got.ClaimText != "" && got.ClaimText != genuine.ClaimText {
			t.Errorf("another answer passed: %+v", got.Answer)
		}
	})
}

func TestNoServerCanSupplyTheAssessment(t *testing.T) {
	body := `{"assay":{"lapsed":false},"n":2.0,"text":"` + "\u202e" + `"}`
	answer := &npc.AnswerWithProof{Answer: &npc.Answer{Standing: npc.Lapsed, Body: []byte(body)}}
	got := string(ResultJSON(Reply{AnswerWithProof: answer}, "c-1", strictjson.Compact))
	if strings.Count(got, `"assay"`) != 1 || !strings.Contains(got, `"lapsed":true`) {
		t.Errorf("the assessment is not the client's: %s", got)
	}
	if !strings.HasSuffix(got, `"n":2.0,"text":"\u202e"}`+"\n") {
		t.Errorf("the other members were changed, or not escaped: %s", got)
	}
}
