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
	description := "Check a complete nomue Record: its structure, its content digest, and whether its declared " +
		"Welch t-test follows from its own observations. Give exactly one of record_json and file_path. " +
		"Returns the protocol's report of five separate checks, or its refusal; a later block explains any " +
		"fault. Do not use it to compute a test from raw data, to choose a method, or to judge whether a " +
		"finding is true. If a check fails, say so: never switch to another method silently."
	if s.offers("files") {
		// Some clients show the model only the structured content. The protocol defines that, and it
		// has no place for findings.
		description += " For the full check, call verify_file: it gives the cause and the fix of each fault, and " +
			"catches what the protocol misses. Your client may show you only the report of this tool."
	}
	s.add(tool{
		name:        "verify_nomue_record",
		title:       "Verify nomue Record",
		description: description,
		params: []param{
			optional("record_json", stringParam, "The Record's exact text, not a parsed object."),
			optional("file_path", stringParam,
				"The path of the Record. Prefer this when there is a file, since copying can change bytes."),
		},
		errorCodeKey: nomueMeta + "adapter-error-code",
		run:          s.verifyRecord,
	})
	s.addNomueCreate()
}

func (s *Server) verifyRecord(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	text := args["record_json"]
	path := args.text("file_path")
	switch {
	case path == "" && text.Exists():
		// Empty text is checked too, and gets the protocol's refusal.
		return checkRecord(ctx, text.Bytes())
	case path != "" && len(text.Bytes()) == 0:
		return s.checkRecordFile(ctx, path)
	}
	return nil, errors.New("give exactly one of record_json and file_path")
}

func (s *Server) checkRecordFile(ctx context.Context, path string) (*sdk.CallToolResult, error) {
	data, release, err := s.read(ctx, path, limits.MessageSize)
	defer release()
	if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
		// The file was not read, so this result has no hash of it.
		return recordResult(nil, nomue.TooLarge(tooLarge.SizeWithoutBOM())), nil
	}
	if err != nil {
		return nil, &failure{code: "file_read_error", message: err.Error()}
	}
	return checkRecord(ctx, data)
}

func checkRecord(ctx context.Context, data []byte) (*sdk.CallToolResult, error) {
	verified := nomue.Verify(data)
	// Explaining a large Record is the slower step, which a cancelled call can skip.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := recordResult(data, verified)
	result.Meta[nomueMeta+"record-json-sha256"] = digestOf(data)
	return result, nil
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
