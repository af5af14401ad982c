package scan

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// Lineage follows the links among the KNOBEs of a [Walk]. It also returns the error of
// each path that could not be read. Its last result is the context's error.
func Lineage(ctx context.Context, files safefile.FS, items []Item) (_ *knobe.Lineage, unread []error, _ error) {
	type outcome struct {
		node *knobe.Node
		err  error
	}
	nodes := []knobe.Node{}
	err := Each(ctx, items,
		func(item Item) outcome {
			node, err := readNode(ctx, files, item)
			return outcome{node, err}
		},
		func(next outcome) {
			if next.node != nil {
				nodes = append(nodes, *next.node)
			} else if next.err != nil {
				unread = append(unread, next.err)
			}
		})
	return knobe.Trace(nodes), unread, err
}

// readNode returns neither a node nor an error for an item that is not a KNOBE.
func readNode(ctx context.Context, files safefile.FS, item Item) (node *knobe.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: assay failed on this file: %v", item.Path, cause)
		}
	}()
	if item.Kind != Named && item.Kind != Found {
		return nil, item.Err
	}
	data, release, err := Read(ctx, files, item.Path, verify.MaxSize)
	defer release()
	if err != nil && couldBeKnobe(item, err) {
		return nil, err
	}
	if err != nil || verify.Detect(item.Path, data) != verify.Knobe {
		return nil, nil
	}

	file := knobe.Verify(data)
	if file.Verdict.BodyVerified != knobe.BodyMatches {
		// It may only have been re-saved, and the full check undoes that.
		file = verify.Bytes(ctx, item.Path, data, verify.Policy{OmitSHA256: true}).Content.Knobe
	}
	return new(file.Node(item.Path)), nil
}

// couldBeKnobe reports whether a file that could not be read may be missing from the lineage.
func couldBeKnobe(item Item, readErr error) bool {
	if item.Kind == Named || hasKnobeName(item.Path) {
		return true
	}
	if tooLarge, ok := errors.AsType[*safefile.TooLargeError](readErr); ok {
		return verify.Detect(item.Path, tooLarge.Head) == verify.Knobe
	}
	return !hasNoContent(readErr)
}
