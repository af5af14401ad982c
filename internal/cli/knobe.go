package cli

import (
	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

func (a *app) knobeCommand() *cobra.Command {
	return group("knobe", "Work with KNOBE files",
		a.knobeVerifyCommand(), a.knobeReadCommand(), a.knobePermitsCommand(),
		a.knobeCreateCommand(), a.knobeReviseCommand(), a.knobeTransformCommand(),
		a.knobeLineageCommand(), a.knobeRepairCommand())
}

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

// readKnobe verifies a file. A path that cannot be read is an error.
func (a *app) readKnobe(path string) (*knobe.File, error) {
	data, err := a.read(path, knobe.MaxSize)
	if err != nil {
		return nil, err
	}
	return knobe.Verify(data), nil
}

func (a *app) knobeVerifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify FILE",
		Short: "Print the protocol's verdict",
		Long: `Print the protocol's verdict. FILE may be - for standard input.

Exits 0 if the payload matches and conforms, 1 if not, and 2 if the file is
unreadable. By the protocol, a changed body still exits 0: to gate on a file, use
"assay verify".`,
		Args: takesOneFile,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		file, err := a.readKnobe(args[0])
		if err != nil {
			file = knobe.ReadFailure(err) // the protocol gives a verdict on a missing file too
		}
		if *asJSON {
			a.printExact(strictjson.Marshal(file.Verdict, strictjson.Indented))
		} else {
			render.KnobeReport(a.stdout, file)
			a.explain(verify.ExplainKnobe(file))
		}
		a.exitCode = file.Verdict.ExitCode()
		return nil
	}
	return command
}
