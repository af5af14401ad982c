package registry

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/store"
)

// ErrDemo means that a demonstration registry was about to be used as a real one.
var ErrDemo = errors.New("this registry holds demonstration data, which must not mix with real records")

//go:embed demo.jsonl
var demoRecords string

// A DemoQuestion names some records of one kind that the demonstration holds.
type DemoQuestion struct {
	Kind string
	// Subjects are ids, or the texts of claims.
	Subjects []string
}

// DemoQuestions returns questions that show each kind of answer.
func DemoQuestions() []DemoQuestion {
	return []DemoQuestion{
		{"credential", []string{"demo-welding", "demo-first-aid", "demo-forklift"}},
		{"product", []string{"demo-kettle", "demo-copied-kettle"}},
		{"agent", []string{"demo-mail-sorter"}},
		{"claim", []string{"The demo kettle passed its drop test"}},
	}
}

// A DemoLink is a link to one of the demonstration's records.
type DemoLink struct {
	npcwire.Link
	// Shows says what its page shows.
	Shows string
}

// DemoLinks returns links that show each kind of page.
func (r *Registry) DemoLinks(ctx context.Context, baseURL string) (links []DemoLink, err error) {
	for _, demo := range []struct {
		kind      record.Kind
		id, shows string
	}{
		{record.KindCredential, "demo-welding", "a valid credential"},
		{record.KindCredential, "demo-first-aid", `an expired one, whose holder is "Example Private Holder"`},
		{record.KindCredential, "demo-forklift", "a revoked one"},
		{record.KindProduct, "demo-kettle", "a genuine product"},
		{record.KindProduct, "demo-copied-kettle", "a counterfeit"},
	} {
		request := LinkRequest{Kind: demo.kind, IDs: []string{demo.id}, BaseURL: baseURL}
		err := r.Links(ctx, request, func(link store.Link) error {
			links = append(links, DemoLink{Link: link.Link, Shows: demo.shows})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

func (r *Registry) addDemoRecords(ctx context.Context, tx *store.Tx) error {
	if _, err := r.importInto(ctx, tx, strings.NewReader(demoRecords), importer.Options{}); err != nil {
		return fmt.Errorf("demonstration data: %w", err)
	}
	return nil
}
