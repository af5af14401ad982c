package registry

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/registry/importer"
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

func (r *Registry) addDemoRecords(ctx context.Context, tx *store.Tx) error {
	if _, err := r.importInto(ctx, tx, strings.NewReader(demoRecords), importer.Options{}); err != nil {
		return fmt.Errorf("demonstration data: %w", err)
	}
	return nil
}
