package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

func (a *app) nomueCommand() *cobra.Command {
	command := group("nomue", "Work with nomue Records",
		a.nomueDropIn("verify", "Print the protocol's report or refusal", `
Exits 0 if all five checks pass; 2 if one fails or the JSON is refused; 3 for an
unsupported bundle; 4 for a limit; and 5 for a usage, read or internal error.`, a.verifyRecord),
		a.nomueDropIn("canonicalize", "Print the text that the content digest covers", `
Exits 0; 2 if the JSON is refused; 4 for a limit; and 5 for a usage or read error.`, a.printCanonical),
		a.nomueDropIn("digest", "Print the content digest", `
Exits 0; 2 if the JSON is refused; 4 for a limit; and 5 for a usage or read error.`, a.printDigest),
		a.nomueCreateCommand(),
	)
	command.Annotations = map[string]string{errorExit: "5"}
	return command
}

// A recordInput is a Record's bytes, or else the refusal of one too large to read.
type recordInput struct {
	data     []byte
	tooLarge *nomue.Result
	format   string
}

// nomueDropIn builds a command with the arguments and exit codes of the reference verifier.
func (a *app) nomueDropIn(name, short, exits string, run func(recordInput) error) *cobra.Command {
	var input recordInput
	command := &cobra.Command{
		Use: name + " FILE", Short: short, Long: short + ". FILE may be - for standard input.\n" + exits, Args: takesOneFile,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if !slices.Contains([]string{"json", "json-compact", "human"}, input.format) {
				return usageError(command, "--format must be json, json-compact or human, not %q", input.format)
			}
			input.data, err = a.read(args[0], nomue.MaxSize+int64(len("\uFEFF")))
			if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
				input.tooLarge = nomue.TooLarge(tooLarge.SizeWithoutBOM() + a.restOfPipe(args[0]))
			} else if err != nil {
				return err
			}
			err = run(input)
			if refusal, ok := errors.AsType[*nomue.Refusal](err); ok {
				return exitError{refusal.ExitCode(), fmt.Errorf("refused (%s): %w", refusal.Kind, err)}
			}
			return err
		},
	}
	command.Flags().StringVar(&input.format, "format", "human", "`FORMAT`: json, json-compact, or human, which is json with a summary on standard error")
	return command
}

// restOfPipe counts what an oversized stream still holds, since a refusal states
// the size. It gives up on one that seems endless.
func (a *app) restOfPipe(path string) int64 {
	if info, err := os.Stdin.Stat(); path != scan.Stdin || err != nil || info.Mode().IsRegular() {
		return 0
	}
	size, _ := io.Copy(io.Discard, io.LimitReader(a.stdin, 64<<20))
	return size
}

func (a *app) verifyRecord(input recordInput) error {
	result, layout := input.tooLarge, strictjson.Indented
	if result == nil {
		result = nomue.Verify(input.data)
	}
	if input.format == "json-compact" {
		layout = strictjson.Compact
	}
	a.printExact(layout.Apply(result.Artifact()))
	if input.format == "human" {
		_ = a.stdout.Flush()
		render.RecordSummary(a.stderr, result)
		a.explain(verify.ExplainRecord(input.data, result))
	}
	a.exitCode = result.ExitCode()
	return nil
}

// explain writes assay's findings to standard error, where a drop-in's output is not disturbed.
func (a *app) explain(findings []verify.Finding) {
	if len(findings) > 0 {
		_ = a.stdout.Flush()
		fmt.Fprint(a.stderr, "\n", render.Explanation(findings, takesColour(os.Stderr)))
	}
}

func (a *app) printCanonical(input recordInput) error {
	if input.tooLarge != nil {
		return input.tooLarge.Refusal
	}
	text, err := nomue.Canonicalize(input.data)
	a.printExact(text)
	return err
}

func (a *app) printDigest(input recordInput) error {
	if input.tooLarge != nil {
		return input.tooLarge.Refusal
	}
	digest, err := nomue.Digest(input.data)
	if err == nil {
		a.printJSON(struct {
			Digest string `json:"content_digest"`
		}{digest})
	}
	return err
}
