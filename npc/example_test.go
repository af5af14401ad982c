package npc_test

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/assay/assay/npc"
)

// This example needs a registry. The command "assay registry serve --demo" starts one,
// and prints the two variables to set.
func Example() {
	client, err := npc.NewClient(npc.Config{
		URL:           os.Getenv("NPC_VERIFY_API_URL"),
		APIKey:        os.Getenv("NPC_VERIFY_API_KEY"),
		PinOnFirstUse: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := client.Ask(context.Background(), npc.Question{Kind: npc.Credential, Subject: "demo-welding"})
	if err != nil {
		log.Fatal(err) // nothing was learned, so this is not a no
	}
	fmt.Println(answer.Standing == npc.InForce, answer.Summary())
}

// This example trusts only the key that the registry's operator handed over. It explains
// a failure, or keeps the evidence for a later check.
func ExampleClient_Ask() {
	registryKey, err := base64.StdEncoding.DecodeString(os.Getenv("REGISTRY_PUBLIC_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	client, err := npc.NewClient(npc.Config{
		URL:         os.Getenv("NPC_VERIFY_API_URL"),
		APIKey:      os.Getenv("NPC_VERIFY_API_KEY"),
		TrustedKeys: []ed25519.PublicKey{registryKey},
		MaxWait:     time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}

	answer, err := client.Ask(context.Background(), npc.Question{Kind: npc.Product, Subject: "demo-kettle"})
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		log.Fatal("this machine does not trust the registry's certificate: ", err)
	case errors.Is(err, npc.ErrUnreachable):
		log.Fatal("try again later: ", err)
	case err != nil:
		log.Fatal(err)
	}

	saved, err := json.Marshal(answer.Evidence)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("evidence.json", saved, 0o600); err != nil {
		log.Fatal(err)
	}
}

func ExampleClaimQuestion() {
	question, err := npc.ClaimQuestion("The demo kettle  passed its DROP test")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(question.Kind, question.Subject)
	// Output: claim 38616207cc3a4dc3fd75e00ebe458fe421dcbe090b38ba78ea55735f14025219
}
