package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

const nomueMeta = "ai.licklider.nomue/"

func (s *Server) addNomue() {
	s.add(tool{
		name:  "verify_nomue_record",
		title: "Verify nomue Record",
		description: "Check a complete nomue Record: its structure, its content digest, and whether its declared Welch t-test follows " +
			"from its own observations. Give exactly one of record_json and file_path. Returns the protocol's report of five separate " +
			"checks, or its refusal; a later block explains any fault. Do not use it to compute a test from raw data, to choose a " +
			"method, or to judge whether a finding is true. If a check fails, say so: never switch to another method silently.",
		params: []param{
			optional("record_json", stringParam, "The Record's exact text, not a parsed object."),
			optional("file_path", stringParam, "The path of the Record. Prefer this when there is a file, since copying can change bytes."),
		},
		errorCodeKey: nomueMeta + "adapter-error-code",
		run:          s.verifyRecord,
	})
}

func (s *Server) verifyRecord(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	data, path := args["record_json"].Bytes(), args.text("file_path")
	if len(data) > 0 && path != "" || !args["record_json"].Exists() && path == "" {
		return nil, errors.New("give exactly one of record_json and file_path")
	}
	meta := sdk.Meta{
		nomueMeta + "verifier-package":       version.Name + "@" + version.Number(),
		nomueMeta + "replay-volatile-fields": []string{"generated_at"},
	}
	var verified *nomue.Result
	if path != "" {
		var err error
		data, err = s.read(ctx, path, maxMessageSize)
		if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
			verified = nomue.TooLarge(tooLarge.SizeWithoutBOM()) // unread, so it has no hash
		} else if err != nil {
			return nil, &failure{"file_read_error", err.Error()}
		}
	}
	if verified == nil {
		verified, meta[nomueMeta+"record-json-sha256"] = nomue.Verify(data), digestOf(data)
	}
	artifact := verified.Artifact()
	meta[nomueMeta+"verifier-exit-code"], meta[nomueMeta+"verifier-stdout-sha256"] = verified.ExitCode(), digestOf(artifact)

	result := textResult(string(artifact), render.Explanation(verify.ExplainRecord(data, verified), false))
	result.StructuredContent, result.Meta = json.RawMessage(artifact), meta
	return result, nil
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}
