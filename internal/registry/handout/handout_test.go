package handout_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry/handout"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/store"
	"github.com/assay/assay/internal/testkit"
)

func linkOf(id, token string) store.Link {
	return store.Link{Link: npcwire.Link{Registry: "https://a.example", Token: token}, Kind: "product", ID: id}
}

func TestNoIDBecomesAFormula(t *testing.T) {
	for id, want := range map[string]string{
		"2026/WLD/0104": "2026/WLD/0104",
		"=1+1":          "'=1+1",
		"+1":            "'+1",
		"-1":            "'-1",
		"@SUM(A1)":      "'@SUM(A1)",
		"'a":            "''a",
		"a,=1":          `"a,=1"`,
	} {
		var text strings.Builder
		table := handout.NewTable(&text)
		if table.Add(linkOf(id, "T")) != nil || table.Finish() != nil {
			t.Fatal("writing failed")
		}
		if text.String() != "kind,id,link\nproduct,"+want+",https://a.example/check/T\n" {
			t.Errorf("%s: got %q", id, text.String())
		}
	}
}

func TestEachRecordHasAFileOfItsOwnOnEverySystem(t *testing.T) {
	long := strings.Repeat("*", npcwire.MaxIDLength-1)
	ids := []string{"a/b", "a+b", "a_b", "a~2Bb", "A/B", "a:b", "...", long + "1", long + "2"}
	path := filepath.Join(t.TempDir(), "new", "codes")
	for range 2 { // the second run must find each file again
		folder := rt.Must(handout.OpenCodeFolder(path))
		var renamed []string
		folder.OnRenamed = func(link store.Link, _ string) { renamed = append(renamed, link.ID) }
		for _, id := range ids {
			if err := folder.Add(linkOf(id, "T")); err != nil {
				t.Fatal(err)
			}
		}
		if len(renamed) != 1 || renamed[0] != "A/B" {
			t.Errorf("renamed: %q", renamed)
		}
	}
	names := map[string]bool{}
	for _, file := range rt.Must(os.ReadDir(path)) {
		names[strings.ToLower(file.Name())] = true
		if strings.ContainsAny(file.Name(), `<>:"/\|?*`) {
			t.Errorf("Windows refuses the name %s", file.Name())
		}
	}
	if len(names) != len(ids) || !names["product-a+b.png"] {
		t.Errorf("got %v", names)
	}
}

func TestACodeReadsBackAsItsNewestLink(t *testing.T) {
	zbarimg := testkit.Program(t, "zbarimg")
	path := t.TempDir()
	for _, token := range []string{"NUG67Q62TYIIEL6YIUPIKVXMAH", "A2ZJHRA6RTNALX4Z7XW57O4S76"} {
		link := linkOf("p-1", token)
		if err := rt.Must(handout.OpenCodeFolder(path)).Add(link); err != nil {
			t.Fatal(err)
		}
		read, err := exec.Command(zbarimg, "--nodbus", "-q", "--raw", filepath.Join(path, "product-p-1.png")).Output()
		if err != nil || strings.TrimSpace(string(read)) != link.String() {
			t.Errorf("got %q, %v", read, err)
		}
	}
}
