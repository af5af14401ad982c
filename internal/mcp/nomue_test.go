package mcp

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

func TestVerifyNomueRecord(t *testing.T) {
	c := connect(t, Config{})
	record := testkit.Example(t, "seedlings.json")
	edited := testkit.Replace(t, record, "15.8", "18.5")
	for text, exitCode := range map[string]float64{string(record): 0, string(edited): 2, "": 2, "{}": 3} {
		result, blocks := c.call("verify_nomue_record", args{"record_json": text})
		artifact := []byte(blocks[0])
		structured, _ := json.Marshal(result.StructuredContent)
		if result.IsError || !reflect.DeepEqual(testkit.JSON[any](t, structured), testkit.JSON[any](t, artifact)) {
			t.Errorf("the two forms differ: %s and %s", structured, artifact)
		}
		for key, want := range map[string]any{
			"verifier-exit-code":     exitCode,
			"record-json-sha256":     digestOf([]byte(text)),
			"verifier-stdout-sha256": digestOf(artifact),
		} {
			if got := result.Meta[nomueMeta+key]; got != want {
				t.Errorf("%s is %v, want %v", key, got, want)
			}
		}
		if explained := len(blocks) == 2; explained != (exitCode != 0) {
			t.Errorf("exit %v came with %d blocks", exitCode, len(blocks))
		}
	}
}

func TestVerifyNomueRecordWithoutAnAnswer(t *testing.T) {
	c := connect(t, Config{})
	parsed := json.RawMessage(testkit.Example(t, "seedlings.json"))
	c.refuses("verify_nomue_record", args{}, "exactly one")
	c.refuses("verify_nomue_record", args{"record_json": "{}", "file_path": "a"}, "exactly one")
	c.refuses("verify_nomue_record", args{"record_json": parsed}, "lost its exact bytes")
	c.refuses("verify_nomue_record", args{"record": "{}"}, "not an argument")

	result, _ := c.call("verify_nomue_record", args{"file_path": "absent.json"})
	hasVerdict := result.StructuredContent != nil || result.Meta[nomueMeta+"verifier-exit-code"] != nil
	if hasVerdict || result.Meta[nomueMeta+"adapter-error-code"] != "file_read_error" {
		t.Errorf("an unreadable path gave %+v", result)
	}
}
