package clients

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

var entry = Entry{`C:\Program Files\assay "1".exe`, []string{"mcp"}}

const command = `"C:\\Program Files\\assay \"1\".exe"`

func client(t testing.TB, name string) Client {
	c, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var roundTrips = []struct{ client, before, after string }{
	{"Cursor", "{\n    \"mcpServers\": {}\n}\n",
		"{\n    \"mcpServers\": {\n        \"assay\": {\n            \"command\": " + command + ",\n            \"args\": [\"mcp\"]\n        }\n    }\n}\n"},
	{"vs-code", "// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"a\": {\"n\": 1.0}, // first\r\n\t},\r\n}",
		"// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"a\": {\"n\": 1.0}, // first\r\n\t\t\"assay\": {\r\n\t\t\t\"type\": \"stdio\",\r\n\t\t\t\"command\": " + command +
			",\r\n\t\t\t\"args\": [\"mcp\"]\r\n\t\t},\r\n\t},\r\n}"},
	{"gemini-cli", "{\n  \"mcpServers\": {\n    \"a\": {} // last\n  },\n  \"id\": 12345678901234567890\n}\n",
		"{\n  \"mcpServers\": {\n    \"a\": {}, // last\n    \"assay\": {\n      \"command\": " + command + ",\n      \"args\": [\"mcp\"]\n    }\n  },\n  \"id\": 12345678901234567890\n}\n"},
	{"codex", "# mine\nnote = '''\n[mcp_servers.assay]\n'''\n\n[mcp_servers.other]\ncommand = \"x\"\n",
		"# mine\nnote = '''\n[mcp_servers.assay]\n'''\n\n[mcp_servers.other]\ncommand = \"x\"\n\n[mcp_servers.assay]\ncommand = " + command + "\nargs = [\"mcp\"]\n"},
}

func TestInstallThenUninstall(t *testing.T) {
	for _, test := range roundTrips {
		c, path := client(t, test.client), testkit.Write(t, t.TempDir(), "settings", []byte("\uFEFF"+test.before))
		for i, step := range []struct {
			entry   *Entry
			changed bool
			want    string
		}{{&entry, true, test.after}, {&entry, false, test.after}, {nil, true, test.before}, {nil, false, test.before}} {
			change, err := c.Apply(path, step.entry)
			if got := string(testkit.Read(t, path)); err != nil || got != step.want || change.Changed != step.changed || (change.Backup != "") != step.changed {
				t.Errorf("%s, step %d: got %+v, %v and\n%s", test.client, i, change, err, got)
			}
		}
		if first := string(testkit.Read(t, path+".bak")); first != "\uFEFF"+test.before {
			t.Errorf("%s: the first backup holds %q", test.client, first)
		}
	}
}

func TestAnExistingEntryKeepsTheUsersOwnSettings(t *testing.T) {
	for _, test := range []struct{ client, before string }{
		{"cline", `{"mcpServers": {"assay": {"command": "old", /* why */ "args": ["mcp", "--read-only"], "env": {"A": "b"}}}}`},
		{"codex", "[mcp_servers.\"assay\"]\nargs = [\n  'mcp', # one\n  '--read-only',\n]\ncommand = \"old\" # why\n\n[mcp_servers.assay.env]\nA = 'b'\n"},
	} {
		c := client(t, test.client)
		if got, err := c.rewrite([]byte(test.before), &entry); err != nil || string(got) != strings.Replace(test.before, `"old"`, command, 1) {
			t.Errorf("got %s, %v", got, err)
		}
		if got, err := c.rewrite([]byte(test.before), nil); err != nil || bytes.Contains(got, []byte("assay")) {
			t.Errorf("uninstalling gave %s, %v", got, err)
		}
	}
}

func TestInstallingAgainDropsNoFlag(t *testing.T) {
	for _, test := range []struct{ old, given, want string }{
		{`"mcp","--root","/a","--root=/b","--read-only"`, "mcp --tools knobe", "mcp --root /a --root=/b --read-only --tools knobe"},
		{`"mcp","--root","/a","--root=/b","--read-only"`, "mcp --root /c", "mcp --read-only --root /c"},
		{`"run","--rm","assay","mcp","--root","/d"`, "mcp", "mcp --root /d"},
		{`"--yes","other"`, "mcp", "mcp"},
	} {
		path := testkit.Write(t, t.TempDir(), "settings", []byte(`{"mcpServers": {"assay": {"args": [`+test.old+`]}}}`))
		change, err := client(t, "cursor").Apply(path, &Entry{"assay", strings.Fields(test.given)})
		want := strings.Fields(test.want)
		if err != nil || !slices.Equal(change.Args, want) || !bytes.Contains(testkit.Read(t, path), encode(want)) {
			t.Errorf("%s over %s: got %q, %v", test.given, test.old, change.Args, err)
		}
	}
}

func TestUninstallingKeepsACommentBeforeTheComma(t *testing.T) {
	got, err := client(t, "cursor").rewrite([]byte("{\"mcpServers\":{\"assay\":{}\n// about y\n,\"y\":{}}}"), nil)
	if want := "{\"mcpServers\":{\n// about y\n\"y\":{}}}"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, test := range []struct{ client, content, want string }{
		{"cursor", "{\n\"mcpServers\": {", "line 2"},
		{"cursor", `[]`, "not an object"},
		{"cursor", `{"mcpServers": []}`, "not a table of servers"},
		{"cursor", `{"mcpServers": {}, "mcpServers": {}}`, "appears twice"},
		{"cursor", "\xFF\xFE{\x00}\x00", "not UTF-8"},
		{"codex", "[mcp_servers.assay]\nurl = 'https://assay.example'\n", "remote server"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", "mcp_servers = { other = { command = 'x' } }\n", "cannot edit safely"},
	} {
		path := testkit.Write(t, t.TempDir(), "settings", []byte(test.content))
		_, err := client(t, test.client).Apply(path, &entry)
		if files, _ := os.ReadDir(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), test.want) || len(files) != 1 || string(testkit.Read(t, path)) != test.content {
			t.Errorf("%q: got %v, want %s", test.content, err, test.want)
		}
	}
}

func TestClaudeDesktopFromTheWindowsStore(t *testing.T) {
	local := t.TempDir()
	t.Setenv("LOCALAPPDATA", local)
	for _, isPackaged := range []bool{false, true} {
		if isPackaged {
			testkit.Write(t, local, "Packages/Claude_abc/marker", nil)
		}
		if path, err := client(t, "claude-desktop").File(false); err != nil || strings.HasPrefix(path, local) != isPackaged {
			t.Errorf("got %s, %v", path, err)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for _, test := range roundTrips {
		f.Add(test.client == "codex", []byte(test.after))
	}
	f.Fuzz(func(t *testing.T, isTOML bool, text []byte) {
		c := client(t, map[bool]string{true: "codex", false: "vscode"}[isTOML])
		once, err := c.rewrite(text, &entry)
		if err != nil {
			return
		}
		if twice, err := c.rewrite(once, &entry); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("a second install gave %q, %v", twice, err)
		}
	})
}
