//go:build unix

package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestSpecialFilesAreRefusedWithoutWaiting(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	loop := filepath.Join(t.TempDir(), "loop")
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.Symlink(loop, loop)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		fifo: "pipe", "/dev/zero": "device", loop: "loop", loop + "x": "no such file",
	} {
		if _, err := Read(path, 100); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	if err := Write(loop, nil, WriteOptions{Overwrite: true}); err == nil {
		t.Error("a link was replaced")
	}
}

func TestModes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	for _, options := range []WriteOptions{{Private: true}, {Overwrite: true}} {
		if err := Write(path, []byte("x"), options); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
			t.Errorf("after %+v the mode is %v", options, info.Mode())
		}
	}
}

func TestConfine(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	testkit.Write(t, inside, "mine", []byte("mine"))
	secret := testkit.Write(t, outside, "secret", []byte("secret"))
	if err := os.Symlink(outside, filepath.Join(inside, "link")); err != nil {
		t.Fatal(err)
	}
	files, err := Confine([]string{inside})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"mine", filepath.Join(inside, "mine")} {
		if data, err := files.Read(path, 100); err != nil || string(data) != "mine" {
			t.Errorf("%s: %q, %v", path, data, err)
		}
	}
	for _, path := range []string{
		secret, "link/secret", "../" + filepath.Base(outside) + "/secret", inside + "-twin/secret",
	} {
		if _, err := files.Read(path, 100); err == nil || !strings.Contains(err.Error(), "outside the allowed folders") {
			t.Errorf("reading %s: %v", path, err)
		}
		if err := files.Write(path, []byte("x"), WriteOptions{Overwrite: true}); err == nil {
			t.Errorf("%s was written", path)
		}
	}
	if nothing, _ := Confine(nil); !errors.Is(nothing.Write(secret, nil, WriteOptions{Overwrite: true}), ErrOutside) {
		t.Error("an FS without folders wrote a file")
	}
}

func TestAReplacedFileKeepsItsOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chown(path, 1234, 4321)); err != nil {
		t.Skip("only root can give a file away")
	}
	if err := Write(path, []byte("new"), WriteOptions{Overwrite: true}); err != nil {
		t.Fatal(err)
	}
	var now syscall.Stat_t
	if err := syscall.Stat(path, &now); err != nil || now.Uid != 1234 || now.Gid != 4321 {
		t.Errorf("the owner is %d:%d, %v", now.Uid, now.Gid, err)
	}
}
