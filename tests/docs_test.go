package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/verify"
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(testkit.Repo(pattern))
		for _, path := range paths {
			texts[path] = string(testkit.Read(t, path))
		}
	}
	return texts
}

// Each console block is a series of commands, each with exactly the output that it gives.
func TestConsoleExamples(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the examples are for a POSIX shell")
	}
	d := newDesk(t, testkit.Binary(t))
	for _, folder := range []string{"examples", "docs/samples"} {
		if err := os.CopyFS(filepath.Join(d.folder, folder), os.DirFS(testkit.Repo(folder))); err != nil {
			t.Fatal(err)
		}
	}
	ran := 0
	for path, text := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(text, -1) {
			for _, example := range strings.Split(block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(example, "\n")
				got, _ := d.exec(0, nil, "sh", "-c", `assay() { "$0" "$@"; }; exec 2>&1; `+command+"; true", d.binary)
				ran++
				if strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("%s: %s gives:\n%s", filepath.Base(path), command, got)
				}
			}
		}
	}
	if ran < 5 {
		t.Errorf("only %d examples were found", ran)
	}
}

func TestEveryFindingIsInTheManualWithItsFix(t *testing.T) {
	var listed, defined []string
	row := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (\\w+) \\| [^|]+ \\| [^|]+ \\|$")
	for _, match := range row.FindAllStringSubmatch(string(testkit.Read(t, testkit.Repo("docs", "findings.md"))), -1) {
		listed = append(listed, match[1]+" "+match[2])
	}
	for _, code := range verify.Codes() {
		defined = append(defined, string(code)+" "+string(code.Severity()))
	}
	slices.Sort(listed)
	slices.Sort(defined)
	if !slices.Equal(listed, defined) {
		t.Errorf("the manual lists\n%v\nand the code defines\n%v", listed, defined)
	}
}

func TestEveryCommandAndFlagIsInTheManual(t *testing.T) {
	d, manual := newDesk(t, testkit.Binary(t)), ""
	for _, text := range pages(t) {
		manual += text
	}
	var visit func(path ...string)
	visit = func(path ...string) {
		name, help := strings.Join(append([]string{"assay"}, path...), " "), d.assay(0, append(slices.Clone(path), "--help")...)
		// A group with a page of its own lists its commands there by their last word.
		hasOwnPage := len(path) > 1 && slices.Contains([]string{"ask", "pins", "registry"}, path[0])
		if !strings.Contains(manual, "`"+name) && (!hasOwnPage || !strings.Contains(manual, path[len(path)-1])) {
			t.Errorf("%s is missing", name)
		}
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(help[strings.LastIndex(help, "\nFlags:"):], -1) {
			if flag[1] != "--version" && !strings.Contains(manual, flag[1]) {
				t.Errorf("%s %s is missing", name, flag[1])
			}
		}
		_, commands, _ := strings.Cut(help, "Available Commands:\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for line := range strings.Lines(commands) {
			if command := strings.Fields(line)[0]; command != "help" && command != "completion" {
				visit(append(slices.Clone(path), command)...)
			}
		}
	}
	visit()
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.md)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target, found := texts[filepath.Join(filepath.Dir(path), link[1])]
			if heading := "# " + strings.ReplaceAll(link[2], "-", " "); !found || !strings.Contains(strings.ToLower(target), heading) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), link[0])
			}
		}
	}
}
