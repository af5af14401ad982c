package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Check files and folders, and explain what is wrong",
		Long: `Check nomue Records, KNOBE files and saved registry answers, and explain what is
wrong with each. No network is used without --registry.

A file of any other kind, such as a PDF, is checked as bytes under --signers,
--registry or --expect-hash. Its content is not examined.

With --printed or --paper, each Record must also give the result that a paper
prints. For a PDF, use: pdftotext paper.pdf - | assay verify RECORD --paper -

A PATH is a file, a folder, or - for standard input. In a folder, files of other
kinds are skipped and counted. Under --strict, --permits, --signers or --registry
each must be vouched for, or named by --exclude, or it counts as unchecked.

Exits 0 if every file passes, 1 if one fails, and 2 if one could not be checked
or there were none. --list does not change that.`,
		Example: `  assay verify examples
  assay verify examples/seedlings.json --printed "t(12.8) = 3.44, p = .005"
  assay verify --strict --exclude '*.csv' --format html examples > report.html
  assay verify --permits train --list passed --null notes | tar --null -T - -cf export.tar`,
		Args: takes(1, -1, "a file, a folder, or - for standard input"),
	}
	verifier := &scan.Verifier{Stdin: a.stdin}
	policy := &verifier.Policy
	flags := command.Flags()
	flags.SortFlags = false
	format := flags.String("format", "text", "`FORMAT` of the report: text, json, sarif or html")
	list := addListFlags(command)
	flags.BoolVar(&policy.Strict, "strict", false, "fail on warnings too")
	exclude := excludeFlag(command)
	flags.StringVar(&policy.Permits, "permits", "",
		"fail each KNOBE whose terms do not allow `ACTION`, such as publish or train")
	flags.BoolVar(&policy.AcceptConditions, "accept-conditions", false,
		"with --permits, pass conditions that a person has judged")
	flags.StringArrayVar(&policy.Accept, "accept", nil,
		"with --permits, pass one `KIND` of condition (repeatable): "+
			strings.Join(verify.ConditionKinds(), ", ")+", or an extension term's name")
	flags.StringVar(&policy.ExpectHash, "expect-hash", "",
		"fail unless the payload hash, the content digest or any other file's SHA-256 is `HASH`")
	readPaper := a.paperFlags(command)
	trustSettings := trustFlags(command)

	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := checkVerifyUsage(command, paths, *format, *policy); err != nil {
			return err
		}
		if err := list.check(command); err != nil {
			return err
		}
		if err := readPaper(verifier, paths); err != nil {
			return err
		}
		settings, err := trustSettings()
		if err != nil {
			return err
		}
		if err := a.withWarnings(settings).Apply(policy, verifier.Files); err != nil {
			return err
		}
		items, err := walk(command, paths, *exclude)
		if err != nil {
			return err
		}
		if list.which != "" {
			return a.listPaths(command.Context(), verifier, items, list)
		}
		return a.verify(command.Context(), verifier, items, *format)
	}
	return command
}

func checkVerifyUsage(command *cobra.Command, paths []string, format string, policy verify.Policy) error {
	if first := slices.Index(paths, scan.Stdin); first >= 0 && slices.Contains(paths[first+1:], scan.Stdin) {
		return usageError(command, "standard input can be read only once")
	}
	if !slices.Contains([]string{"text", "json", "sarif", "html"}, format) {
		return usageError(command, "--format must be text, json, sarif or html, not %q", format)
	}
	if problem, invalid := errors.AsType[*verify.PolicyError](policy.Validate()); invalid {
		flagFor := map[string]string{
			"Permits": "--permits", "AcceptConditions": "--accept-conditions", "Accept": "--accept",
			"ExpectHash": "--expect-hash",
		}
		problem.Setting = flagFor[problem.Setting]
		problem.Needs = flagFor[problem.Needs]
		return usageError(command, "%v", problem)
	}
	return refuseEmpty(command, "permits", "expect-hash")
}

func (a *app) verify(ctx context.Context, verifier *scan.Verifier, items []scan.Item, format string) error {
	return a.verifyInto(ctx, a.reportWriter(format, verifier, items), verifier, items)
}

// verifyInto checks the items, hands each result to a writer, and sets the exit code.
func (a *app) verifyInto(ctx context.Context, writer render.Writer, verifier *scan.Verifier, items []scan.Item) error {
	progress := a.newProgress("checked", len(items))
	defer progress.Clear()
	verifier.OnProgress = showReading(progress)
	summary, err := verifier.Run(ctx, items, func(result *verify.Result) {
		if result != nil {
			writer.File(result)
		}
		progress.Step(time.Now(), func() { _ = a.stdout.Flush() })
	})
	if err != nil {
		return err
	}
	writer.End(summary)
	a.exitCode = summary.Gate().ExitCode()
	return nil
}

// reportWriter returns the writer of a format, and sets the verifier to give just what that format shows.
func (a *app) reportWriter(format string, verifier *scan.Verifier, items []scan.Item) render.Writer {
	switch format {
	case "json":
		return render.NewJSON(a.stdout)
	case "html":
		html := render.NewHTML(a.stdout)
		html.AlsoUnchecked = verifier.UncheckedSignatures(items)
		verifier.Inspect = html.Inspect
		return html
	case "sarif":
		verifier.Policy.OmitSHA256 = true
		return render.NewSARIF(a.stdout)
	}
	verifier.Policy.OmitSHA256 = true
	text := &render.Text{Out: a.stdout, Colour: takesColour(os.Stdout)}
	text.AlsoUnchecked = verifier.UncheckedSignatures(items)
	for _, item := range items {
		if item.Kind == scan.Named || item.Kind == scan.Found && scan.LikelyReported(item.Path) {
			text.Expect(item.Path)
		}
	}
	return text
}
