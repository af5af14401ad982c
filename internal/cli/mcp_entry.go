package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/mcp/clients"
)

// mcpEntry returns the entry that starts this binary with the server flags that command was given.
// Its paths are absolute, because a client has neither the shell's PATH nor its working directory.
func mcpEntry(command *cobra.Command) (clients.Entry, error) {
	binary, err := ownPath()
	if err != nil {
		return clients.Entry{}, err
	}
	var given []*pflag.Flag
	command.Flags().Visit(func(flag *pflag.Flag) { given = append(given, flag) })

	entry := clients.Entry{Command: binary, Args: []string{clients.Subcommand}}
	for _, flag := range given {
		args, err := mcpEntryArgs(flag)
		if err != nil {
			return entry, err
		}
		entry.Args = append(entry.Args, args...)
	}
	return entry, nil
}

// mcpEntryArgs writes one flag as arguments for the server.
func mcpEntryArgs(flag *pflag.Flag) ([]string, error) {
	isPath := false
	switch flag.Name {
	case "print", "project", "config":
		return nil, nil // these are the installer's own
	case "root", "signers", "revoked-keys", "witness-policy":
		isPath = true
	}
	if flag.Value.Type() == "bool" {
		if flag.Value.String() == "false" {
			return nil, nil
		}
		return []string{"--" + flag.Name}, nil
	}

	values := []string{flag.Value.String()}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		values = list.GetSlice()
	}
	var args []string
	for _, value := range values {
		if isPath {
			absolute, err := filepath.Abs(value)
			if err != nil {
				return nil, err
			}
			value = absolute
		}
		args = append(args, "--"+flag.Name, value)
	}
	return args, nil
}

// ownPath returns the path of this binary. It prefers the link by which assay was run,
// because a package manager keeps that link when it replaces the binary.
func ownPath() (string, error) {
	actual, err := os.Executable()
	if err != nil {
		return "", err
	}
	if invoked, err := exec.LookPath(os.Args[0]); err == nil {
		invoked, _ = filepath.Abs(invoked) // on failure it is empty, and leads nowhere
		if target, err := filepath.EvalSymlinks(invoked); err == nil && target == actual {
			return invoked, nil
		}
	}
	return actual, nil
}

// isBuiltByGoRun reports whether a binary is at go-build…/b001/exe/assay, which go run deletes afterwards.
func isBuiltByGoRun(binary string) bool {
	buildFolder := filepath.Join(filepath.Dir(binary), "..", "..")
	return strings.HasPrefix(filepath.Base(buildFolder), "go-build")
}
