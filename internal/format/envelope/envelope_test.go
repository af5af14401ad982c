package envelope

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
)

// The oracles restate the rules in the slowest, plainest way.
var (
	blockPattern    = regexp.MustCompile(`(?sm)^` + Begin + `\n(.*?)\n` + End)
	blanksAtEnd     = regexp.MustCompile(`[ \t]+\n`)
	frontAndTheRest = regexp.MustCompile(`(?s)\A\x{FEFF}?---\r*\n(?:[^\n]*\n)*?---\r*(?:\n(.*))?\z`)
)

func holdToOracles(t rapid.TB, text string) {
	checkBlocks(t, text)
	checkBody(t, text)
	checkBodyHash(t, text)
}

func checkBlocks(t rapid.TB, text string) {
	layout := Scan([]byte(text))
	blocks := blockPattern.FindAllStringSubmatch(text, -1)
	if layout.Blocks != len(blocks) {
		t.Fatalf("got %+v, want the blocks %q", layout, blocks)
	}
	if len(blocks) > 0 && string(layout.Content.In([]byte(text))) != blocks[len(blocks)-1][1] {
		t.Fatalf("got %+v, want the last of the blocks %q", layout, blocks)
	}
}

func checkBody(t rapid.TB, text string) {
	data := []byte(text)
	lastBegin := max(strings.LastIndex(text, "\n"+Begin+"\n"), 0)
	want := frontAndTheRest.FindStringSubmatch(text[:lastBegin])
	body, found := Scan(data).Body(data)
	if found != (want != nil) || (found && string(body.In(data)) != want[1]) {
		t.Fatalf("got the body %v, %v; want %q", body, found, want)
	}
}

func checkBodyHash(t rapid.TB, text string) {
	normal := strings.TrimFunc(text, IsSpace)
	normal = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(normal)
	normal = blanksAtEnd.ReplaceAllString(normal, "\n")
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(normal)))
	if got := HashBody([]byte(text)); got != want {
		t.Fatalf("got the hash %s, want %s", got, want)
	}
}

func TestScanFollowsTheRules(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		Begin + "\n", "\n" + End, Begin, End, "---\n", "---", "\n", "\n", "\r", " ", "\t", "x", "\uFEFF", "\x1c",
	})
	testkit.Property(t, func(t *rapid.T) {
		for range 20 {
			start := rapid.SampledFrom([]string{"", "---\n"}).Draw(t, "start")
			holdToOracles(t, start+strings.Join(rapid.SliceOfN(piece, 0, 20).Draw(t, "pieces"), ""))
		}
	})
}

func FuzzScan(f *testing.F) {
	f.Add("---\na: b\n---\r\n\nbody \r\n\n" + Begin + "\ne30=\n" + End + " after\n")
	f.Add(Begin + "\n" + End + "\n" + Begin + "\n\n" + End)
	f.Fuzz(func(t *testing.T, text string) { holdToOracles(t, text) })
}

func BenchmarkScanManyBeginLines(b *testing.B) {
	data := []byte(strings.Repeat(Begin+"\n", 400_000))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Scan(data)
	}
}
