package npcwire

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/assay/assay/internal/format/strictjson"
)

// The record has a name with an escape, so each search through its members allocates.
func TestARecordIsNotSearchedAgainForEachIssuer(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := FormatPublicKey(private.Public().(ed25519.PublicKey))
	issuers := make([]Key, 1000)
	for i := range issuers {
		issuers[i] = Key{ID: fmt.Sprint(i), PublicKey: public, Algorithm: Algorithm}
	}
	signature := Signer{ID: "999", Key: private}.Sign(Canonical(SignedCredential{ID: "c-1", Status: Valid}))

	for status, want := range map[string]SignatureCheck{Valid: SignatureValid, Revoked: SignatureInvalid} {
		record := strictjson.ValueOf(map[string]string{
			"\n": "", "id": "c-1", "status": status, "key_id": signature.KeyID, "signature": signature.Value,
		})
		allocations := testing.AllocsPerRun(1, func() {
			if got := CheckRecord(record, issuers); got != want {
				t.Errorf("with the status %s: got %s, want %s", status, got, want)
			}
		})
		if allocations > 100 {
			t.Errorf("%v allocations for %d issuers", allocations, len(issuers))
		}
	}
}

func TestAWholeSignatureGoesInItsCanonicalPlace(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	issuers := []Key{{ID: `k"1`, PublicKey: FormatPublicKey(private.Public().(ed25519.PublicKey)), Algorithm: Algorithm}}
	for _, text := range []string{
		`{"a":1}`, `{"z":1}`, `{"z":{"a":1}, "a":{"z":1}}`, `{"record_signature":"old","record_signatures":1,"\n":1}`,
	} {
		record := strictjson.Parse([]byte(text), strictjson.Limits{}).Root()
		signed, err := SignWholeRecord(record, Signer{ID: issuers[0].ID, Key: private})
		if err != nil || !bytes.Equal(signed, Canonical(json.RawMessage(signed))) {
			t.Fatalf("%s: got %s and %v", text, signed, err)
		}
		for want, answer := range map[SignatureCheck][]byte{
			SignatureValid: signed, SignatureInvalid: bytes.Replace(signed, []byte(":1"), []byte(":2"), 1),
		} {
			if got := CheckWholeRecord(strictjson.Parse(answer, strictjson.Limits{}).Root(), issuers); got != want {
				t.Errorf("%s is %s", answer, got)
			}
		}
	}
}
