package trust

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

func someKey(fill byte) ed25519.PublicKey { return bytes.Repeat([]byte{fill}, ed25519.PublicKeySize) }

func TestVersionOnePins(t *testing.T) {
	pins, err := PinFile{"testdata/v1/pins.json"}.All()
	if err != nil || len(pins) != 1 {
		t.Fatal(pins, err)
	}
	for _, pin := range pins {
		if !pin.Binds || len(pin.Retired) != 1 || pin.Retired[0].RetiredAt.IsZero() {
			t.Errorf("got %+v", pin)
		}
	}
	if !bytes.Equal(EncodePins(pins), testkit.Read(t, "testdata/v1/pins.json")) {
		t.Error("the format has changed")
	}
}

func TestADamagedPinFileIsLeftAlone(t *testing.T) {
	good := testkit.Read(t, "testdata/v1/pins.json")
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "damaged"},
		{good[:len(good)/2], "damaged"},
		{[]byte(`{"schema":"assay.pins/1"}`), "damaged"},
		{testkit.Replace(t, good, `"public_key": "`, `"public_key": "AAAA`), "damaged"},
		{testkit.Replace(t, good, `"binds"`, `"bounds"`), "damaged"},
		{testkit.Replace(t, good, "pins/1", "pins/2"), "newer assay"},
	} {
		file := PinFile{testkit.Write(t, t.TempDir(), "pins.json", c.content)}
		_, loadErr := file.Load("https://a.example")
		for _, err := range []error{loadErr, file.Approve("https://a.example", someKey(1), false), file.Forget("https://a.example")} {
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), file.Path) {
				t.Errorf("%s: got %v", c.content, err)
			}
		}
		if !bytes.Equal(testkit.Read(t, file.Path), c.content) {
			t.Error("the file was replaced")
		}
	}
}

// Each call opens the lock file anew, so goroutines exclude each other as processes do.
func TestConcurrentUpdatesAreAllKept(t *testing.T) {
	file := PinFile{filepath.Join(t.TempDir(), "new", "pins.json")}
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() {
			if err := file.Approve(fmt.Sprintf("https://%d.example", i), someKey(1), false); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if pins, err := file.All(); err != nil || len(pins) != 16 {
		t.Errorf("got %d pins, %v", len(pins), err)
	}
}

func TestApproveRetiresTheOldKey(t *testing.T) {
	const url = "https://a.example"
	file := PinFile{filepath.Join(t.TempDir(), "pins.json")}
	if err := errors.Join(file.Approve(url, someKey(1), false), file.Approve(url, someKey(2), false), file.Approve(url, someKey(2), false)); err != nil {
		t.Fatal(err)
	}
	if err := file.Approve(url, someKey(1), false); err == nil {
		t.Error("a retired key was approved")
	}
	if err := file.Update(url, func(npc.Pin) (npc.Pin, error) { return npc.Pin{}, errors.ErrUnsupported }); err == nil {
		t.Error("the error was lost")
	}
	if pin, _ := file.Load(url); !pin.Current.Public.Equal(someKey(2)) || len(pin.Retired) != 1 {
		t.Errorf("got %+v", pin)
	}
}
