package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/knobe"
)

const knobeSuffix = ".knobe.md"

// sealParams returns the arguments that both sealing tools take. It is given, in words, the two defaults that differ.
func (s *Server) sealParams(contentType, privacyLevel string) []param {
	fields := []param{
		required("title", stringParam, "The title."),
		required("summary", stringParam, "A sentence on what this is."),
		required("license", stringParam,
			`The licence that the user chose, such as "CC BY 4.0" or "All rights reserved". Ask rather than guess.`),
		optional("body", stringParam, "The Markdown text to seal, without frontmatter."),
		optional("content_type", stringParam, "original, synthesis, adaptation, compression, annotation, seed, "+
			"collection or translation. The default is "+contentType+"."),
		optional("privacy_level", stringParam,
			"public, internal, sensitive or restricted. The default is "+privacyLevel+"."),
		optional("quarantine_status", stringParam, "quarantine (the default, which forbids distribution), "+
			"trusted or rejected. Use trusted only once a person has reviewed it."),
		optional("author", stringParam, "The author's name. The default is Anonymous."),
		optional("contribution", stringParam, "What the author did. The default is author."),
		optional("sources", objectsParam,
			`In place of author: objects with "author" and "contribution", and "rights_bearing": false for an AI.`),
		optional("fidelity_limits", objectParam, `May hold "represents", "trust_as" and "do_not_infer".`),
		optional("use_conditions", objectParam,
			`May hold "license", "permitted", "requested_preservations" and "consent_note".`),
		optional("tags", stringsParam, "Keywords."),
		optional("language", stringParam, "A language tag, such as en."),
		optional("extra_fields", objectParam,
			`Merged over all other fields. The way to set "created_date" or a term that starts with ext-.`+
				` {"ext-no-training": true} forbids training a model on the text.`),
	}
	return append(fields, s.outputParams(knobeSuffix)...)
}

func (s *Server) addKnobeSealing() {
	draft := s.sealParams("original", "public")
	s.add(tool{
		name:  "knobe_create",
		title: "Seal a new KNOBE",
		description: "Seal new work as a KNOBE, with its licence, privacy level and sources. " +
			"Give the text as body, or an existing Markdown file as file_path. " +
			"Returns the verified file, and writes it only if output_path is given. " +
			"Do not use it for work derived from another KNOBE: use knobe_transform, which records the parent. " +
			"Never use it to reseal a file that failed its check.",
		params: createParams(draft),
		writes: !s.ReadOnly,
		run: func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
			return s.createKnobe(ctx, args, draft)
		},
	})
	s.addKnobeTransform()
}

func draftOf(args arguments) knobe.Draft {
	d := knobe.Draft{
		Title:            args.text("title"),
		Summary:          args.text("summary"),
		License:          args.text("license"),
		Body:             args.text("body"),
		ContentType:      args.text("content_type"),
		PrivacyLevel:     args.text("privacy_level"),
		QuarantineStatus: args.text("quarantine_status"),
		Author:           args.text("author"),
		Language:         args.text("language"),
		Sources:          args["sources"].Raw(),
		FidelityLimits:   args["fidelity_limits"].Raw(),
		UseConditions:    args["use_conditions"].Raw(),
		ExtraFields:      args["extra_fields"].Raw(),
	}
	// The protocol seals an empty contribution or list of tags, so these two differ from absent ones.
	if args["contribution"].Exists() {
		d.Contribution = new(args.text("contribution"))
	}
	if args["tags"].Exists() {
		d.Tags = append([]string{}, args.texts("tags")...)
	}
	return d
}

// seal answers a call with a summary and the sealed file, and writes the file if asked to.
func (s *Server) seal(ctx context.Context, args arguments, from knobe.Derivation) (*sdk.CallToolResult, error) {
	path, err := s.outputPath(args, knobeSuffix)
	if err != nil {
		return nil, err
	}
	sealed, err := author.SealPasted(draftOf(args), from)
	if err != nil {
		return nil, err
	}
	return s.answerWithSealed(ctx, args, sealed, path, from.Originals)
}

// answerWithSealed writes a new file to path, unless that is empty, and returns the call's result.
func (s *Server) answerWithSealed(
	ctx context.Context, args arguments, sealed author.Sealed, path string, originals []*knobe.File,
) (*sdk.CallToolResult, error) {
	text, err := s.deliver(ctx, sealed.File.Bytes(), path, args.flag("overwrite"))
	if err != nil {
		return nil, err
	}
	return textResult(render.Sealed(sealed.File, path, originals, withAdvice(sealed.Warnings)), text), nil
}

// withAdvice words each warning for an assistant.
func withAdvice(warnings []author.Warning) (messages []string) {
	for _, warning := range warnings {
		switch warning.Kind {
		case author.UnknownLicense:
			warning.Message += `; tell the user, and ask whether they meant a standard licence such as "CC BY 4.0"`
		case author.FrontmatterInBody:
			warning.Message += "; take it out of body, and pass its fields as arguments"
		case author.GuessedEncoding:
			warning.Message += "; if that is wrong, have the user save the file as UTF-8, and seal it again"
		}
		messages = append(messages, warning.Message)
	}
	return messages
}
