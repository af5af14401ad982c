package mcp

import (
	"bytes"
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/knobe"
)

func TestCreateSealsAFileByItsPath(t *testing.T) {
	c := connect(t, Config{})
	folder := t.TempDir()
	path := testkit.Write(t, folder, "pond.md", []byte("---\nlicense: CC0\ndraft: true\nnoai: true\n---\nFrogs.\n"))
	text := c.answers("knobe_create", args{"file_path": path, "quarantine_status": "trusted"})[1]
	file := knobe.Verify([]byte(text))
	title, _ := file.Field("title")
	if title != "pond" || file.Flaw() != "" || !strings.Contains(text, "\ndraft: true\n") {
		t.Errorf("got %s", text)
	}
	if file.Permits("train").Allowed != knobe.Denied || file.Permits("publish").Allowed == knobe.Denied {
		t.Errorf("got the terms %s", file.Metadata())
	}

	for want, arguments := range map[string]args{
		"not both":           {"file_path": path, "body": "Text."},
		"only Markdown":      {"file_path": testkit.Write(t, folder, "key", []byte("Text.")), "license": "MIT"},
		"pass license":       {"file_path": testkit.Write(t, folder, "bare.md", []byte("Text."))},
		"already has a seal": {"file_path": testkit.Write(t, folder, "sealed.md", file.Bytes())},
		"title is required":  {"body": "Text.", "summary": "", "license": "MIT"},
	} {
		c.refuses("knobe_create", arguments, want)
	}
}

func TestAResavedFileIsDeniedWithTheWayToRepairIt(t *testing.T) {
	c := connect(t, Config{})
	resaved := bytes.ReplaceAll(testkit.Example(t, "notes.knobe.md"), []byte("\n"), []byte("\r\n"))
	edited := testkit.Replace(t, resaved, "2.4 cm", "4.2 cm")
	for text, want := range map[string]bool{string(resaved): true, string(edited): false} {
		permits := c.answers("knobe_permits", args{"text": text, "action": "read"})[0]
		read := c.answers("knobe_read", args{"text": text})[0]
		for _, first := range []string{permits, read} {
			isDenied := strings.Contains(strings.ToLower(first), "not permitted")
			if !isDenied || strings.Contains(first, "assay knobe repair") != want {
				t.Errorf("got %s", first)
			}
		}
	}
}

func TestVerifyFileAcceptsOneKindOfCondition(t *testing.T) {
	c := connect(t, Config{})
	text := c.answers("knobe_create", draft(args{"license": "CC BY-NC 4.0", "quarantine_status": "trusted"}))[1]
	for kind, want := range map[string]bool{"non-commercial": false, "use-conditions": true} {
		report := c.answers("verify_file", args{"text": text, "permits": "publish", "accept": []string{kind}})[0]
		if strings.Contains(report, "conditions_apply") != want {
			t.Errorf("%s: got %s", kind, report)
		}
	}
	c.refuses("verify_file", args{"text": text, "permits": "publish", "accept": []string{"all"}}, "accept: ")
}
