//go:build unix

package benchmarks

import (
	"crypto/sha512"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// largeSignatureTarget is for a file of 2 GiB, beside hashing it with the signature's own SHA-512.
var largeSignatureTarget = target{ratio: 1.2, peakMiB: 32}

func BenchmarkLargeSignature(b *testing.B) {
	p := buildPrograms(b)
	folder := b.TempDir()
	// The file is sparse, so that the disk's speed does not hide the command's.
	image := testkit.Write(b, folder, "disk.img", nil)
	if err := os.Truncate(image, 2<<30); err != nil {
		b.Fatal(err)
	}
	key := filepath.Join(folder, "key")
	commandStep(b, 0, testkit.Program(b, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key)()
	signers := testkit.Write(b, folder, "signers", slices.Concat([]byte("lab "), testkit.Read(b, key+".pub")))
	commandStep(b, 0, p.assay, "sign", image, "--key", key)()

	hash := func() {
		file, err := os.Open(image)
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		if _, err := io.Copy(sha512.New(), file); err != nil {
			b.Fatal(err)
		}
	}
	check := []string{"verify", "--signers", signers, image}
	compare(b, largeSignatureTarget, commandStep(b, 0, p.assay, check...), hash)
	p.reportPeak(b, largeSignatureTarget, nil, check...)
}
