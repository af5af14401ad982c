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
	"github.com/assay/assay/internal/trust"
)

// mcpRootVariable stands in for --root. An MCPB bundle needs it, because its manifest
// cannot leave out a flag whose value the user left empty.
const mcpRootVariable = "ASSAY_MCP_ROOT"

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve assay's tools to an AI assistant",
		Long: `Serve assay's tools to an AI assistant, over the Model Context Protocol. To set a
client up, run: assay mcp install CLIENT

On standard input and output, the tools can reach every file that this user can,
unless --root confines them. Over --http they reach no file without --root.
` + mcpRootVariable + ` names one such folder, if no --root is given.`,
		Args: takes(0, 0, "no arguments, or install or uninstall"),
	}
	command.AddCommand(a.mcpInstallCommand(), a.mcpUninstallCommand())
	serverFlags := addMCPServerFlags(command)
	httpFlags := addMCPHTTPFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.serveMCP(command, serverFlags, httpFlags)
	}
	return command
}

func (a *app) serveMCP(command *cobra.Command, serverFlags *mcpServerFlags, httpFlags *mcpHTTPFlags) error {
	if err := httpFlags.check(command); err != nil {
		return err
	}
	overHTTP := httpFlags.address != ""
	serverFlags.alwaysConfined = overHTTP
	if root := os.Getenv(mcpRootVariable); root != "" && len(serverFlags.roots) == 0 {
		serverFlags.roots = []string{root}
	}
	config, err := a.mcpConfig(command, serverFlags)
	if err != nil {
		return err
	}
	server, err := mcp.New(config)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if overHTTP {
		return a.serveMCPOverHTTP(ctx, server, httpFlags)
	}
	return a.serveMCPOverStdio(ctx, server)
}

// mcpServerFlags shape a server. `assay mcp install` has them too, and writes them into the client's entry.
type mcpServerFlags struct {
	groups   []string
	roots    []string
	readOnly bool
	trust    func() (trust.Settings, error)
	// alwaysConfined means that without roots the tools reach no file, instead of every file.
	alwaysConfined bool
}

func addMCPServerFlags(command *cobra.Command) *mcpServerFlags {
	f := &mcpServerFlags{}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.groups, "tools", mcp.Groups(),
		"`GROUPS` of tools to offer, from: "+strings.Join(mcp.Groups(), ", "))
	flags.StringArrayVar(&f.roots, "root", nil, "allow file access only inside `DIR` (repeatable)")
	flags.BoolVar(&f.readOnly, "read-only", false, "let no tool write a file, or pin a registry's key")
	f.trust = trustFlags(command)
	return f
}

// mcpConfig checks the flags, and the folders and files that they name.
func (a *app) mcpConfig(command *cobra.Command, f *mcpServerFlags) (mcp.Config, error) {
	config := mcp.Config{Groups: f.groups, ReadOnly: f.readOnly, Log: a.stderr}
	if err := config.Check(); err != nil {
		return config, usageError(command, "--tools: %v", err)
	}
	if slices.Contains(f.roots, "") {
		return config, usageError(command, "--root is empty")
	}
	var err error
	if f.alwaysConfined || len(f.roots) > 0 {
		if config.Files, err = safefile.Confine(f.roots); err != nil {
			return config, fmt.Errorf("--root: %w", err)
		}
	}
	if config.Trust, err = f.trust(); err != nil {
		return config, err
	}
	if config.Trust.Signers != "" {
		// Each call loads the signers again. Loading them here finds a mistake early.
		_, err = a.withWarnings(config.Trust).LoadSigners()
	}
	return config, err
}

func (a *app) serveMCPOverStdio(ctx context.Context, server *mcp.Server) error {
	if isTerminal(os.Stdin) {
		a.note("waiting for an MCP client on standard input; press Ctrl-C to stop")
	}
	// The transport reports a closed pipe itself.
	signal.Ignore(syscall.SIGPIPE)
	// A stray line on standard output would break the client, so only the transport may hold it.
	out := os.Stdout
	os.Stdout = os.Stderr
	return server.ServeStdio(ctx, a.stdin, out)
}
