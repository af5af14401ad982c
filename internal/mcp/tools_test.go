package mcp

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

func newServer(t testing.TB, config Config) *Server {
	t.Helper()
	if config.Log = io.Discard; config.Groups == nil {
		config.Groups = Groups()
	}
	s, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func confine(t testing.TB, folders ...string) safefile.FS {
	t.Helper()
	files, err := safefile.Confine(folders)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A client is the SDK's own, connected through our stdio transport.
type client struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, config Config) client {
	t.Helper()
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	s := newServer(t, config)
	go func() { toClient.CloseWithError(s.ServeStdio(t.Context(), fromClient, toClient)) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t}
}

type args map[string]any

func (c client) call(name string, arguments args) (result *sdk.CallToolResult, blocks []string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	for _, block := range result.Content {
		blocks = append(blocks, block.(*sdk.TextContent).Text)
	}
	return result, blocks
}

// answers returns the blocks of a call that must not be an error.
func (c client) answers(name string, arguments args) []string {
	c.t.Helper()
	result, blocks := c.call(name, arguments)
	if result.IsError {
		c.t.Fatalf("%s failed: %s", name, blocks)
	}
	return blocks
}

func (c client) refuses(name string, arguments args, want string) {
	c.t.Helper()
	if result, blocks := c.call(name, arguments); !result.IsError || len(blocks) != 1 || !strings.Contains(blocks[0], want) {
		c.t.Errorf("%s: got %.300q, want an error with %q", name, blocks, want)
	}
}

func (c client) tools() (tools []*sdk.Tool) {
	for tool, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		tools = append(tools, tool)
	}
	return tools
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.2000s", want, text)
		}
	}
}

func TestToolsSuitEveryClient(t *testing.T) {
	unportable := regexp.MustCompile(`"(anyOf|oneOf|allOf|\$ref)"|"type":\[|:true|\{"type":"array"\}`)
	for _, tool := range connect(t, Config{}).tools() {
		text, _ := json.Marshal(tool.InputSchema)
		if unportable.Match(text) || !regexp.MustCompile(`^[a-z0-9_]{1,30}$`).MatchString(tool.Name) || tool.OutputSchema != nil {
			t.Errorf("%s: %s", tool.Name, text)
		}
		for name, property := range testkit.JSON[schema](t, text).Properties {
			if property.Type == "" || property.Description == "" || (property.Type == "array") != (property.Items != nil) {
				t.Errorf("%s: %s is %+v", tool.Name, name, property)
			}
		}
		if !regexp.MustCompile(`(?i)do not|never`).MatchString(tool.Description) {
			t.Errorf("%s does not say when not to use it", tool.Name)
		}
	}
}

func TestGroups(t *testing.T) {
	c := connect(t, Config{Groups: []string{"nomue"}})
	if tools := c.tools(); len(tools) != 1 || tools[0].Name != "verify_nomue_record" || !tools[0].Annotations.ReadOnlyHint {
		t.Errorf("got %+v", tools)
	}
	if offered, _ := json.Marshal(c.InitializeResult().Capabilities); string(offered) != `{"tools":{}}` {
		t.Errorf("the capabilities are %s", offered)
	}
}

func TestVerifyNomueRecord(t *testing.T) {
	c, record := connect(t, Config{}), testkit.Example(t, "seedlings.json")
	for text, exitCode := range map[string]float64{string(record): 0, string(testkit.Replace(t, record, "15.8", "18.5")): 2, "": 2, "{}": 3} {
		result, blocks := c.call("verify_nomue_record", args{"record_json": text})
		structured, _ := json.Marshal(result.StructuredContent)
		if sorted, _ := json.Marshal(testkit.JSON[any](t, []byte(blocks[0]))); result.IsError || string(structured) != string(sorted) {
			t.Errorf("the two forms differ: %s and %s", structured, blocks[0])
		}
		for key, want := range map[string]any{
			"verifier-exit-code": exitCode, "record-json-sha256": digestOf([]byte(text)), "verifier-stdout-sha256": digestOf([]byte(blocks[0])),
		} {
			if got := result.Meta[nomueMeta+key]; got != want {
				t.Errorf("%s is %v, want %v", key, got, want)
			}
		}
		if explained := len(blocks) == 2; explained != (exitCode != 0) {
			t.Errorf("exit %v came with %d blocks", exitCode, len(blocks))
		}
	}

	c.refuses("verify_nomue_record", args{}, "exactly one")
	c.refuses("verify_nomue_record", args{"record_json": "{}", "file_path": "a"}, "exactly one")
	c.refuses("verify_nomue_record", args{"record_json": json.RawMessage(record)}, "lost its exact bytes")
	c.refuses("verify_nomue_record", args{"record": "{}"}, "not an argument")
	result, _ := c.call("verify_nomue_record", args{"file_path": "absent.json"})
	if result.StructuredContent != nil || result.Meta[nomueMeta+"adapter-error-code"] != "file_read_error" || result.Meta[nomueMeta+"verifier-exit-code"] != nil {
		t.Errorf("an unreadable path gave %+v", result)
	}
}

func TestKnobeVerify(t *testing.T) {
	c, note := connect(t, Config{}), string(testkit.Example(t, "notes.knobe.md"))
	blocks := c.answers("knobe_verify", args{"text": note, "file_path": "ignored", "other": 1})
	contains(t, blocks[1], `"body_verified": "yes"`, "\"exit_code\": 0\n}")
	contains(t, c.answers("knobe_verify", args{"text": note + "P.S."})[0], "state: verified", "text_after_seal")
	absolute, _ := filepath.Abs("absent")
	contains(t, c.answers("knobe_verify", args{"file_path": "absent"})[0], "unreadable", absolute)
	c.refuses("knobe_verify", args{"text": ""}, "file_path")
}

func TestVerifyFilePagesAFolderWithFailuresFirst(t *testing.T) {
	c, folder, note := connect(t, Config{}), t.TempDir(), testkit.Example(t, "notes.knobe.md")
	for i := range 60 {
		testkit.Write(t, folder, strconv.Itoa(i)+".knobe.md", note)
	}
	testkit.Write(t, folder, "z.knobe.md", testkit.Replace(t, note, "2.4", "4.2"))
	var paths []string
	for offset := 0; ; {
		blocks := c.answers("verify_file", args{"file_path": folder, "offset": strconv.Itoa(offset)})
		contains(t, blocks[0], "Gate: fail. 60 passed, 1 failed.", "Not checked:")
		if size := len(blocks[0]) + len(blocks[1]); size > 10_000 {
			t.Errorf("a page has %d bytes", size)
		}
		page := testkit.JSON[reportPage](t, []byte(blocks[1]))
		for _, file := range page.Files {
			paths = append(paths, filepath.Base(file.Path))
		}
		if offset = page.NextOffset; offset == 0 {
			break
		}
		contains(t, blocks[0], "call again with offset "+strconv.Itoa(offset))
	}
	if paths[0] != "z.knobe.md" || len(slices.Compact(slices.Sorted(slices.Values(paths)))) != 61 || len(paths) != 61 {
		t.Errorf("got %v", paths)
	}
	contains(t, c.answers("verify_file", args{"file_path": folder, "exclude": `["z.*"]`})[0], "Gate: pass")
}

type reportPage struct {
	Files      []verify.Result
	NextOffset int      `json:"next_offset"`
	NotAsked   []string `json:"not_asked"`
}

func TestAnEmptyArgumentIsSaidToCheckNothing(t *testing.T) {
	c := connect(t, Config{})
	note := string(testkit.Example(t, "notes.knobe.md"))
	for want, arguments := range map[string]args{
		"no hash was checked":             {"text": note, "expect_hash": ""},
		"no action was checked":           {"text": note, "permits": ""},
		"accept_conditions had no effect": {"text": note, "accept_conditions": true},
	} {
		blocks := c.answers("verify_file", arguments)
		contains(t, blocks[0], "Gate: pass", want)
		contains(t, strings.Join(testkit.JSON[reportPage](t, []byte(blocks[1])).NotAsked, ""), want)
	}
	if plain := c.answers("verify_file", args{"text": note}); strings.Contains(plain[1], "not_asked") {
		t.Errorf("no argument was empty: %s", plain[1])
	}
	wrong := args{"text": note, "expect_hash": strings.Repeat("0", 64)}
	contains(t, c.answers("verify_file", wrong)[0], "Gate: fail", "unexpected_hash")
}

func TestRootConfinesEveryTool(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	note := testkit.Example(t, "notes.knobe.md")
	testkit.Write(t, inside, "a.knobe.md", note)
	paths := []string{testkit.Write(t, outside, "a.knobe.md", note), outside}
	if os.Symlink(paths[0], filepath.Join(inside, "link.knobe.md")) == nil {
		paths = append(paths, "link.knobe.md")
	}
	c := connect(t, Config{Files: confine(t, inside)})
	contains(t, c.answers("verify_file", args{"file_path": "a.knobe.md"})[0], "Gate: pass")
	for _, path := range paths {
		for _, name := range []string{"verify_file", "knobe_verify", "verify_nomue_record"} {
			_, blocks := c.call(name, args{"file_path": path})
			contains(t, blocks[0], "outside the allowed folders")
		}
	}
}

func TestExpand(t *testing.T) {
	for path, want := range map[string]string{
		"~": "/home", "~/a": "/home/a", "~MyFolder/a": "~MyFolder/a", "a/~/b": "a/~/b",
		"file:///a%20b": "/a b", "file://localhost/a": "/a", "file://other/a": "file://other/a", "file:///c%3A/temp": "c:/temp",
	} {
		if got := decodeFileURI(expandHome(path, "/home", true), true); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
