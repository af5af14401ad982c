// Package cli is assay's command line. It parses flags and prints; it holds no
// verification logic.
//
// Errors go to standard error, start with "assay: ", are in lower case, and say
// what to do next.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/sys/version"
)

// An app is one run of the program.
type app struct {
	stdin io.Reader
	// stdout is buffered, and is flushed when the command returns.
	stdout *bufio.Writer
	stderr io.Writer
	// exitCode is for a command that ran to its end. One that fails returns an error.
	exitCode int
}

// Main runs the command in [os.Args] and returns its exit code.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: bufio.NewWriter(os.Stdout), stderr: os.Stderr}
	root := a.rootCommand(os.Args[1:])
	command, err := root.ExecuteContextC(context.Background())
	safefile.AwaitWrites() // a server that was told to stop may still be writing a file
	if flushErr := a.stdout.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("writing the output: %w", flushErr)
	}
	if err == nil {
		return a.exitCode
	}
	fmt.Fprintf(a.stderr, "assay: %s\n", errorText(withEncodingAdvice(err)))
	return exitCodeOf(err, command)
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := group("assay", `Answer "is this real?", and say how far the answer goes`)
	root.Long = root.Short + `.

Start with: assay verify PATH

Exit codes: 0 if all that was asked for holds, 1 if something does not, and 2 if
something could not be checked.`
	root.Version = version.Number()
	// Main prints errors itself.
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error { return usageError(command, "%v", err) })
	cobra.EnableCommandSorting = false

	builders := []struct {
		name  string
		build func() *cobra.Command
	}{
		{"verify", a.verifyCommand},
		{"sign", a.signCommand},
		{"ask", a.askCommand},
		{"monitor", a.monitorCommand},
		{"pins", a.pinsCommand},
		{"registry", a.registryCommand},
		{"nomue", a.nomueCommand},
		{"knobe", a.knobeCommand},
		{"mcp", a.mcpCommand},
	}
	// Building only the command that runs keeps start-up short.
	for _, builder := range builders {
		if len(args) > 0 && args[0] == builder.name {
			root.AddCommand(builder.build())
			return root
		}
	}
	for _, builder := range builders {
		root.AddCommand(builder.build())
	}
	return root
}

// group returns a command that only holds others. Running it is a usage error, so
// that a script with a mistyped command does not pass.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				command.PrintErrln(command.UsageString())
				return errors.New("name a command")
			}
			if similar := command.SuggestionsFor(args[0]); len(similar) > 0 {
				return usageError(command, "unknown command %q; did you mean %q?", args[0], similar[0])
			}
			return usageError(command, "unknown command %q", args[0])
		},
	}
	command.AddCommand(commands...)
	return command
}

// takes accepts from least to most arguments, or any number from least if most is negative.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(command, "expected %s, got %s", what, printable.Count(len(args), "argument"))
		}
		return nil
	}
}

var takesOneFile = takes(1, 1, "one FILE, or - for standard input")

// read returns the content of a file, or of standard input for "-".
func (a *app) read(path string, limit int64) ([]byte, error) {
	if path != scan.Stdin {
		return safefile.Read(path, limit)
	}
	data, err := safefile.ReadAll(a.stdin, limit)
	return data, safefile.Describe("standard input", err)
}

// printJSON writes one of assay's own types.
func (a *app) printJSON(value any) {
	_, _ = a.stdout.Write(strictjson.MarshalForTerminal(value, strictjson.Indented))
}

// printExact writes a protocol's JSON byte for byte, unless a terminal would obey some of it.
func (a *app) printExact(text []byte) {
	if isTerminal(os.Stdout) {
		text = strictjson.ForTerminal(text)
	}
	_, _ = a.stdout.Write(text)
}

// note writes a line to standard error, after whatever is waiting for standard output.
func (a *app) note(format string, args ...any) {
	_ = a.stdout.Flush() // an error stays in the writer, for Main
	fmt.Fprintln(a.stderr, "assay: "+printable.Escape(fmt.Sprintf(format, args...)))
}
