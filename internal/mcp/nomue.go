package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/limits"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// nomueMeta starts each _meta key that the nomue protocol's tool defines.
const nomueMeta = "ai.licklider.nomue/"

func (s *Server) addNomue() {
	s.add(tool{
		name:  "verify_nomue_record",
		title: "Verify nomue Record",
		description: "Check a complete nomue Record: its structure, its content digest, and whether its declared " +
			"Welch t-test follows from its own observations. Give exactly one of record_json and file_path. " +
			"Returns the protocol's report of five separate checks, or its refusal; a later block explains any " +
			"fault. Do not use it to compute a test from raw data, to choose a method, or to judge whether a " +
			"finding is true. If a check fails, say so: never switch to another method silently.",
		params: []param{
			optional("record_json", stringParam, "The Record's exact text, not a parsed object."),
			optional("file_path", stringParam,
				"The path of the Record. Prefer this when there is a file, since copying can change bytes."),
		},
		errorCodeKey: nomueMeta + "adapter-error-code",
		run:          s.verifyRecord,
	})
}

func (s *Server) verifyRecord(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	text := args["record_json"]
	path := args.text("file_path")
	switch {
	case path == "" && text.Exists():
		// Empty text is checked too, and gets the protocol's refusal.
		return checkRecord(text.Bytes()), nil
	case path != "" && len(text.Bytes()) == 0:
		return s.checkRecordFile(ctx, path)
	}
	return nil, errors.New("give exactly one of record_json and file_path")
}

func (s *Server) checkRecordFile(ctx context.Context, path string) (*sdk.CallToolResult, error) {
	data, err := s.read(ctx, path, limits.MessageSize)
	if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
		// The file was not read, so this result has no hash of it.
		return recordResult(nil, nomue.TooLarge(tooLarge.SizeWithoutBOM())), nil
	}
	if err != nil {
		return nil, &failure{code: "file_read_error", message: err.Error()}
	}
	return checkRecord(data), nil
}

func checkRecord(data []byte) *sdk.CallToolResult {
	result := recordResult(data, nomue.Verify(data))
	result.Meta[nomueMeta+"record-json-sha256"] = digestOf(data)
	return result
}

// recordResult has the protocol's artifact twice, as text and as structured content, and then assay's findings.
func recordResult(data []byte, verified *nomue.Result) *sdk.CallToolResult {
	artifact := verified.Artifact()
	result := textResult(string(artifact), render.Explanation(verify.ExplainRecord(data, verified), false))
	result.StructuredContent = json.RawMessage(artifact)
	result.Meta = sdk.Meta{
		nomueMeta + "verifier-package":       version.Name + "@" + version.Number(),
		nomueMeta + "verifier-exit-code":     verified.ExitCode(),
		nomueMeta + "verifier-stdout-sha256": digestOf(artifact),
		nomueMeta + "replay-volatile-fields": []string{"generated_at"},
	}
	return result
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
