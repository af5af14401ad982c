package knobe_test

import (
	"encoding/base64"
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/knobe"
)

// trustedDraft returns a draft that nothing but its licence restricts.
func trustedDraft(license string) knobe.Draft {
	return knobe.Draft{Title: "Note", License: license, Body: "Hello.", QuarantineStatus: knobe.StatusTrusted}
}

func mustCreate(t rapid.TB, d knobe.Draft) *knobe.File {
	t.Helper()
	file, err := knobe.Create(d)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// createWith seals a trusted draft under CC0 with some extra fields.
func createWith(t rapid.TB, extra map[string]any) *knobe.File {
	t.Helper()
	d := trustedDraft("CC0")
	var err error
	if d.ExtraFields, err = json.Marshal(extra); err != nil {
		t.Fatal(err)
	}
	return mustCreate(t, d)
}

func mustDerive(t testing.TB, d knobe.Draft, parents ...*knobe.File) *knobe.File {
	t.Helper()
	file, err := knobe.Transform(d, knobe.Derivation{Originals: parents})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// wrap makes a file around a payload, without sealing it.
func wrap(payload []byte) []byte {
	block := envelope.Begin + "\n" + base64.StdEncoding.EncodeToString(payload) + "\n" + envelope.End + "\n"
	return []byte("---\nspec_version: 1.0\n---\n" + block)
}
