package registry

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/internal/registry/source"
	"github.com/assay/assay/internal/registry/store"
)

//go:embed demo.jsonl
var demoRecords string

// DemoQuestions are arguments for `assay ask` that show the demonstration's records.
func DemoQuestions() []string {
	return []string{
		"credential demo-welding demo-first-aid demo-forklift",
		"product demo-kettle demo-copied-kettle",
		"agent demo-mail-sorter",
		`claim "The demo kettle passed its drop test"`,
	}
}

func (r *Registry) addDemoRecords(ctx context.Context, tx *store.Tx) error {
	var problems error
	_, err := r.importRows(ctx, tx, source.Rows(strings.NewReader(demoRecords), source.Options{}), ImportOptions{
		OnProblem: func(problem string) { problems = errors.Join(problems, fmt.Errorf("demonstration data: %s", problem)) },
	})
	return errors.Join(problems, err)
}
