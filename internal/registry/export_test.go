package registry

import (
	"context"

	"github.com/assay/assay/internal/registry/store"
)

// Lease is how long a server may go without reading the folder's checkpoint.
const Lease = lease

// Write lets a test make any change.
func (r *Registry) Write(ctx context.Context, change func(*store.Tx) error) error {
	return r.write(ctx, change)
}
