package npc_test

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"net/http/httptest"
	"os"
	"time"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/npc"
)

func Example() {
	url, apiKey, _, stop := demoRegistry()
	defer stop()

	client, err := npc.NewClient(npc.Config{URL: url, APIKey: apiKey, PinOnFirstUse: true})
	if err != nil {
		panic(err)
	}
	for _, id := range []string{"demo-welding", "demo-first-aid", "never-issued"} {
		answer, err := client.Ask(context.Background(), npc.Question{Kind: npc.Credential, Subject: id})
		if err != nil {
			panic(err)
		}
		fmt.Println(id, answer.Standing)
	}
	// Output:
	// demo-welding in_force
	// demo-first-aid lapsed
	// never-issued unknown
}

func ExampleEvidence_Check() {
	url, apiKey, registryKey, stop := demoRegistry()
	trusted := []ed25519.PublicKey{registryKey}

	client, _ := npc.NewClient(npc.Config{URL: url, APIKey: apiKey, TrustedKeys: trusted})
	question, _ := npc.ClaimQuestion("The demo kettle passed its drop test")
	answer, err := client.Ask(context.Background(), question)
	if err != nil {
		panic(err)
	}
	stop()

	later, err := answer.Evidence.Check(trusted, npc.Pin{}, time.Now())
	if err != nil {
		panic(err)
	}
	fmt.Println(later.Summary(), string(later.Scope))
	// Output: verified within its stated scope {"drops":10,"height_m":1}
}

// demoRegistry stands in for: assay registry serve --demo
func demoRegistry() (url, apiKey string, key ed25519.PublicKey, stop func()) {
	ctx, folder := context.Background(), registrytest.Must(os.MkdirTemp("", "assay-example"))
	r := registrytest.Must(registry.Open(ctx, registry.Options{Data: folder, Create: true, Demo: true}))
	running := httptest.NewServer(registrytest.Must(server.New(ctx, r, server.Options{})))
	apiKey, _, _ = r.CreateAPIKey(ctx, "example", registry.Verifier, registry.DefaultRateLimit)
	return running.URL, apiKey, registrytest.PublicKey(r), func() {
		running.Close()
		r.Close()
		os.RemoveAll(folder)
	}
}
