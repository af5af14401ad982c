package npc_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/assay/assay/npc"
)

// This example accepts a yes only if the witnesses in a policy file have cosigned the registry's log.
func ExampleClient_WithLog() {
	text, err := os.ReadFile("policy.txt")
	if err != nil {
		log.Fatal(err)
	}
	witnesses, err := npc.ParseWitnessPolicy(text)
	if err != nil {
		log.Fatal(err)
	}
	client, err := npc.NewClient(npc.Config{
		URL:           os.Getenv("NPC_VERIFY_API_URL"),
		APIKey:        os.Getenv("NPC_VERIFY_API_KEY"),
		PinOnFirstUse: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	client = client.WithLog(npc.LogConfig{Witnesses: witnesses})

	answer, err := client.AskWithProof(context.Background(), npc.Question{Kind: npc.Credential, Subject: "w-104"})
	if conflict, ok := errors.AsType[*npc.LogConflictError](err); ok {
		log.Fatalf("%v\n%s\n%s", conflict, conflict.Kept.Signed, conflict.Presented.Signed)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Standing, answer.Logged, answer.Witnessed)
}
