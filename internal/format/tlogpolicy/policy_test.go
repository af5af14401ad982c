package tlogpolicy

import (
	"crypto/ed25519"
	"crypto/sha256"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
)

func keyOf(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func witnessWith(name string, key ed25519.PrivateKey) logwire.Witness {
	w, _ := logwire.NewWitness(name, key.Public().(ed25519.PublicKey))
	return w
}

func named(name string) logwire.Witness { return witnessWith(name, keyOf(name)) }

// defining returns a line for each of the witnesses a, b and c, and then the rest.
func defining(rest string) string {
	var text string
	for _, name := range []string{"a", "b", "c"} {
		text += "witness " + name + " " + named(name).VerifierKey() + " https://example.org/\n"
	}
	return text + rest
}

func cosignedBy(log *logtest.Log, names string) []byte {
	signed := string(log.Signed())
	for _, name := range strings.Fields(names) {
		signed += named(name).Cosign(keyOf(name), log.Checkpoint(), time.Now())
	}
	return []byte(signed)
}

func TestQuorums(t *testing.T) {
	log := logtest.New(t, "example.org/log")
	for _, test := range []struct{ rest, enough, tooFew string }{
		{"quorum b", "b", "a c"},
		{"# An old Mac ends lines so.\rquorum b\r", "b", "a c"},
		{"group g all a b\nquorum g", "a b", "a a c"},
		{"group g any a b\nquorum g", "b", "c"},
		{"group g 2 a b c\nquorum g", "c a", "c d"},
		{"group x any a b\ngroup g all x c\nquorum g", "b c", "a b"},
		{"\r\n  # A comment.\r\n\tgroup \t g  all a b \r\nquorum g\r\n", "a b", ""},
	} {
		policy, err := Parse(defining(test.rest))
		if err != nil {
			t.Fatalf("%q: %v", test.rest, err)
		}
		if got := policy.Quorum(cosignedBy(log, test.enough)); len(got) != len(strings.Fields(test.enough)) {
			t.Errorf("%q, cosigned by %s: got %v", test.rest, test.enough, got)
		}
		if got := policy.Quorum(cosignedBy(log, test.tooFew)); got != nil {
			t.Errorf("%q, cosigned by %s: got %v", test.rest, test.tooFew, got)
		}
	}
}

func TestACosignatureOfAnotherCheckpointSpoilsTheNote(t *testing.T) {
	log := logtest.New(t, "example.org/log")
	misplaced := named("b").Cosign(keyOf("b"), log.Checkpoint(), time.Now())
	log.AddOthers(1)
	policy, err := Parse(defining("group g any a b\nquorum g"))
	if err != nil {
		t.Fatal(err)
	}
	if got := policy.Quorum(append(cosignedBy(log, "a"), misplaced...)); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	logKey := logtest.New(t, "example.org/log").VerifierKey()
	sameKey := witnessWith("other", keyOf("a")).VerifierKey()
	for rest, want := range map[string]string{
		"":                                  "no quorum",
		"quorum d":                          `line 4: no earlier line defines a witness or group named "d"`,
		"quorum a b":                        "line 4: write it as",
		"quorum a\nquorum none":             "line 5: a policy has only one quorum",
		"quorum g\ngroup g all a":           "line 4: no earlier line",
		"group g all g":                     "line 4: no earlier line",
		"group g all":                       "line 4: write it as",
		"group g 0 a b":                     "from 1 to 2",
		"group g 3 a b":                     "from 1 to 2",
		"group g 2 a a":                     "count twice",
		"group g any a\ngroup h all g a":    "count twice",
		"group a any b":                     `"a" is taken`,
		"group none any b":                  `"none" is taken`,
		"witness d " + sameKey:              "same key",
		"witness d " + logKey:               "has the type 1",
		"witness " + sameKey:                "write it as",
		"log " + sameKey:                    "a log's key is",
		"log " + logKey + "\nlog " + logKey: "line 5: this log is listed already",
		"Quorum\x1b a":                      `line 4: it starts with "Quorum\`,
		strings.Repeat("#", MaxSize):        "over the limit",
	} {
		if _, err := Parse(defining(rest)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", rest, err, want)
		}
	}
}

// Whatever a policy says, a checkpoint that nobody has cosigned never has a quorum.
func FuzzParse(f *testing.F) {
	f.Add(defining("group x any a b\ngroup g 2 x c\nquorum g"))
	signed := logtest.New(f, "example.org/log").Signed()
	f.Fuzz(func(t *testing.T, text string) {
		if policy, err := Parse(text); err == nil && policy.Quorum(signed) != nil {
			t.Error("it has a quorum")
		}
	})
}
