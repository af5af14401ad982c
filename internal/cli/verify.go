package cli

import (
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/batch"
	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/render"
)

func (a *app) verifyCommand() *cobra.Command {
	options := check.Options{Stdin: a.stdin}
	var format string
	var exclude *[]string
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check files and folders, and explain what is wrong",
		Long: `Check nomue Records and KNOBE files, and explain what is wrong with each.

A PATH is a file, a folder, or - for standard input. In a folder, files of other
kinds are skipped and counted.

Exits 0 if every file passes, 1 if one fails, and 2 if one could not be checked
or there were none.`,
		Example: "  assay verify examples\n  assay verify --strict --exclude '*.png' --format json .",
		Args:    takes(1, -1, "a file, a folder, or - for standard input"),
		RunE: func(command *cobra.Command, paths []string) error {
			if first := slices.Index(paths, batch.Stdin); first >= 0 && slices.Contains(paths[first+1:], batch.Stdin) {
				return usageError(command, "standard input can be read only once")
			}
			// A variable that is not set in a script must not switch a check off.
			for _, name := range []string{"permits", "expect-hash"} {
				if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
					return usageError(command, "--%s is empty", name)
				}
			}
			if options.AcceptConditions && options.Permits == "" {
				return usageError(command, "--accept-conditions needs --permits")
			}
			if options.ExpectHash != "" {
				var err error
				if options.ExpectHash, err = check.ParseHash(options.ExpectHash); err != nil {
					return usageError(command, "--expect-hash: %v", err)
				}
			}
			newWriter, known := reportFormats()[format]
			if !known {
				return usageError(command, "--format must be text, json, sarif or html, not %q", format)
			}
			options.FileHashes, options.Detail = format == "json" || format == "html", format == "html"

			items, err := walk(command, paths, *exclude)
			if err != nil {
				return err
			}
			progress := render.NewProgress(a.stderr, takesEscapes(os.Stderr), len(items))
			a.stdout.Reset(progress.Around(os.Stdout))
			writer := newWriter(a.stdout, items)
			summary, err := options.Run(command.Context(), items, func(file *check.File) {
				if file != nil {
					writer.File(file)
				}
				progress.Step(time.Now(), func() { _ = a.stdout.Flush() })
			})
			if err != nil {
				return err
			}
			writer.End(summary)
			a.exitCode = summary.ExitCode()
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&format, "format", "text", "`FORMAT` of the report: text, json, sarif or html")
	flags.BoolVar(&options.Strict, "strict", false, "fail on warnings, and leave no file in a folder unaccounted for")
	exclude = excludeFlag(command)
	flags.StringVar(&options.Permits, "permits", "", "fail each KNOBE whose terms do not allow `ACTION`, such as publish or train")
	flags.BoolVar(&options.AcceptConditions, "accept-conditions", false, "with --permits, pass conditions that a person has judged")
	flags.StringVar(&options.ExpectHash, "expect-hash", "", "fail unless the payload hash or content digest is `HASH`")
	return command
}

func reportFormats() map[string]func(io.Writer, []batch.Item) render.Writer {
	return map[string]func(io.Writer, []batch.Item) render.Writer{
		"json":  func(out io.Writer, _ []batch.Item) render.Writer { return render.JSON(out) },
		"sarif": func(out io.Writer, _ []batch.Item) render.Writer { return render.SARIF(out) },
		"html":  func(out io.Writer, _ []batch.Item) render.Writer { return render.HTML(out) },
		"text": func(out io.Writer, items []batch.Item) render.Writer {
			text := &render.Text{Out: out, Colour: takesColour(os.Stdout)}
			for _, item := range items {
				if item.Kind == batch.Named || item.Kind == batch.Found && check.LikelyReported(item.Path) {
					text.Expect(item.Path)
				}
			}
			return text
		},
	}
}
