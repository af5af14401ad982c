package registry_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

func TestAListIsRevokedWholeOrNotAtAll(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		revoke := func(mode registry.Mode, ids ...string) (registry.RevokeResult, error) {
			return r.RevokeAll(t.Context(), record.Withdrawal{Kind: record.KindCredential, IDs: ids}, mode)
		}
		_, err := revoke(registry.Commit, "c-1", "C-1", "\x00", "c-old", "C-1")
		absent, ok := errors.AsType[*registry.AbsentError](err)
		if !ok || !slices.Equal(absent.Unknown, []string{"C-1", "\x00"}) {
			t.Errorf("got %v", err)
		}
		for _, mode := range []registry.Mode{registry.Rehearse, registry.Commit} {
			rt.Says(t, r, record.KindCredential, "c-1", `"status":"valid"`)
			result := rt.Must(revoke(mode, "c-1", "c-old", "c-1"))
			if !slices.Equal(result.Revoked, []string{"c-1", "c-old"}) || result.Already != nil {
				t.Errorf("got %+v", result)
			}
		}
		rt.Says(t, r, record.KindCredential, "c-1", `"status":"revoked"`)
		rt.Says(t, r, record.KindCredential, "c-old", `"status":"revoked"`)
		if problems := rt.Audit(t, r); problems != nil {
			t.Error(problems)
		}
	})
}

func TestEveryUnknownIDIsNamedUnlessTheWholeListIsWrong(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), rt.Records)
	ids := []string{"c-1"}
	for i := range 200 {
		ids = append(ids, fmt.Sprint("x-", i))
	}
	for kind, want := range map[record.Kind]string{
		record.KindCredential: `"x-198", "x-199";`,
		record.KindProduct:    `any of the 201 ids, such as "c-1", "x-0", "x-1";`,
	} {
		_, err := r.RevokeAll(t.Context(), record.Withdrawal{Kind: kind, IDs: ids}, registry.Commit)
		if !errors.Is(err, registry.ErrUnknown) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}
