package logwire_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/logwire/logtest"
)

// This checkpoint was signed with golang.org/x/mod's note package, and cosigned by litewitness.
const (
	logKey     = "registry.example.org/log+81207557+AUNZPOO98m6Vwu+YoiRzTmKhgwxTAFp2BK3PdUXqRAZi"
	witnessKey = "witness.example.org/w1+696598b1+BPrXnZhWlzO/dC2lF6SU+cfROJbI58Q737aRPS81NS2z"

	signedText = "registry.example.org/log\n70000\nj9QSCMLO7MryrZ1twUj/S/GcuIRlaoF3701KQ/GN/is=\n\n" +
		"— registry.example.org/log gSB1V+yDZR+LPhas2F1hmR11xHe+kRQP58U1GuEo5JHYB6dfRP7mYdWD2eZPhQBFrrm5jxtob/" +
		"fsbRLBtyL6lzJtLgk=\n"
	cosignatureLine = "— witness.example.org/w1 aWWYsQAAAABrL32dQJ8SpmplugOONmDNKnONJCN1CMZk213HVHyiTvfXXaaNqG3rFI1+" +
		"A7mxgKI3Uj6dJIbPVE3ZBO7FUgbYzeokCw==\n"
)

func TestACheckpointFromOtherSoftware(t *testing.T) {
	typedKey, _ := base64.StdEncoding.DecodeString(strings.SplitN(logKey, "+", 3)[2])
	log, err := logwire.NewLog("registry.example.org/log", typedKey[1:])
	if err != nil || log.VerifierKey() != logKey {
		t.Fatalf("got %s and %v", log.VerifierKey(), err)
	}
	witness, err := logwire.ParseWitness(witnessKey)
	if err != nil {
		t.Fatal(err)
	}

	cosigned := []byte(signedText + cosignatureLine)
	if checkpoint, err := log.Open(cosigned); err != nil || checkpoint.Size != 70000 {
		t.Errorf("got %+v and %v", checkpoint, err)
	}
	if got, err := witness.Cosignature(cosigned); err != nil || got.Line != cosignatureLine || got.Time.Year() != 2026 {
		t.Errorf("got %+v and %v", got, err)
	}
	if _, err := witness.Cosignature([]byte(signedText)); !errors.Is(err, logwire.ErrNotCosigned) {
		t.Errorf("with no cosignature: %v", err)
	}

	altered := []byte(strings.Replace(string(cosigned), "70000", "70001", 1))
	if _, err := log.Open(altered); err == nil {
		t.Error("the log's signature passed for another size")
	}
	if _, err := witness.Cosignature(altered); err == nil || errors.Is(err, logwire.ErrNotCosigned) {
		t.Errorf("the cosignature of another size: %v", err)
	}
}

func TestCosign(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	witness, _ := logwire.NewWitness("witness", public)
	log := logtest.New(t, "log")
	at := time.Unix(1_800_000_000, 0)
	line := witness.Cosign(private, log.Checkpoint(), at)
	if got, err := witness.Cosignature(append(log.Signed(), line...)); err != nil || !got.Time.Equal(at) {
		t.Errorf("got %+v and %v", got, err)
	}
	log.AddOthers(1)
	if _, err := witness.Cosignature(append(log.Signed(), line...)); err == nil {
		t.Error("the cosignature passed for a later checkpoint")
	}
}

func TestMalformedWitnessKeys(t *testing.T) {
	for _, key := range []string{
		"", "a+b", "a+b+", logKey, witnessKey[:len(witnessKey)-4], strings.Replace(witnessKey, "w1", "w2", 1),
	} {
		if _, err := logwire.ParseWitness(key); err == nil {
			t.Errorf("%q was accepted", key)
		}
	}
}

func TestOnlyThePublishedKeySigns(t *testing.T) {
	log := logtest.New(t, "log")
	published, err := logwire.ParseLog(log.Published())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := published.Open(log.Signed()); err != nil || got != log.Checkpoint() {
		t.Errorf("got %+v and %v", got, err)
	}
	impostor := logtest.New(t, "log")
	if _, err := published.Open(impostor.Signed()); !errors.Is(err, logwire.ErrOtherKey) {
		t.Errorf("another key: %v", err)
	}
	mixed := log.Published()
	mixed.VerifierKey = impostor.VerifierKey()
	if _, err := logwire.ParseLog(mixed); err == nil {
		t.Error("a list with two different keys was accepted")
	}
}

func TestMalformedCheckpoints(t *testing.T) {
	if got, err := logwire.ParseCheckpoint([]byte(signedText)); err != nil || got.Size != 70000 {
		t.Fatalf("got %+v and %v", got, err)
	}
	for _, edit := range [][2]string{
		{"70000", "070000"}, {"70000", "-1"}, {"70000", "+1"}, {"70000", "9223372036854775807"},
		{"is=", "it="}, {"is=\n", "is=\nmore\n"}, {"\n\n", "\n"}, {"registry", "\x1b[2J"}, {"gk=\n", "gk="},
	} {
		if _, err := logwire.ParseCheckpoint([]byte(strings.Replace(signedText, edit[0], edit[1], 1))); err == nil {
			t.Errorf("%q was accepted", edit)
		}
	}
}
