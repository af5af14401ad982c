package npc_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"log"
	"time"

	"github.com/assay/assay/npc"
)

// This example checks a saved answer without a network, and then a forged copy of it.
func ExampleEvidence_Check() {
	// The key comes from the registry's operator, never from the evidence itself.
	registryKey, err := base64.StdEncoding.DecodeString("bqpbiNJlvp65Y7J7m4W2S4BlKYGls3stXe0m6MpsjeU=")
	if err != nil {
		log.Fatal(err)
	}
	trusted := []ed25519.PublicKey{registryKey}

	answer, err := savedEvidence.Check(trusted, npc.Pin{}, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Question.Subject, answer.Standing)

	forged := savedEvidence
	forged.Response.Body = bytes.Replace(forged.Response.Body, []byte("level 2"), []byte("level 3"), 1)
	_, err = forged.Check(trusted, npc.Pin{}, time.Now())
	fmt.Println(err)
	// Output:
	// demo-welding in_force
	// the answer is withheld: its signature does not match, so it was changed or forged
}

// savedEvidence is the Evidence of an Answer from a registry of fictional records.
// A real program would store it with encoding/json.
var savedEvidence = npc.Evidence{
	Question: npc.Question{Kind: npc.Credential, Subject: "demo-welding"},
	Status:   200,
	Response: npc.Signed{
		Body: []byte(`{"assessed_skills":["arc welding","weld inspection"],"expires_at":null,` +
			`"holder_name":"Example Holder","id":"demo-welding","issued_at":"2025-01-06T00:00:00+00:00",` +
			`"issuer":"Example Institute","key_id":"assay-issuer-27c0e02faffac914a2f7d08312ccb74a",` +
			`"record_signature":{"key_id":"assay-issuer-27c0e02faffac914a2f7d08312ccb74a","signature":` +
			`"+stdnfnv4jQxSHSwatZS69o9GXbBd570Dz8RrDO5txLJLp7RUta4fxFCGLdEiHHHSiuf4N2Su+y4v+VC7AjZAg=="},` +
			`"signature":` +
			`"7nm8XRfz3t9J2SJnt2XHndnOtuJvLJPduFXBFYqoOtidwAzf8PnVWLcRqRaE4IjQH27cOzzu1QE7sYBOfPxzDw==",` +
			`"status":"valid","title":"Welding, level 2 (fictional)","verification_url":""}`),
		KeyID:     "assay-api_signing-e168bc8db5f9060f964764b25c686774",
		Signature: "V6mm1ostiywxSMD/iOrcV9XfIkG3q2cSchhalZ/EcoZ5En2jnGveBFmHrVXZFK1qJdALXefHra8PblvWFVuHCw==",
	},
	Keys: npc.Signed{
		Body: []byte(`{"api_signing":{"current":{"algorithm":"Ed25519","created_at":"2026-12-26T09:38:45+00:00",` +
			`"key_id":"assay-api_signing-e168bc8db5f9060f964764b25c686774",` +
			`"public_key":"bqpbiNJlvp65Y7J7m4W2S4BlKYGls3stXe0m6MpsjeU=","retired_at":null,` +
			`"status":"active"},"history":[]},"assay_extensions":["assay.binding/1"],` +
			`"issuers":[{"algorithm":"Ed25519","created_at":"2026-12-26T09:38:45+00:00",` +
			`"key_id":"assay-issuer-27c0e02faffac914a2f7d08312ccb74a",` +
			`"public_key":"NoxyzFxsKOC0sixKSIY1XRdOMEjT2FtaU3XHf814Xi8=","retired_at":null,` +
			`"status":"active"}]}`),
		KeyID:     "assay-api_signing-e168bc8db5f9060f964764b25c686774",
		Signature: "mgLTftVzQcKkfjxlnvQQhv3WgNLQ4ON84MaUIsXyMgokL6lHrLtT6tkAs2gI1G24fuD9/2wEgjZooGvTjxEgAg==",
	},
	Nonce: "TQOJHVF6XHLQVS6TROJCVQNTXC",
	SignatureInput: `assay=("@status" "content-digest" "@method";req "@path";req ` +
		`"content-digest";req "assay-nonce";req);` +
		`created=1798277927;keyid="assay-api_signing-e168bc8db5f9060f964764b25c686774";alg="ed25519"`,
	Signature: "assay=:9vsXOu9DlTbf8ovWnJo/nuAfbnBh9ErrxYYvJqnRGfesddQStQcG6VeVP7m9DOghvn6kN5knzk86PL1aX0EVAQ==:",
}
