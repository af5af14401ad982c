package clients

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// entry has a command that needs escaping, and quotedCommand is how a file holds it.
var entry = Entry{Command: `C:\Program Files\assay "1".exe`, Args: []string{"mcp"}}

const (
	quotedCommand = `"C:\\Program Files\\assay \"1\".exe"`
	byteOrderMark = "\uFEFF"
)

func named(t testing.TB, name string) Client {
	t.Helper()
	c, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func writeSettings(t *testing.T, content string) string {
	t.Helper()
	return testkit.Write(t, t.TempDir(), "settings", []byte(content))
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// roundTrips are files without and with the entry.
var roundTrips = []struct{ client, without, with string }{
	{
		client: "Cursor",
		without: `{
    "mcpServers": {}
}
`,
		with: `{
    "mcpServers": {
        "assay": {
            "command": ` + quotedCommand + `,
            "args": ["mcp"]
        }
    }
}
`,
	},
	{
		client: "vs-code",
		without: withCRLF(`// mine
{
	"servers": {
		"a": {"n": 1.0}, // first
	},
}`),
		with: withCRLF(`// mine
{
	"servers": {
		"a": {"n": 1.0}, // first
		"assay": {
			"type": "stdio",
			"command": ` + quotedCommand + `,
			"args": ["mcp"]
		},
	},
}`),
	},
	{
		client: "gemini-cli",
		without: `{
  "mcpServers": {
    "a": {} // last

    // "b": {}
  },
  "id": 12345678901234567890
}
`,
		with: `{
  "mcpServers": {
    "a": {}, // last

    // "b": {}
    "assay": {
      "command": ` + quotedCommand + `,
      "args": ["mcp"]
    }
  },
  "id": 12345678901234567890
}
`,
	},
	{
		client:  "codex",
		without: codexSettings,
		with: codexSettings + `
[mcp_servers.assay]
command = ` + quotedCommand + `
args = ["mcp"]
`,
	},
}

// codexSettings has a string that only looks like the entry's header.
const codexSettings = `# mine
note = '''
[mcp_servers.assay]
'''

[mcp_servers.other]
command = "x"
`

func TestInstallThenUninstall(t *testing.T) {
	for _, test := range roundTrips {
		t.Run(test.client, func(t *testing.T) {
			c := named(t, test.client)
			path := writeSettings(t, byteOrderMark+test.without)
			install := func() (Change, error) { return c.Install(path, entry) }
			uninstall := func() (Change, error) { return c.Uninstall(path) }
			for _, step := range []struct {
				name    string
				do      func() (Change, error)
				changes bool
				want    string
			}{
				{"install", install, true, test.with},
				{"install again", install, false, test.with},
				{"uninstall", uninstall, true, test.without},
				{"uninstall again", uninstall, false, test.without},
			} {
				change, err := step.do()
				if err != nil || change.Changed != step.changes || (change.Backup != "") != step.changes {
					t.Errorf("%s: got %+v, %v", step.name, change, err)
				}
				if got := string(testkit.Read(t, path)); got != step.want {
					t.Errorf("%s: the file holds\n%s", step.name, got)
				}
			}
			if backup := string(testkit.Read(t, path+".bak")); backup != byteOrderMark+test.without {
				t.Errorf("the first backup holds %q", backup)
			}
		})
	}
}

func TestAFileOfCommentsKeepsThem(t *testing.T) {
	for _, before := range []string{"// mine", "/* mine */\n", "{} // mine"} {
		got, _, err := named(t, "cursor").withEntry([]byte(before), entry)
		if err != nil || !bytes.Contains(got, []byte(" mine")) || !bytes.Contains(got, []byte(quotedCommand)) {
			t.Errorf("%q: got %s, %v", before, got, err)
		}
	}
}

func TestAnExistingEntryKeepsTheUsersOwnSettings(t *testing.T) {
	for name, before := range map[string]string{
		"cline": `{"mcpServers": {"assay": {
			// which
			"command": "old", /* why */ "args": ["mcp", "--read-only"], "env": {"A": "b"}}}}`,
		"codex": `[mcp_servers."assay"]
args = [
  'mcp', # one
  '--read-only',
]
command = "old" # why

[mcp_servers.assay.env]
A = 'b'
`,
	} {
		c := named(t, name)
		got, _, err := c.withEntry([]byte(before), entry)
		if err != nil || string(got) != strings.Replace(before, `"old"`, quotedCommand, 1) {
			t.Errorf("%s: installing gave %s, %v", name, got, err)
		}
		got, err = c.withoutEntry([]byte(before))
		if err != nil || bytes.Contains(got, []byte("assay")) {
			t.Errorf("%s: uninstalling gave %s, %v", name, got, err)
		}
	}
}

func TestInstallingAgainDropsNoFlag(t *testing.T) {
	const confined = `"mcp","--root","/a","--root=/b","--read-only"`
	for _, test := range []struct{ old, given, want string }{
		{confined, "mcp --tools knobe", "mcp --root /a --root=/b --read-only --tools knobe"},
		{confined, "mcp --root /c", "mcp --read-only --root /c"},
		{`"run","--rm","assay","mcp","--root","/d"`, "mcp", "mcp --root /d"},
		{`"--yes","other"`, "mcp", "mcp"},
	} {
		path := writeSettings(t, `{"mcpServers": {"assay": {"args": [`+test.old+`]}}}`)
		change, err := named(t, "cursor").Install(path, Entry{Command: "assay", Args: strings.Fields(test.given)})
		want := strings.Fields(test.want)
		if err != nil || !slices.Equal(change.Args, want) || !bytes.Contains(testkit.Read(t, path), encode(want)) {
			t.Errorf("%s over %s: got %q, %v", test.given, test.old, change.Args, err)
		}
	}
}

func TestUninstallingKeepsTheCommentsAroundTheEntry(t *testing.T) {
	for before, want := range map[string]string{
		"\"assay\":{}\n// about y\n,\"y\":{}":   "\n// about y\n\"y\":{}",
		"\n// servers\n\"assay\":{},\n\"y\":{}": "\n// servers\n\"y\":{}",
		"\"y\":{},\n\"assay\":{} // the last\n": "\"y\":{} // the last\n",
	} {
		file := func(servers string) string { return `{"mcpServers":{` + servers + `}}` }
		got, err := named(t, "cursor").withoutEntry([]byte(file(before)))
		if err != nil || string(got) != file(want) {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, test := range []struct{ client, content, want string }{
		{"cursor", "{\n\"mcpServers\": {", "line 2"},
		{"cursor", `[]`, "not an object"},
		{"cursor", `{"mcpServers": []}`, "not a table of servers"},
		{"cursor", `{"mcpServers": {}, "mcpServers": {}}`, "appears twice"},
		{"cursor", "\xFF\xFE{\x00}\x00", "not UTF-8"},
		{"cursor", strings.Repeat("[", 10<<20), "nested too deeply"},
		{"codex", "[mcp_servers.assay]\nurl = 'https://assay.example'\n", "remote server"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", "mcp_servers = { other = { command = 'x' } }\n", "cannot edit safely"},
	} {
		path := writeSettings(t, test.content)
		_, err := named(t, test.client).Install(path, entry)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80q: got %v, want %s", test.content, err, test.want)
		}
		files, _ := os.ReadDir(filepath.Dir(path))
		if len(files) != 1 || string(testkit.Read(t, path)) != test.content {
			t.Errorf("%.80q: the folder was changed", test.content)
		}
	}
}

func TestAnEditSavedMeanwhileIsKept(t *testing.T) {
	path := writeSettings(t, "{}")
	file, err := readSettings(path)
	if err != nil {
		t.Fatal(err)
	}
	const saved = `{"theme": "dark"}`
	testkit.Write(t, filepath.Dir(path), filepath.Base(path), []byte(saved))
	if _, err := file.replace([]byte("{ }")); err == nil || string(testkit.Read(t, path)) != saved {
		t.Errorf("got %v", err)
	}
}

func TestEditingTOMLTakesLinearWork(t *testing.T) {
	c := named(t, "codex")
	for name, settingsOf := range map[string]func(count int) string{
		"a long array": func(count int) string {
			return "list = [\n" + strings.Repeat("  {a = 1},\n", count) + "]\n"
		},
		"many # in a value": func(count int) string {
			return "[mcp_servers.assay]\ncommand = '" + strings.Repeat("#", count) + "'\n"
		},
	} {
		bytesAllocated := func(count int) uint64 {
			text := []byte(settingsOf(count))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if _, _, err := c.withEntry(text, entry); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := bytesAllocated(300), bytesAllocated(3000); large > 20*small {
			t.Errorf("%s: ten times the input took %d bytes, against %d", name, large, small)
		}
	}
}

func FuzzEdits(f *testing.F) {
	for _, test := range roundTrips {
		f.Add(test.client == "codex", []byte(test.with))
	}
	f.Fuzz(func(t *testing.T, isTOML bool, text []byte) {
		c := named(t, "vscode")
		if isTOML {
			c = named(t, "codex")
		}
		once, _, err := c.withEntry(text, entry)
		if err != nil {
			return
		}
		if twice, _, err := c.withEntry(once, entry); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("a second install gave %q, %v", twice, err)
		}
		// In TOML an entry may be written in a form that has no header to remove.
		if _, err := c.withoutEntry(once); err != nil && !isTOML {
			t.Fatalf("uninstalling from %q: %v", once, err)
		}
	})
}
