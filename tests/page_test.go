package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// pageEnvironment returns the variables that tell a Node script where the browser and the page are.
// The page is the one that ASSAY_TEST_PAGE names, or a fresh build.
func pageEnvironment(t testing.TB) []string {
	t.Helper()
	chromium := testkit.Program(t, "chromium")
	node(t) // skips before the slow build, if the packages are not installed
	page := os.Getenv("ASSAY_TEST_PAGE")
	if page == "" {
		page = filepath.Join(t.TempDir(), "assay.html")
		build := exec.Command("go", "run", "./web/build", "-o", page)
		build.Dir = testkit.Repo()
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("building the page: %v\n%s", err, output)
		}
	}
	return []string{"ASSAY_TEST_CHROMIUM=" + chromium, "ASSAY_TEST_PAGE=" + page}
}

func TestTheBrowserPage(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no Go code in this process, so the race detector has nothing to see")
	}
	environment := pageEnvironment(t)
	t.Run("as a person uses it", func(t *testing.T) { runNodeTests(t, "page.test.js", environment...) })

	agreesOn := func(t *testing.T, folders ...string) {
		list := "ASSAY_TEST_FOLDERS=" + strings.Join(folders, string(filepath.ListSeparator))
		runNodeTests(t, "page-parity.test.js", append(environment, list)...)
	}
	t.Run("agrees with the binary on the test data", func(t *testing.T) {
		agreesOn(t, testkit.Repo("nomue", "testdata"), testkit.Repo("knobe", "testdata"), testkit.Repo("examples"))
	})
	t.Run("agrees with the binary on the corpus", func(t *testing.T) {
		agreesOn(t, testkit.Corpus(t, "nomue"), testkit.Corpus(t, "knobe"), testkit.Corpus(t, "everyday"),
			testkit.Corpus(t, "inputs"))
	})
}

// BenchmarkPageFirstVerdict times a new browser from opening the page to the verdict on a sample.
func BenchmarkPageFirstVerdict(b *testing.B) {
	environment := pageEnvironment(b)
	var times []float64
	for b.Loop() {
		command := node(b, "page-speed.js")
		command.Env = append(os.Environ(), environment...)
		output, err := command.Output()
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, testkit.JSON[float64](b, output))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "ms-to-verdict")
}
