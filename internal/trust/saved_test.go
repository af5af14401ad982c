package trust

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

// The frozen answer says that "It floats" is verified until 2040. Its key was retired afterwards.
var whileInForce = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func frozenAnswer(t testing.TB) (data []byte, key []ed25519.PublicKey) {
	for _, pin := range registrytest.Must(PinFile{"testdata/v1/pins.json"}.All()) {
		key = append(key, pin.Retired[0].Public)
	}
	return testkit.Read(t, "testdata/v1/answer.json"), key
}

func TestVersionOneAnswer(t *testing.T) {
	t.Setenv("ASSAY_HOME", "testdata/v1")
	data, key := frozenAnswer(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	for name, resaved := range map[string][]byte{
		"as saved": data, "CRLF": bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), "UTF-16": utf16,
		"sorted": registrytest.Must(strictjson.Canonical{}.Append(nil, strictjson.Parse(data, strictjson.Limits{}).Root())),
	} {
		got, err := CheckSavedAnswer(resaved, nil, whileInForce)
		if !IsSavedAnswer(resaved) || err != nil || got.Standing != npc.InForce || !got.Bound || !got.KeyRetired || got.ClaimText != "it floats" {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if got, err := CheckSavedAnswer(data, key, whileInForce.AddDate(20, 0, 0)); err != nil || got.Standing != npc.Lapsed || got.Trust != npc.Configured {
		t.Errorf("later: got %+v, %v", got, err)
	}
	if _, err := CheckSavedAnswer(testkit.Replace(t, data, "answer/1", "answer/2"), key, whileInForce); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("a newer format: got %v", err)
	}
}

func TestAnAnswerNeverVouchesForItself(t *testing.T) {
	t.Setenv("ASSAY_HOME", t.TempDir())
	data, _ := frozenAnswer(t)
	for _, keys := range [][]ed25519.PublicKey{nil, {someKey(1)}} {
		if _, err := CheckSavedAnswer(data, keys, whileInForce); !errors.As(err, new(*npc.UntrustedKeyError)) {
			t.Errorf("got %v", err)
		}
	}
}

func TestEveryChangedByteFails(t *testing.T) {
	t.Setenv("ASSAY_HOME", "testdata/v1")
	data, _ := frozenAnswer(t)
	for at := range data {
		changed := bytes.Clone(data)
		changed[at] ^= 1
		if _, err := CheckSavedAnswer(changed, nil, whileInForce); err == nil || !IsSavedAnswer(changed) && at > 1 {
			t.Errorf("byte %d, in %q: %v", at, changed[max(at-20, 0):at+1], err)
		}
	}
}

func TestUnsignedPartsCannotMislead(t *testing.T) {
	data, key := frozenAnswer(t)
	for name, change := range map[string]func(*savedFile){
		"other words": func(f *savedFile) { f.Question.ClaimText = "it flies" },
		"another claim": func(f *savedFile) {
			f.Question.ClaimText, f.Question.Subject = "it flies", npcwire.ClaimHash("it flies")
		},
		"another kind":  func(f *savedFile) { f.Question.ClaimText, f.Question.Kind = "", npc.Credential },
		"a second time": func(f *savedFile) { f.Received = whileInForce },
		"no binding":    func(f *savedFile) { f.Binding, f.Received = nil, whileInForce },
		"empty binding": func(f *savedFile) { f.Binding = &savedBinding{} },
		"no key list":   func(f *savedFile) { f.Keys = savedBody{} },
	} {
		file := testkit.JSON[savedFile](t, data)
		change(&file)
		if got, err := CheckSavedAnswer(strictjson.Marshal(file, strictjson.Indented), key, whileInForce); err == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, extra := range []string{`"verdict": "verified", `, `"Status": 200, `} {
		if _, err := CheckSavedAnswer(testkit.Replace(t, data, `"status"`, extra+`"status"`), key, whileInForce); !errors.Is(err, ErrDamagedAnswer) {
			t.Errorf("%s: got %v", extra, err)
		}
	}
}

func TestIsSavedAnswer(t *testing.T) {
	data, _ := frozenAnswer(t)
	for text, want := range map[string]bool{
		string(data[:60]): true, "# About\n" + string(data): false, `{"schema":"assay.report/1"}`: false, "": false,
	} {
		if IsSavedAnswer([]byte(text)) != want {
			t.Errorf("%.40q: want %v", text, want)
		}
	}
}

func FuzzSavedAnswer(f *testing.F) {
	data, key := frozenAnswer(f)
	genuine := registrytest.Must(CheckSavedAnswer(data, key, whileInForce))
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := CheckSavedAnswer(data, key, whileInForce)
		if err == nil && (!reflect.DeepEqual(got.Answer, genuine.Answer) || got.ClaimText != "" && got.ClaimText != genuine.ClaimText) {
			t.Errorf("another answer passed: %+v", got.Answer)
		}
	})
}

func TestAClientThatMayNotPinNeverWrites(t *testing.T) {
	r, running := registrytest.ServeToEnvironment(t)
	question := npc.Question{Kind: npc.Credential, Subject: "c-1"}
	client, pins := registrytest.Must(NewClient(ClientOptions{})), registrytest.Must(DefaultPins())
	if _, err := client.Ask(t.Context(), question); err == nil || !strings.Contains(err.Error(), "assay pins add "+running.URL) {
		t.Errorf("got %v", err)
	}
	if files, _ := os.ReadDir(filepath.Dir(pins.Path)); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}

	if err := pins.Approve(running.URL, registrytest.PublicKey(r), false); err != nil {
		t.Fatal(err)
	}
	before := testkit.Read(t, pins.Path)
	registrytest.Must(r.Rotate(t.Context(), npcwire.Responses, false))
	answer, err := registrytest.Must(NewClient(ClientOptions{})).Ask(t.Context(), question)
	if err != nil || answer.Trust != npc.Pinned || !bytes.Equal(before, testkit.Read(t, pins.Path)) {
		t.Fatalf("got %+v, %v", answer, err)
	}
	if saved := EncodeAnswer(running.URL, answer, ""); bytes.Contains(saved, []byte(os.Getenv(APIKeyVariable))) {
		t.Error("the API key was saved")
	}
}

func TestNoServerCanSupplyTheAssessment(t *testing.T) {
	answer := &npc.Answer{Standing: npc.Lapsed, Body: []byte(`{"assay":{"lapsed":false},"n":2.0,"text":"` + "\u202e" + `"}`)}
	got := string(ResultJSON(answer, "c-1", strictjson.Compact))
	if strings.Count(got, `"assay"`) != 1 || !strings.Contains(got, `"lapsed":true`) || !strings.HasSuffix(got, `"n":2.0,"text":"\u202e"}`+"\n") {
		t.Error(got)
	}
}
