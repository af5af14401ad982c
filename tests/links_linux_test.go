package tests

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

// oddID has every character that a proxy might escape, decode or tidy away.
const oddID = "a-._~!$&'()*+,=:@/b"

// writeExport writes a workbook as a student system would, with its own headers, and dates as dates.
func writeExport(t *testing.T) string {
	awarded := time.Date(2025, time.June, 30, 0, 0, 0, 0, time.UTC)
	book := excelize.NewFile()
	for cell, row := range map[string][]any{
		"A1": {"Diploma No", "First", "Last", "Programme", "Conferred", "Campus"},
		"A2": {"2026/WLD/0104", "Zoë", "O'Example", "Welding, level 2", awarded, "North"},
		"A3": {oddID, "Second", "Example", "First aid", awarded, "South"},
	} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "graduates.xlsx")
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// A linksSetting tells links.test.js about the registry.
type linksSetting struct {
	URL          string `json:"url"`
	Data         string `json:"data"`
	Link         string `json:"link"`
	PublicKey    string `json:"publicKey"`
	RegistrarKey string `json:"registrarKey"`
}

func TestFromAWorkbookToALinkOnAPhone(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no Go code in this process, so the race detector has nothing to see")
	}
	zbarimg := testkit.Program(t, "zbarimg")
	testkit.Program(t, "pdftoppm")
	browser := pageEnvironment(t)
	registrar := operator{t: t, binary: testkit.Binary(t), place: rt.SQLite(t)}
	registrar.run("", "import", writeExport(t), "--kind", "credential", "--ignore-unmapped",
		"--column", "id=Diploma No", "--column", "holder_name=First+Last", "--column", "title=Programme",
		"--column", "issued_at=Conferred", "--set", "issuer=Example College", "--set", "status=valid")
	site := deploy(t, registrar)
	codes := t.TempDir()
	table := registrar.run("", "links", "credential", "--base-url", site.url, "--qr", codes)
	link := mustRun(t, zbarimg, "--nodbus", "-q", "--raw", filepath.Join(codes, "credential-2026+WLD+0104.png"))
	if !strings.Contains(table, "credential,2026/WLD/0104,"+link+"\n") {
		t.Fatalf("the code holds %s, and the table is:\n%s", link, table)
	}
	links := regexp.MustCompile(`https://\S+`).FindAllString(table, -1)

	home := t.TempDir()
	employer := func(exitCode int, want string, args ...string) {
		t.Helper()
		command := exec.Command(registrar.binary, args...)
		command.Env = []string{"ASSAY_HOME=" + home, "SSL_CERT_FILE=" + site.certificate}
		output, _ := command.CombinedOutput() // the exit code is checked
		if command.ProcessState.ExitCode() != exitCode || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v, want %d with %q:\n%s", args, command.ProcessState, exitCode, want, output)
		}
	}
	employer(2, "assay pins add "+site.url, "ask", "link", link)
	employer(0, "", "pins", "add", site.url, site.publicKey)
	employer(0, "YES  credential "+oddID, append([]string{"ask", "link"}, links...)...)
	employer(0, "the name matches", "ask", "link", link, "--holder", "Zoë O'Example")
	employer(1, "not the holder's", "ask", "link", link, "--holder", "Second Example")

	setting := rt.Must(json.Marshal(linksSetting{
		URL: site.url, Data: registrar.place.Data, Link: link, PublicKey: site.publicKey,
		RegistrarKey: registrar.apiKey("registrar"),
	}))
	runNodeTests(t, "links.test.js", append(browser, "ASSAY_TEST_REGISTRY="+string(setting))...)
	employer(1, "withdrawn by its issuer", "ask", "link", link)

	for _, secret := range []string{filepath.Base(link), "O'Example", "holder_name"} {
		if logs := rt.FilesWith(t, site.folder, secret); len(logs) > 0 {
			t.Errorf("%q is in %s", secret, logs)
		}
	}
	if log := testkit.Read(t, site.folder, "registry.log"); !strings.Contains(string(log), "page_name") {
		t.Errorf("the registry's log lacks the check of a name:\n%s", log)
	}
}
