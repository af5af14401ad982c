package registry_test

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	rt "github.com/assay/assay/internal/registry/registrytest"
)

// withoutRightToWrite runs read as an auditor who can read a data folder, but can make no file in it.
func withoutRightToWrite(t *testing.T, folder string, read func()) {
	chmod := func(path string, mode os.FileMode) {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
	}
	for _, pattern := range []string{"../..", "..", "registry.db", "checkpoints", "checkpoints/*"} {
		for _, path := range rt.Must(filepath.Glob(filepath.Join(folder, pattern))) {
			chmod(path, 0o755)
		}
	}
	chmod(folder, 0o555)
	defer chmod(folder, 0o700)

	// Root may write anywhere, so this thread uses files as another user. For anyone else, the calls do nothing.
	const nobody = 65534
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = syscall.Setfsuid(nobody)
	defer syscall.Setfsuid(os.Geteuid()) //nolint:errcheck // Linux reports no error
	if os.WriteFile(filepath.Join(folder, "probe"), nil, 0o600) == nil {
		t.Skip("this system lets the test write to a read-only folder")
	}
	if _, err := os.ReadDir(folder); err != nil {
		t.Skipf("another user cannot reach the temporary folder: %v", err)
	}
	read()
}

func TestAuditNeedsNoRightToWrite(t *testing.T) {
	place := rt.SQLite(t)
	makeAndClose(t, place)
	withoutRightToWrite(t, place.Data, func() {
		if problems := auditReadOnly(t, place); problems != nil {
			t.Error(problems)
		}
	})
	rt.Exec(t, place, `UPDATE entries SET stored_at = 0 WHERE seq = 1`)
	withoutRightToWrite(t, place.Data, func() {
		if problems := auditReadOnly(t, place); len(problems) != 1 {
			t.Errorf("after a change: %q", problems)
		}
	})
}
