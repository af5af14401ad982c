package verify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// A filler is seekable content of any size that takes no memory: one line, repeated.
func filler(line string, size int64) *io.SectionReader {
	return io.NewSectionReader(repeated(line), 0, size)
}

type repeated string

func (r repeated) ReadAt(p []byte, offset int64) (int, error) {
	start := int(offset % int64(len(r)))
	filled := copy(p, r[start:]+r[:start])
	for filled < len(p) {
		filled += copy(p[filled:], p[:filled])
	}
	return len(p), nil
}

// asStream hides that content can seek.
func asStream(content io.Reader) io.Reader { return struct{ io.Reader }{content} }

func hashOf(content io.Reader) string {
	hash := sha256.New()
	_, _ = io.Copy(hash, content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func TestReaderAgreesWithBytes(t *testing.T) {
	longNote, err := knobe.Create(knobe.Draft{Title: "Long", License: "MIT", Body: strings.Repeat("A line.\n", 900_000)})
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"empty":                      nil,
		"a Record":                   testkit.Example(t, "seedlings.json"),
		"a seal far from the start":  longNote.Bytes(),
		"the same, edited":           testkit.Replace(t, longNote.Bytes(), "A line", "A lime"),
		"exactly one head of a text": bytes.Repeat([]byte("a"), headSize),
		"a long text":                bytes.Repeat([]byte("a,b\n"), smallSize/3),
		"a long binary":              make([]byte, smallSize+1),
	} {
		want := checkNamed(t, "file.md", data)
		for _, content := range []io.Reader{bytes.NewReader(data), asStream(bytes.NewReader(data))} {
			got := Reader(t.Context(), "file.md", content, Policy{})
			if outline(got) != outline(want) || got.Format != want.Format || got.SealedHash != want.SealedHash {
				t.Errorf("%s from %T: got %s, want %s", name, content, outline(got), outline(want))
			}
		}
	}
}

func TestASealIsFoundWhereverAWindowEnds(t *testing.T) {
	note := testkit.Example(t, "notes.knobe.md")
	seal := note[bytes.Index(note, []byte("-----BEGIN")):][:45]
	const endOfSeventhWindow = headSize + 7<<20
	for cut := 0; cut <= len(seal); cut += 9 {
		data := slices.Concat(bytes.Repeat([]byte("x"), endOfSeventhWindow-cut), seal, []byte("\nMore."))
		found, err := findTraces("file", data[:headSize], bytes.NewReader(data[headSize:]))
		if !found || err != nil {
			t.Errorf("cut after %d bytes: got %v, %v", cut, found, err)
		}
	}
}

func TestOtherFilesAreStreamed(t *testing.T) {
	const binary, text = "%PDF\x00\x01", "a,1.5\n"
	for _, c := range []struct {
		line     string
		size     int64
		seekable bool
	}{
		{binary, MaxSize + 1, true},
		{binary, MaxSize / 2, false},
		{text, MaxSize / 2, true},
	} {
		policy := Policy{ExpectHash: hashOf(filler(c.line, c.size))}
		var content io.Reader = filler(c.line, c.size)
		if !c.seekable {
			content = asStream(content)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result := Reader(t.Context(), "file", content, policy)
		runtime.ReadMemStats(&after)

		if result.Gate != Pass || result.Format != RawBytes || result.SHA256 != policy.ExpectHash {
			t.Errorf("%+v: got %+v", c, result)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 4<<20 {
			t.Errorf("%+v: %d bytes were allocated", c, allocated)
		}
		if got := outline(Reader(t.Context(), "file", filler(c.line, c.size-1), policy)); got != "fail unexpected_hash" {
			t.Errorf("%+v, one byte short: got %s", c, got)
		}
	}
}

func TestCancellingStopsALongRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	endless := filler("\x00", 1<<60)
	result := Reader(ctx, "file", endless, Policy{ExpectHash: strings.Repeat("0", 64)})
	if got := outline(result); got != "unchecked cannot_read" {
		t.Errorf("got %s", got)
	}
}

func TestAReadErrorIsNeitherAPassNorAMismatch(t *testing.T) {
	const size = 1 << 20
	for _, policy := range []Policy{
		{ExpectHash: hashOf(filler("\x00", size))},
		{Signatures: signatureOf{hashOf(filler("\x00", size))}},
	} {
		content := io.MultiReader(filler("\x00", size), iotest.ErrReader(errors.New("the disk failed")))
		if got := outline(Reader(t.Context(), "file", content, policy)); got != "unchecked cannot_read" {
			t.Errorf("got %s", got)
		}
	}
}
