package tests

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

// The cap is on the data segment, which on Linux covers the heap. A cap on address space
// would also count what Go reserves and never uses. The limit on processor time is far
// above what a refusal takes, and far below what reading on would.
const capped = `ulimit -d 524288 && ulimit -t 10 && exec "$0" "$@"`

func TestEachLimitRefusesUnderAMemoryCap(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	d.env = append(d.env, "HOME="+t.TempDir())
	// Huge files are sparse, so that they cost no disk.
	for name, start := range map[string]string{
		"huge.json": `{"$schema":"urn:nomue:schema:record:`, "huge.knobe.md": "---\n", "huge.csv": "kind,id\n", "huge": "", "r.json.sig": "",
	} {
		d.write(name, []byte(start))
		if err := os.Truncate(filepath.Join(d.folder, name), 8<<30); err != nil {
			t.Fatal(err)
		}
	}
	sealing := func(payload string) string {
		return envelope.Begin + "\n" + base64.StdEncoding.EncodeToString([]byte(payload)) + "\n" + envelope.End
	}
	for name, content := range map[string]string{
		"deep.json":      strings.Repeat("[", 2_600_000) + strings.Repeat("]", 2_600_000),
		"string.json":    `["` + strings.Repeat("x", 5_000_000) + `"]`,
		"many.json":      `{"payload":{"dataset":{"observations":[` + strings.Repeat("0,", 2_500_000) + `0]}}}`,
		"deep.knobe.md":  sealing(strings.Repeat("[", 45_000_000)),
		"digit.knobe.md": sealing(`{"a":` + strings.Repeat("1", 45_000_000) + "}"),
		"rows.csv":       "g,y\n" + strings.Repeat("a,1\n", 15_000_000),
		"front.md":       "---\n" + strings.Repeat("a: b\n", 10_000_000) + "---\n",
		"line.jsonl":     `{"kind":"product","name":"` + strings.Repeat("x", 50_000_000) + `"}`,
		"r.json":         string(testkit.Example(t, "seedlings.json")),
	} {
		d.write(name, []byte(content))
	}
	d.newKey("key", "ed25519", "")

	create := "nomue create --group g --outcome y --unit-type u --independent "
	for _, test := range []struct {
		args     string
		exitCode int
		want     string
	}{
		{"nomue verify huge.json", 4, "file_size"},
		{"nomue verify deep.json", 4, "nesting_depth"},
		{"nomue verify string.json", 4, "string_length"},
		{"nomue verify many.json", 4, "observation_count"},
		{"knobe verify huge.knobe.md", 2, "64 MiB"},
		{"knobe verify --json deep.knobe.md", 2, "nesting_too_deep"},
		{"knobe verify digit.knobe.md", 2, "too many digits"},
		{"verify huge.json huge.knobe.md deep.knobe.md", 1, "0 passed, 3 failed"},
		{"knobe create front.md", 2, "256 KiB"},
		{create + "huge.csv", 2, "64 MiB"},
		{create + "rows.csv", 2, "at most 10000"},
		{"verify --signers huge r.json", 2, "16 MiB"},
		{"verify --signers allowed r.json", 2, "65536 bytes"},
		{"registry import --data data line.jsonl", 2, "limit"},
		{"mcp install cursor --config huge", 2, "64 MiB"},
	} {
		stdout, stderr := d.exec(test.exitCode, nil, "sh", append([]string{"-c", capped, d.binary}, strings.Fields(test.args)...)...)
		mustContain(t, stdout+stderr, test.want)
	}

	// A line larger than the cap itself costs one reply.
	const longLine = `{ head -c 600000000 /dev/zero; echo; echo '{"jsonrpc":"2.0","id":1,"method":"ping"}'; } | `
	stdout, _ := d.exec(0, nil, "sh", "-c", longLine+"{ "+capped+"; }", d.binary, "mcp")
	mustContain(t, stdout, "limit of 16 MiB", `"id":1,"result"`)

	// The cap is real: the same shell cannot hold more than it.
	d.exec(1, nil, "sh", "-c", capped, "dd", "if=/dev/zero", "of=/dev/null", "count=1", "bs="+strconv.Itoa(600<<20))
}

func TestVerifyingFilesOpensNoSocket(t *testing.T) {
	d, strace := newDesk(t, testkit.Binary(t)), testkit.Program(t, "strace")
	if err := os.CopyFS(filepath.Join(d.folder, "files"), os.DirFS(testkit.Repo("examples"))); err != nil {
		t.Fatal(err)
	}
	d.write("files/answer.json", testkit.Read(t, testkit.Repo("internal", "trust", "testdata", "v1", "answer.json")))
	d.newKey("key", "ed25519", "")
	d.assay(0, "sign", "files/notes.knobe.md", "--key", "key")
	// A registry is configured, so only the absence of --registry keeps assay from asking it.
	_, registry := registrytest.ServeToEnvironment(t)
	d.env = append(d.env, "NPC_VERIFY_API_URL="+registry.URL, "NPC_VERIFY_API_KEY="+os.Getenv("NPC_VERIFY_API_KEY"))

	opensSockets := func(exitCode int, stdin, args string) bool {
		d.exec(exitCode, []byte(stdin), strace, append([]string{"-f", "-o", "trace", "-e", "trace=%network", d.binary}, strings.Fields(args)...)...)
		return bytes.Contains(d.read("trace"), []byte("socket("))
	}
	call := initializeMCP + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"verify_file","arguments":{"file_path":"files"}}}`
	for args, exitCode := range map[string]int{
		"verify files": 1, "verify --format html --signers allowed --permits train files": 2, "mcp": 0,
		"nomue verify files/seedlings.json": 0, "knobe verify files/notes.knobe.md": 0, "knobe lineage files": 0,
	} {
		if opensSockets(exitCode, call, args) {
			t.Errorf("assay %s opened a socket:\n%s", args, d.read("trace"))
		}
	}
	if !opensSockets(2, "", "verify --registry files/notes.knobe.md") {
		t.Error("the trace shows no socket even when the registry is asked")
	}
}
