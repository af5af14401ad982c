package registry

import (
	"bufio"
	"context"
	"io"

	"github.com/assay/assay/internal/registry/store"
)

// Export writes the newest version of every record as JSON Lines, from one snapshot.
// Importing them into an empty registry gives the same answers, under that registry's keys.
func (r *Registry) Export(ctx context.Context, to io.Writer) error {
	r.warnOfMismatch(ctx)
	r.warnOfLostRevocation(ctx)
	out := bufio.NewWriter(to)
	err := r.store.Current(ctx, func(entry store.Entry) error {
		item, err := entry.Item()
		if err != nil {
			return err
		}
		_, err = out.Write(item.Export())
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
