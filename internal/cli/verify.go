package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check files and folders, and explain what is wrong",
		Long: `Check nomue Records, KNOBE files and saved registry answers, and explain what is
wrong with each. No network is used without --registry.

A PATH is a file, a folder, or - for standard input. In a folder, files of other
kinds are skipped and counted. Under --strict, --permits, --signers or --registry
they count as unchecked, unless --exclude names them.

Exits 0 if every file passes, 1 if one fails, and 2 if one could not be checked
or there were none.`,
		Example: "  assay verify examples\n  assay verify --strict --exclude '*.csv' --format html examples > report.html",
		Args:    takes(1, -1, "a file, a folder, or - for standard input"),
	}
	options := check.Options{Stdin: a.stdin}
	flags := command.Flags()
	flags.SortFlags = false
	format := flags.String("format", "text", "`FORMAT` of the report: text, json, sarif or html")
	flags.BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	exclude := excludeFlag(command)
	flags.StringVar(&options.Permits, "permits", "", "fail each KNOBE whose terms do not allow `ACTION`, such as publish or train")
	flags.BoolVar(&options.AcceptConditions, "accept-conditions", false, "with --permits, pass conditions that a person has judged")
	flags.StringVar(&options.ExpectHash, "expect-hash", "", "fail unless the payload hash or content digest is `HASH`")
	trustSettings := trustFlags(command)

	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := checkVerifyFlags(command, paths, *format, &options); err != nil {
			return err
		}
		settings, err := trustSettings()
		if err != nil {
			return err
		}
		settings.OnWait = func(wait time.Duration) {
			fmt.Fprintf(a.stderr, "assay: the registry's rate limit is used up; waiting %v\n", wait) // from a worker, so not through note
		}
		if options.Trust, err = settings.Load(); err != nil {
			return err
		}
		items, err := walk(command, paths, *exclude)
		if err != nil {
			return err
		}
		return a.verify(command.Context(), items, *format, &options)
	}
	return command
}

func checkVerifyFlags(command *cobra.Command, paths []string, format string, options *check.Options) (err error) {
	switch first := slices.Index(paths, scan.Stdin); {
	case first >= 0 && slices.Contains(paths[first+1:], scan.Stdin):
		return usageError(command, "standard input can be read only once")
	case !slices.Contains([]string{"text", "json", "sarif", "html"}, format):
		return usageError(command, "--format must be text, json, sarif or html, not %q", format)
	case options.AcceptConditions && options.Permits == "":
		return usageError(command, "--accept-conditions needs --permits")
	case options.ExpectHash != "":
		if options.ExpectHash, err = check.ParseHash(options.ExpectHash); err != nil {
			return usageError(command, "--expect-hash: %v", err)
		}
	}
	return refuseEmpty(command, "permits", "expect-hash")
}

func (a *app) verify(ctx context.Context, items []scan.Item, format string, options *check.Options) error {
	options.FileHashes, options.Detail = format == "json" || format == "html", format == "html"
	progress := render.NewProgress(a.stderr, takesEscapes(os.Stderr), len(items))
	a.stdout.Reset(progress.Around(os.Stdout))
	writer := newReportWriter(format, a.stdout, items)
	summary, err := options.Run(ctx, items, func(file *check.File) {
		if file != nil {
			writer.File(file)
		}
		progress.Step(time.Now(), func() { _ = a.stdout.Flush() })
	})
	if err == nil {
		writer.End(summary)
		a.exitCode = summary.ExitCode()
	}
	return err
}

func newReportWriter(format string, out io.Writer, items []scan.Item) render.Writer {
	switch format {
	case "json":
		return render.JSON(out)
	case "sarif":
		return render.SARIF(out)
	case "html":
		return render.HTML(out)
	}
	text := &render.Text{Out: out, Colour: takesColour(os.Stdout)}
	for _, item := range items {
		if item.Kind == scan.Named || item.Kind == scan.Found && check.LikelyReported(item.Path) {
			text.Expect(item.Path)
		}
	}
	return text
}
