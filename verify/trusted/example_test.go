package trusted_test

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
	"github.com/assay/assay/verify/trusted"
)

// The signature is read from memo.knobe.md.sig.
func ExampleSigners() {
	allowed, err := os.ReadFile("allowed_signers")
	if err != nil {
		log.Fatal(err)
	}
	signatures, err := trusted.Signers(allowed, nil, os.ReadFile)
	if err != nil {
		log.Fatal(err)
	}
	data, err := os.ReadFile("memo.knobe.md")
	if err != nil {
		log.Fatal(err)
	}
	result := verify.Bytes(context.Background(), "memo.knobe.md", data, verify.Policy{Signatures: signatures})
	fmt.Println(result.Gate, result.Headline)
}

func ExampleRegistry() {
	key, err := base64.StdEncoding.DecodeString(os.Getenv("REGISTRY_PUBLIC_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	client, err := npc.NewClient(npc.Config{
		URL:         "https://registry.example.org",
		APIKey:      os.Getenv("REGISTRY_API_KEY"),
		TrustedKeys: []ed25519.PublicKey{key},
	})
	if err != nil {
		log.Fatal(err)
	}
	data, err := os.ReadFile("memo.knobe.md")
	if err != nil {
		log.Fatal(err)
	}
	policy := verify.Policy{Registry: trusted.Registry(client)}
	result := verify.Bytes(context.Background(), "memo.knobe.md", data, policy)
	fmt.Println(result.Gate, result.Headline)
}

func ExampleAnswerKeys() {
	key, err := base64.StdEncoding.DecodeString(os.Getenv("REGISTRY_PUBLIC_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	data, err := os.ReadFile("answer.json")
	if err != nil {
		log.Fatal(err)
	}
	result := verify.Bytes(context.Background(), "answer.json", data, verify.Policy{Answers: trusted.AnswerKeys(key)})
	fmt.Println(result.Gate, result.Headline)
}
