package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/mcpserver"
	"github.com/assay/assay/internal/safefile"
	"github.com/assay/assay/internal/trust"
)

func (a *app) mcpCommand() *cobra.Command {
	config := mcpserver.Config{Log: a.stderr}
	var roots, trustKeys []string
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve assay's tools to an AI assistant",
		Long: `Serve assay's tools to an AI assistant, over the Model Context Protocol on
standard input and output.

Without --root, the tools can reach every file that this user can.`,
		Args: takes(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if command.Flags().Changed("root") {
				if config.Files, err = safefile.Confine(roots); err != nil {
					return fmt.Errorf("--root: %w", err)
				}
			}
			if config.TrustKeys, err = trust.ConfiguredKeys(trustKeys); err != nil {
				return err
			}
			server, err := mcpserver.New(config)
			if err != nil {
				return usageError(command, "--tools: %v", err)
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if isTerminal(os.Stdin) {
				a.note("waiting for an MCP client on standard input; press Ctrl-C to stop")
			}
			// Only the transport may hold the real standard output, and it handles a closed pipe itself.
			signal.Ignore(syscall.SIGPIPE)
			out := os.Stdout
			os.Stdout = os.Stderr
			return server.ServeStdio(ctx, a.stdin, out)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&config.Groups, "tools", mcpserver.Groups(), "`GROUPS` of tools to offer, from: "+strings.Join(mcpserver.Groups(), ", "))
	flags.StringArrayVar(&roots, "root", nil, "allow file access only inside `DIR` (repeatable)")
	flags.BoolVar(&config.ReadOnly, "read-only", false, "let no tool write a file")
	addTrustKeyFlag(command, &trustKeys)
	return command
}
