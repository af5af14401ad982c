package monitor

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay/assay/internal/format/logwire"
)

// read shows every leaf of a checkpoint to the followers. It takes the leaves from the copy
// of the log as far as that goes, fetches the rest, and returns how many it fetched.
func (m *Monitor) read(ctx context.Context, head logwire.Checkpoint, followers []*follower) (int64, error) {
	stored := openCopy(head.Origin)
	defer func() {
		if err := stored.close(); err != nil && m.OnUnsaved != nil {
			m.OnUnsaved(err)
		}
	}()
	tree := logwire.NewTree(head, func(path string) ([]byte, error) { return m.client.ReadLog(ctx, path) })

	walk, err := walkCopy(stored, head, tree, followers)
	if err != nil {
		return 0, explain(err)
	}
	known := walk.tree.size
	if known == head.Size {
		return 0, nil
	}
	stored.truncate(known)
	err = tree.Leaves(known, func(_ int64, leaf logwire.Leaf) error {
		walk.add(leaf)
		stored.append(leaf)
		return nil
	})
	return head.Size - known, explain(err)
}

// walkCopy returns a walk that has taken in the stored leaves, if the checkpoint's tree starts with them.
//
// If it does not, the walk is empty. That is no alarm: the copy may be damaged, and
// the checkpoint has already been compared with the one that the client keeps.
func walkCopy(stored *logCopy, head logwire.Checkpoint, tree *logwire.Tree, followers []*follower) (*walk, error) {
	walk := newWalk(followers)
	stored.read(head.Size, walk.add)
	if walk.tree.size == 0 {
		return walk, nil
	}
	err := tree.Extends(logwire.Checkpoint{Origin: head.Origin, Size: walk.tree.size, Root: walk.tree.root()})
	if errors.Is(err, logwire.ErrFork) {
		return newWalk(followers), nil
	}
	return walk, err
}

func explain(err error) error {
	if errors.Is(err, logwire.ErrBadTile) {
		return fmt.Errorf("the log is not sound: %w; tell the registry's operator, "+
			"since its database or a cache in front of it is at fault", err)
	}
	return err
}
