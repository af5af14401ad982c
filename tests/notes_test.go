package tests

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

// hugoContent has each syntax of frontmatter, and keys that decide a page's address or whether it is published.
var hugoContent = map[string]string{
	"_index.md":            "---\ndescription: A club\n---\n",
	"posts/draft.md":       "---\ntitle: Secret\ndraft: true\n---\nNot yet.\n",
	"posts/toml-draft.md":  "+++\ntitle = 'Secret too'\ndraft = true\n+++\nNot yet.\n",
	"posts/future.md":      "---\ntitle: Later\npublishDate: 2999-01-01\n---\nNot yet.\n",
	"posts/json.md":        `{"title": "River", "date": "2024-02-10", "slug": "walk", "weight": 2}` + "\n\nHigh water.\n",
	"posts/trip/photo.svg": "<svg/>",
	"posts/trip/index.md":  "---\ntitle: Trip\ndate: 2024-03-01\nlicense: CC BY-NC 4.0\n---\n![A photo](photo.svg)\n",
	"about.md":             "---\ntitle: About\nurl: /who/\naliases:\n- /old/\n---\nSee [it]({{< ref \"pond\" >}}).\n",
	"posts/pond.md": "+++\ntitle = 'Pond'\ndate = 2024-01-05T23:30:00-05:00\ntags = ['frogs', '010']\nweight = 1_000\n" +
		"[menu.main]\nweight = 3\n[params]\ndepth = 1.5\n+++\nWe counted.[^1]\n\n[^1]: Twice.\n",
}

const hugoLayout = `<h1>{{ .Title }}</h1> {{ .Date }} {{ .Weight }} {{ .Description }} {{ .Params.tags }}
{{ range site.Menus.main }}{{ .URL }} {{ .Weight }}{{ end }}
{{ partial "unsealed.html" .Content }}
{{ range .Pages }}<p>{{ .RelPermalink }} {{ partial "unsealed.html" .Summary }}</p>{{ end }}`

// filesIn returns the content of each file under a folder, with one space between its words.
func filesIn(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text := strings.Join(strings.Fields(string(testkit.Read(t, folder, path))), " ")
			files[path] = strings.ReplaceAll(text, " <", "<")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestASealedHugoSiteHasTheSamePages(t *testing.T) {
	hugo := testkit.Program(t, "hugo")
	d := newDesk(t, testkit.Binary(t))
	for name, content := range hugoContent {
		d.write("content/"+name, []byte(content))
	}
	d.write("config.toml", []byte("baseURL = 'https://example.org/'\ndisableKinds = ['RSS']\n"+
		"[permalinks]\nposts = '/:year/:month/:day/:slug/'\n"))
	d.write("layouts/_default/single.html", []byte(hugoLayout))
	d.write("layouts/_default/list.html", []byte(hugoLayout))
	// The partial is the manual's own.
	manual := testkit.Read(t, testkit.Repo("docs", "notes.md"))
	d.write("layouts/partials/unsealed.html", regexp.MustCompile("(?s)```go-html-template\n(.*?)```").FindSubmatch(manual)[1])
	build := func(content string) map[string]string {
		destination := t.TempDir()
		d.exec(0, nil, hugo, "--contentDir", content, "--destination", destination, "--cacheDir", t.TempDir())
		return filesIn(t, destination)
	}

	before := build("content")
	d.assay(0, "knobe", "create", "content", "--output-dir", "sealed", "--license", "CC BY 4.0", "--no-training")
	d.assay(0, "verify", "--strict", "--exclude", "*.svg", "sealed")
	after := build("sealed")

	addresses := slices.Sorted(maps.Keys(after))
	if want := slices.Sorted(maps.Keys(before)); !slices.Equal(addresses, want) {
		t.Fatalf("the addresses went from %q to %q", want, addresses)
	}
	mustContain(t, strings.Join(addresses, " "), "2024/01/05/pond/", "2024/02/10/walk/", "who/", "old/", "photo.svg")
	for address, page := range after {
		if page != before[address] || strings.Contains(page, "Not yet") {
			t.Errorf("%s went from\n%s\nto\n%s", address, before[address], page)
		}
	}

	// The comparison does notice a draft that loses its key.
	d.write("sealed/posts/draft.md", testkit.Replace(t, d.read("sealed/posts/draft.md"), "draft: true\n", ""))
	if len(build("sealed")) == len(before) {
		t.Error("the page stayed unpublished without its draft key")
	}
}

func TestARevisedNoteNeedsANewSignature(t *testing.T) {
	d := newDesk(t, testkit.Binary(t))
	d.newKey("lab", "ed25519", "")
	d.assay(0, "knobe", "create", testkit.Repo("docs", "samples", "club"), "--output-dir", "club", "--license", "CC0")
	d.assay(0, "sign", "club", "--key", "lab")
	d.assay(0, "verify", "club", "--signers", "allowed")

	d.write("club/pond.md", testkit.Replace(t, d.read("club/pond.md"), "12 frogs", "14 frogs"))
	_, warnings := d.exec(0, nil, d.binary, "knobe", "revise", "club")
	mustContain(t, warnings, "assay sign")
	d.assay(1, "verify", "club", "--signers", "allowed")
	d.assay(0, "sign", "club", "--key", "lab")
	d.assay(0, "verify", "club", "--signers", "allowed")
}

func TestAKilledRunLeavesEveryNoteWhole(t *testing.T) {
	const count = 300
	d := newDesk(t, testkit.Binary(t))
	text := []byte(strings.Repeat("Frogs were counted.\n", 500))
	nameOf := func(i int) string { return fmt.Sprintf("notes/%03d.md", i) }
	for i := range count {
		d.write(nameOf(i), text)
	}
	arguments := []string{"knobe", "create", filepath.Join(d.folder, "notes"), "--in-place", "--license", "CC0"}
	run := exec.Command(d.binary, arguments...)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); bytes.Equal(d.read(nameOf(0)), text) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = run.Process.Kill() // it may have finished already
	_ = run.Wait()

	for i := range count {
		data := d.read(nameOf(i))
		if !bytes.Equal(data, text) && (!bytes.Contains(data, text) || knobe.Verify(data).Flaw() != "") {
			t.Fatalf("%s is neither as it was nor sealed", nameOf(i))
		}
	}
	d.assay(0, arguments...)
	// SIGKILL can leave a write's temporary file, which --strict would report as unchecked.
	report := d.assay(0, "verify", "--strict", "--exclude", ".assay-*.tmp", "notes")
	mustContain(t, report, fmt.Sprint(count, " passed"))
}
