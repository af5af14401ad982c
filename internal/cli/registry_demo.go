package cli

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/trust"
)

const (
	// demoAddress is not a real registry's, so that the demonstration's key is never pinned for one.
	demoAddress = "127.0.0.1:8788"
	// demoRateLimit is in requests a minute.
	demoRateLimit = 600
)

// printDemo prints links to open, and commands to run with a new API key.
func (o *operator) printDemo(ctx context.Context, r *registry.Registry, url string) error {
	links, err := r.DemoLinks(ctx, url)
	if err != nil {
		return err
	}
	apiKey, _, err := r.CreateAPIKey(ctx, "demonstration", registry.Verifier, demoRateLimit)
	if err != nil {
		return err
	}

	fmt.Fprint(o.stdout, "\nEvery record here is fictional. In a browser, open:\n\n")
	for _, link := range links {
		fmt.Fprintf(o.stdout, "  %s  %s\n", link, link.Shows)
	}
	setVariable := "  export %s=%s\n"
	if runtime.GOOS == "windows" {
		setVariable = "  $env:%s = '%s'\n"
	}
	fmt.Fprint(o.stdout, "\nIn another terminal, run:\n\n")
	fmt.Fprintf(o.stdout, setVariable, trust.URLVariable, url)
	fmt.Fprintf(o.stdout, setVariable, trust.APIKeyVariable, apiKey)
	for _, question := range registry.DemoQuestions() {
		o.printDemoCommand(question)
	}
	o.printDemoCommand(registry.DemoQuestion{Kind: "link", Subjects: []string{links[0].String()}})
	fmt.Fprintln(o.stdout)
	return nil
}

func (o *operator) printDemoCommand(question registry.DemoQuestion) {
	fmt.Fprint(o.stdout, "  assay ask ", question.Kind)
	for _, subject := range question.Subjects {
		if strings.Contains(subject, " ") {
			subject = strconv.Quote(subject)
		}
		fmt.Fprint(o.stdout, " ", subject)
	}
	fmt.Fprintln(o.stdout)
}
