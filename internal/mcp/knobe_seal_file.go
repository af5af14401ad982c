package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/author"
	"github.com/assay/assay/internal/author/markdown"
	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/knobe"
)

// createParams returns the arguments of knobe_create. A file may supply those that a draft requires.
func createParams(draft []param) []param {
	params := slices.Clone(draft)
	for i := range params {
		if params[i].required {
			params[i].required = false
			params[i].description += " Required, unless file_path is given."
		}
	}
	return append(params, optional("file_path", stringParam,
		"In place of body: the path of a Markdown file to seal. It is not changed. Its frontmatter stays "+
			"visible and gives each field for which there is no argument, so pass only what the user asked for."))
}

// createKnobe seals the file that a call names, or else the draft in its arguments.
func (s *Server) createKnobe(ctx context.Context, args arguments, draft []param) (*sdk.CallToolResult, error) {
	if args.isFilled("file_path") {
		return s.sealFile(ctx, args)
	}
	if err := (tool{params: draft}).checkRequired(args); err != nil {
		return nil, err
	}
	return s.seal(ctx, args, knobe.Derivation{})
}

func (s *Server) sealFile(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	source := s.resolve(args.text("file_path"))
	if args.isFilled("body") {
		return nil, errors.New("give file_path or body, not both")
	}
	// The result holds the file's text, so this must not become a way to read any file.
	if !markdown.HasMarkdownName(source) {
		return nil, fmt.Errorf("file_path: %s does not end in .md, and only Markdown is sealed", source)
	}
	path, err := s.outputPath(args, knobeSuffix)
	if err != nil {
		return nil, err
	}
	data, release, err := s.read(ctx, source, knobe.MaxSize)
	defer release()
	if err != nil {
		return nil, fmt.Errorf("file_path: %w", err)
	}

	var guesses []author.Warning
	warnOfGuess := func(guess charset.Guess) {
		guesses = append(guesses, author.Warning{Kind: author.GuessedEncoding, Message: guess.String()})
	}
	sealed, err := author.SealNote(author.NoteRequest{
		Path: source, Data: data, Decoding: charset.Options{OnGuess: warnOfGuess}, Overrides: overridesOf(args),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, withFileAdvice(err))
	}
	sealed.Warnings = append(guesses, sealed.Warnings...)
	return s.answerWithSealed(ctx, args, sealed, path, nil)
}

func overridesOf(args arguments) author.Overrides {
	overrides := author.Overrides{Draft: draftOf(args), Extra: map[string]json.RawMessage{}}
	for name, value := range args["extra_fields"].Members() {
		overrides.Extra[name.Text()] = value.Raw()
	}
	return overrides
}

func withFileAdvice(err error) error {
	switch {
	case errors.Is(err, author.ErrNoLicense):
		return fmt.Errorf("%w; the file has none, so ask the user and pass license", err)
	case errors.Is(err, author.ErrAlreadySealed):
		return fmt.Errorf("%w; its author can seal their edits with the command `assay knobe revise`", err)
	}
	return err
}
