package mcp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

func (s *Server) sealParams(contentType, privacyLevel string) []param {
	output := "Also write the file here, making folders as needed. The name must end in .knobe.md."
	if s.ReadOnly {
		output = "Not available: this server is read-only."
	}
	return []param{
		required("title", stringParam, "The title."),
		required("summary", stringParam, "A sentence on what this is."),
		required("license", stringParam, `The licence that the user chose, such as "CC BY 4.0" or "All rights reserved". Ask rather than guess.`),
		optional("body", stringParam, "The Markdown text to seal, without frontmatter."),
		optional("content_type", stringParam, "original, synthesis, adaptation, compression, annotation, seed, collection or translation. The default is "+contentType+"."),
		optional("privacy_level", stringParam, "public, internal, sensitive or restricted. The default is "+privacyLevel+"."),
		optional("quarantine_status", stringParam, "quarantine (the default, which forbids distribution), trusted or rejected. Use trusted only once a person has reviewed it."),
		optional("author", stringParam, "The author's name. The default is Anonymous."),
		optional("contribution", stringParam, "What the author did. The default is author."),
		optional("sources", objectsParam, `In place of author: objects with "author" and "contribution", and "rights_bearing": false for an AI.`),
		optional("fidelity_limits", objectParam, `May hold "represents", "trust_as" and "do_not_infer".`),
		optional("use_conditions", objectParam, `May hold "license", "permitted", "requested_preservations" and "consent_note".`),
		optional("tags", stringsParam, "Keywords."),
		optional("language", stringParam, "A language tag, such as en."),
		optional("extra_fields", objectParam, `Merged over all other fields. The way to set "created_date" or a term that starts with ext-.`),
		optional("output_path", stringParam, output),
		optional("overwrite", boolParam, "Replace output_path if it exists. The default is false."),
	}
}

func (s *Server) addKnobeSealing() {
	s.add(tool{
		name:  "knobe_create",
		title: "Seal a new KNOBE",
		description: "Seal new work as a KNOBE, with its licence, privacy level and sources. Returns the verified file, and writes it " +
			"only if output_path is given. Do not use it for work derived from another KNOBE: use knobe_transform, which records the " +
			"parent. Never use it to reseal a file that failed its check.",
		params: s.sealParams("original", "public"), writes: !s.ReadOnly,
		run: func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
			return s.seal(ctx, args, nil, knobe.Create)
		},
	})
	s.add(tool{
		name:  "knobe_transform",
		title: "Seal a derivative of a KNOBE",
		description: "Seal work that you derived from one or more KNOBEs, such as a summary, a translation or a synthesis, with each as " +
			"a parent. You write the new body: this tool only seals it. Ask knobe_permits first, and do not go on if the answer is " +
			"false, unless the user owns the original. An original with a broken seal is refused.",
		params: slices.Concat([]param{
			optional("source_path", stringParam, "The path of the original."),
			optional("source_text", stringParam, "The original's whole text. If not empty, it is used instead of source_path."),
			optional("source_paths", stringsParam, "The paths of further originals, for a synthesis."),
			optional("source_texts", stringsParam, "The whole texts of further originals."),
			optional("allow_altered", boolParam, "Accept an original whose body was changed, that does not conform, or that has more than its one seal. Only if the user says so."),
		}, s.sealParams("adaptation, or synthesis for several originals", "the strictest of the originals'")),
		writes: !s.ReadOnly,
		run:    s.transformKnobe,
	})
}

func (s *Server) transformKnobe(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	type source struct{ field, path, text string }
	var sources []source
	if text, path := args.text("source_text"), args.text("source_path"); text != "" {
		sources = append(sources, source{field: "source_text", text: text})
	} else if path != "" {
		sources = append(sources, source{field: "source_path", path: path})
	}
	for i, path := range args.texts("source_paths") {
		sources = append(sources, source{field: fmt.Sprintf("source_paths[%d]", i), path: path})
	}
	for i, text := range args.texts("source_texts") {
		sources = append(sources, source{field: fmt.Sprintf("source_texts[%d]", i), text: text})
	}
	if len(sources) == 0 {
		return nil, errors.New("give the original as source_path or source_text")
	}

	from, room := knobe.Derivation{AllowAltered: args.flag("allow_altered")}, int64(knobe.MaxSize)
	for _, source := range sources {
		data := []byte(source.text)
		if source.path != "" {
			// All are held at once, so they share one file's limit.
			var err error
			if data, err = s.Files.Read(s.resolve(source.path), room); err != nil {
				return nil, fmt.Errorf("%s: %w", source.field, err)
			}
			room -= int64(len(data))
		}
		from.Originals = append(from.Originals, knobe.Verify(data))
	}
	result, err := s.seal(ctx, args, from.Originals, func(d knobe.Draft) (*knobe.File, error) { return knobe.Transform(d, from) })
	if refused, ok := errors.AsType[*knobe.OriginalError](err); ok {
		fix := "use a sound copy"
		if refused.Altered {
			fix = "use the unaltered original, or set allow_altered if the user accepts this"
		}
		return nil, fmt.Errorf("%s: %s; %s\n%s", sources[refused.Index].field, refused.Problem, fix,
			render.Explanation(verify.ExplainKnobe(from.Originals[refused.Index]), false))
	}
	return result, err
}

func draftOf(args arguments) knobe.Draft {
	d := knobe.Draft{
		Title: args.text("title"), Summary: args.text("summary"), License: args.text("license"), Body: args.text("body"),
		ContentType: args.text("content_type"), PrivacyLevel: args.text("privacy_level"), QuarantineStatus: args.text("quarantine_status"),
		Author: args.text("author"), Language: args.text("language"), Sources: args["sources"].Raw(),
		FidelityLimits: args["fidelity_limits"].Raw(), UseConditions: args["use_conditions"].Raw(), ExtraFields: args["extra_fields"].Raw(),
	}
	if args["contribution"].Exists() {
		d.Contribution = new(args.text("contribution"))
	}
	if args["tags"].Exists() {
		d.Tags = append([]string{}, args.texts("tags")...)
	}
	return d
}

func (s *Server) seal(ctx context.Context, args arguments, originals []*knobe.File, seal func(knobe.Draft) (*knobe.File, error)) (*sdk.CallToolResult, error) {
	path := args.text("output_path")
	if path != "" && s.ReadOnly {
		return nil, errors.New("output_path: this server was started with --read-only; leave it out to get the file as text")
	}
	if path != "" {
		if path = s.resolve(path); !strings.HasSuffix(path, ".knobe.md") {
			return nil, fmt.Errorf("output_path: %s does not end in .knobe.md, and no other file may be written", path)
		}
	}
	file, err := seal(draftOf(args))
	if err != nil {
		return nil, err
	}
	text := string(file.Bytes())
	if len(strictjson.ForTerminal(strictjson.AppendQuote(nil, file.Bytes()))) > maxReplyBytes {
		if path == "" {
			return nil, fmt.Errorf("output_path: is needed, as the file's %d bytes are too many to return", len(text))
		}
		text = fmt.Sprintf("The file is not repeated here, as it has %d bytes.", len(text))
	}
	if path != "" && ctx.Err() == nil {
		err := s.Files.Write(path, file.Bytes(), safefile.WriteOptions{Overwrite: args.flag("overwrite")})
		if errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("output_path: %s exists; choose another name, or set overwrite", path)
		} else if err != nil {
			return nil, fmt.Errorf("output_path: %w", err)
		}
	}
	return textResult(render.Sealed(file, path, originals), text), nil
}
