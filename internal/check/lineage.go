package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
)

// Lineage follows the links among the KNOBEs of a [scan.Walk], and returns the
// error of each path that could not be read. Proven transport damage is undone first.
func Lineage(ctx context.Context, files safefile.FS, items []scan.Item) (_ *knobe.Lineage, unread []error, _ error) {
	type outcome struct {
		node *knobe.Node
		err  error
	}
	nodes := []knobe.Node{}
	err := scan.Each(ctx, items, func(item scan.Item) (result outcome) {
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("%s: assay failed on this file: %v", item.Path, cause)
			}
		}()
		if item.Kind != scan.Named && item.Kind != scan.Found {
			return outcome{err: item.Err}
		}
		data, release, err := scan.Read(ctx, files, item.Path, knobe.MaxSize)
		defer release()
		tooLarge, isTooLarge := errors.AsType[*safefile.TooLargeError](err)
		switch named := item.Kind == scan.Named || hasKnobeName(item.Path); {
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
