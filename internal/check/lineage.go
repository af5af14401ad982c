package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/batch"
	"github.com/assay/assay/internal/safefile"
	"github.com/assay/assay/knobe"
)

// Lineage follows the links among the KNOBEs of a [batch.Walk], and returns the
// error of each path that could not be read. Proven transport damage is undone first.
func Lineage(ctx context.Context, files safefile.FS, items []batch.Item) (_ *knobe.Lineage, unread []error, _ error) {
	type outcome struct {
		node *knobe.Node
		err  error
	}
	nodes := []knobe.Node{}
	err := batch.Each(ctx, items, func(item batch.Item) (result outcome) {
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("%s: assay failed on this file: %v", item.Path, cause)
			}
		}()
		if item.Kind != batch.Named && item.Kind != batch.Found {
			return outcome{err: item.Err}
		}
		data, release, err := batch.Read(ctx, files, item.Path, knobe.MaxSize)
		defer release()
		tooLarge, isTooLarge := errors.AsType[*safefile.TooLargeError](err)
		switch named := item.Kind == batch.Named || hasKnobeName(item.Path); {
		case err == nil && detect(item.Path, data) == Knobe:
			restored, _ := restoreKnobe(knobe.Verify(data))
			return outcome{node: new(restored.Node(item.Path))}
		case err == nil, !named && (hasNoContent(err) || isTooLarge && detect(item.Path, tooLarge.Head) != Knobe):
			return outcome{}
		}
		return outcome{err: err}
	}, func(result outcome) {
		if result.node != nil {
			nodes = append(nodes, *result.node)
		} else if result.err != nil {
			unread = append(unread, result.err)
		}
	})
	return knobe.Trace(nodes), unread, err
}
