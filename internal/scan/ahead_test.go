package scan

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
	return data
}

func TestReadingAheadGivesEveryByteInOrder(t *testing.T) {
	for _, size := range []int{0, 1, aheadSize - 1, aheadSize, 3*aheadSize + 7} {
		data := randomBytes(size)
		if err := iotest.TestReader(&aheadReader{source: bytes.NewReader(data)}, data); err != nil {
			t.Errorf("%d bytes: %.200v", size, err)
		}
	}
}

func TestASeekSeesAChangeToWhatWasReadAhead(t *testing.T) {
	data := randomBytes(3 * aheadSize)
	reader := &aheadReader{source: bytes.NewReader(data)}
	const here = 10
	if _, err := io.CopyN(io.Discard, reader, here); err != nil {
		t.Fatal(err)
	}
	if position, err := reader.Seek(0, io.SeekCurrent); position != here || err != nil {
		t.Fatalf("the position is %d, %v", position, err)
	}
	data[here]++
	data[aheadSize+here]++
	if rest, err := io.ReadAll(reader); err != nil || !bytes.Equal(rest, data[here:]) {
		t.Errorf("the rest is not the file as it is now: %v", err)
	}
}

func TestAnErrorAheadComesAfterTheBytesBeforeIt(t *testing.T) {
	data := randomBytes(aheadSize + 7)
	broken := errors.New("bad sector")
	source := struct {
		io.Reader
		io.Seeker
	}{Reader: iotest.DataErrReader(io.MultiReader(bytes.NewReader(data), iotest.ErrReader(broken)))}
	if read, err := io.ReadAll(&aheadReader{source: source}); !errors.Is(err, broken) || !bytes.Equal(read, data) {
		t.Errorf("read %d of %d bytes, and then %v", len(read), len(data), err)
	}
}
