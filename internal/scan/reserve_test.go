package scan

import (
	"os"
	"sync"
	"testing"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
)

// sparseFile returns a file of some size that takes no room on the disk.
func sparseFile(t *testing.T, size int64) string {
	path := testkit.Write(t, t.TempDir(), "large", nil)
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReserveHoldsTheSizeOfAllItsFiles(t *testing.T) {
	quarter := sparseFile(t, maxInMemory/4)
	release, err := Reserve(t.Context(), safefile.FS{}, []string{quarter, quarter + "-absent", quarter})
	if err != nil {
		t.Fatal(err)
	}
	if inMemory().TryAcquire(maxInMemory/2 + 1) {
		t.Fatal("less than the two files was reserved")
	}
	release()
	if !inMemory().TryAcquire(maxInMemory) {
		t.Fatal("not all was released")
	}
	inMemory().Release(maxInMemory)
}

// Callers that took these files one at a time would each hold one, and wait for ever for the next.
func TestCallersThatEachNeedMoreThanTheBudgetAllFinish(t *testing.T) {
	half := sparseFile(t, maxInMemory/2)
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			release, err := Reserve(t.Context(), safefile.FS{}, []string{half, half, half})
			if err != nil {
				t.Error(err)
				return
			}
			release()
		})
	}
	callers.Wait()
}
