package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/mcp"
	"github.com/assay/assay/internal/sys/safefile"
)

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve assay's tools to an AI assistant",
		Long: `Serve assay's tools to an AI assistant, over the Model Context Protocol. To set a
client up, run: assay mcp install CLIENT

On standard input and output, the tools can reach every file that this user can,
unless --root confines them. Over --http they reach no file without --root.`,
		Args: takes(0, 0, "no arguments, or install or uninstall"),
	}
	command.AddCommand(a.installCommand(), a.uninstallCommand())
	serverConfig, web := a.serverFlags(command), newHTTPFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := web.check(command); err != nil {
			return err
		}
		config, err := serverConfig(web.address != "")
		if err != nil {
			return err
		}
		config.Log = a.stderr
		server, err := mcp.New(config)
		if err != nil {
			return usageError(command, "--tools: %v", err)
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		if web.address != "" {
			return a.serveHTTP(ctx, server, web)
		}
		return a.serveStdio(ctx, server)
	}
	return command
}

// serverFlags adds the flags that shape a server, and returns a function that reads them.
func (a *app) serverFlags(command *cobra.Command) func(confined bool) (mcp.Config, error) {
	var config mcp.Config
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&config.Groups, "tools", mcp.Groups(), "`GROUPS` of tools to offer, from: "+strings.Join(mcp.Groups(), ", "))
	roots := flags.StringArray("root", nil, "allow file access only inside `DIR` (repeatable)")
	flags.BoolVar(&config.ReadOnly, "read-only", false, "let no tool write a file")
	trustSettings := trustFlags(command)
	return func(confined bool) (_ mcp.Config, err error) {
		if slices.Contains(*roots, "") {
			return config, usageError(command, "--root is empty")
		}
		if confined || flags.Changed("root") {
			if config.Files, err = safefile.Confine(*roots); err != nil {
				return config, fmt.Errorf("--root: %w", err)
			}
		}
		config.Trust, err = trustSettings()
		if err == nil && config.Trust.Signers != "" {
			// Each call loads these again. This only finds a mistake early.
			_, err = a.withWarnings(config.Trust).LoadSigners()
		}
		return config, err
	}
}

func (a *app) serveStdio(ctx context.Context, server *mcp.Server) error {
	if isTerminal(os.Stdin) {
		a.note("waiting for an MCP client on standard input; press Ctrl-C to stop")
	}
	// Only the transport may hold the real standard output, and it handles a closed pipe itself.
	signal.Ignore(syscall.SIGPIPE)
	out := os.Stdout
	os.Stdout = os.Stderr
	return server.ServeStdio(ctx, a.stdin, out)
}
