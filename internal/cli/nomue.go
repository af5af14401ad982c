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
	const verifyExits = `
Exits 0 if all five checks pass; 2 if one fails or the JSON is refused; 3 for an
unsupported bundle; 4 for a limit; and 5 for a usage, read or internal error.`
	const digestExits = `
Exits 0; 2 if the JSON is refused; 4 for a limit; and 5 for a usage or read error.`

	command := group("nomue", "Work with nomue Records",
		a.nomueDropIn("verify", "Print the protocol's report or refusal", verifyExits, a.verifyRecord),
		a.nomueDropIn("canonicalize", "Print the text that the content digest covers", digestExits, a.printCanonical),
		a.nomueDropIn("digest", "Print the content digest", digestExits, a.printDigest),
		a.nomueCreateCommand(),
		a.nomueCompareCommand(),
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
	command := &cobra.Command{
		Use:   name + " FILE",
		Short: short,
		Long:  short + ". FILE may be - for standard input.\n" + exits,
		Args:  takesOneFile,
	}
	format := command.Flags().String("format", "human",
		"`FORMAT`: json, json-compact, or human, which is json with a summary on standard error")
	command.RunE = func(command *cobra.Command, args []string) error {
		if !slices.Contains([]string{"json", "json-compact", "human"}, *format) {
			return usageError(command, "--format must be json, json-compact or human, not %q", *format)
		}
		input, err := a.readRecord(args[0])
		if err != nil {
			return err
		}
		input.format = *format
		err = run(input)
		if refusal, ok := errors.AsType[*nomue.Refusal](err); ok {
			return exitError{refusal.ExitCode(), fmt.Errorf("refused (%s): %w", refusal.Kind, err)}
		}
		return err
	}
	return command
}

// maxRecordFile has room for a byte order mark, which does not count towards the protocol's limit.
const maxRecordFile = nomue.MaxSize + int64(len("\uFEFF"))

func (a *app) readRecord(path string) (recordInput, error) {
	data, err := a.read(path, maxRecordFile)
	if tooLarge, ok := errors.AsType[*safefile.TooLargeError](err); ok {
		size := tooLarge.SizeWithoutBOM() + a.restOfPipe(path)
		return recordInput{tooLarge: nomue.TooLarge(size)}, nil
	}
	return recordInput{data: data}, err
}

// restOfPipe counts what an oversized stream still holds, since a refusal states
// the size. It gives up on one that seems endless.
func (a *app) restOfPipe(path string) int64 {
	const mostCounted = 64 << 20
	if path != scan.Stdin {
		return 0
	}
	// The size of a regular file is already known.
	if info, err := os.Stdin.Stat(); err != nil || info.Mode().IsRegular() {
		return 0
	}
	size, _ := io.Copy(io.Discard, io.LimitReader(a.stdin, mostCounted))
	return size
}

func (a *app) verifyRecord(input recordInput) error {
	result := input.tooLarge
	if result == nil {
		result = nomue.Verify(input.data)
	}
	layout := strictjson.Indented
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
	if err != nil {
		return err
	}
	a.printJSON(struct {
		Digest string `json:"content_digest"`
	}{digest})
	return nil
}
