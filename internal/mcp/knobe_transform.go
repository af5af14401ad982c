package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/knobe"
)

func (s *Server) addKnobeTransform() {
	originals := []param{
		optional("source_path", stringParam, "The path of the original."),
		optional("source_text", stringParam,
			"The original's whole text. If not empty, it is used instead of source_path."),
		optional("source_paths", stringsParam, "The paths of further originals, for a synthesis."),
		optional("source_texts", stringsParam, "The whole texts of further originals."),
		optional("allow_altered", boolParam, "Accept an original whose body was changed, that does not conform, "+
			"or that has more than its one seal. Only if the user says so."),
	}
	fields := s.sealParams("adaptation, or synthesis for several originals", "the strictest of the originals'")
	s.add(tool{
		name:  "knobe_transform",
		title: "Seal a derivative of a KNOBE",
		description: "Seal work that you derived from one or more KNOBEs, such as a summary, a translation or a " +
			"synthesis, with each as a parent. You write the new body: this tool only seals it. " +
			"Ask knobe_permits first, and do not go on if the answer is false, unless the user owns the original. " +
			"An original with a broken seal is refused.",
		params: slices.Concat(originals, fields),
		unused: unusedBeside("source_text", "source_path"),
		writes: !s.ReadOnly,
		run:    s.transformKnobe,
	})
}

// An original is a file that a call derives from. It has a path or a text.
type original struct {
	// argument names it in errors.
	argument   string
	path, text string
}

func originalsOf(args arguments) (originals []original) {
	if text := args.text("source_text"); text != "" {
		originals = append(originals, original{argument: "source_text", text: text})
	} else if path := args.text("source_path"); path != "" {
		originals = append(originals, original{argument: "source_path", path: path})
	}
	for i, path := range args.texts("source_paths") {
		originals = append(originals, original{argument: fmt.Sprintf("source_paths[%d]", i), path: path})
	}
	for i, text := range args.texts("source_texts") {
		originals = append(originals, original{argument: fmt.Sprintf("source_texts[%d]", i), text: text})
	}
	return originals
}

func (s *Server) transformKnobe(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	originals := originalsOf(args)
	if len(originals) == 0 {
		return nil, errors.New("give the original as source_path or source_text")
	}
	release, err := scan.Reserve(ctx, s.Files, s.pathsOf(originals))
	if err != nil {
		return nil, err
	}
	defer release()
	files, err := s.readOriginals(ctx, originals)
	if err != nil {
		return nil, err
	}

	result, err := s.seal(ctx, args, knobe.Derivation{Originals: files, AllowAltered: args.flag("allow_altered")})
	if refused, ok := errors.AsType[*author.OriginalError](err); ok {
		fix := "use a sound copy"
		if refused.Altered {
			fix = "use the unaltered original, or set allow_altered if the user accepts this"
		}
		problem := fmt.Errorf("%s: %s; %s", originals[refused.Index].argument, refused.Problem, fix)
		return nil, &explainedError{problem, render.Explanation(refused.Findings, false)}
	}
	return result, err
}

func (s *Server) pathsOf(originals []original) (paths []string) {
	for _, o := range originals {
		if o.path != "" {
			paths = append(paths, s.resolve(o.path))
		}
	}
	return paths
}

// readOriginals verifies each original. All are held at once, so the files share one file's limit on size.
func (s *Server) readOriginals(ctx context.Context, originals []original) (files []*knobe.File, err error) {
	room := int64(knobe.MaxSize)
	for _, o := range originals {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data := []byte(o.text)
		if o.path != "" {
			data, err = s.Files.Read(s.resolve(o.path), room)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", o.argument, err)
			}
			room -= int64(len(data))
		}
		files = append(files, knobe.Verify(data))
	}
	return files, nil
}
