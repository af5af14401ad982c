package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/mcp"
	"github.com/assay/assay/internal/mcp/clients"
	"github.com/assay/assay/internal/sys/printable"
)

// settingsFlags say which of a client's files to edit.
type settingsFlags struct {
	path           string
	project, print bool
}

func clientCommand(verb, short, long string) (*cobra.Command, *settingsFlags) {
	names := strings.Join(clients.Names(), ", ")
	command := &cobra.Command{
		Use: verb + " CLIENT", Short: short, Long: short + ".\n\n" + long + "\n\nThe clients are:\n  " + names,
		Args: takes(1, 1, "one CLIENT of "+names), ValidArgs: clients.Names(),
	}
	f := &settingsFlags{}
	command.Flags().BoolVar(&f.print, "print", false, "show the entry and its file, and change nothing")
	command.Flags().BoolVar(&f.project, "project", false, "edit the settings of the project in this folder, not the user's")
	command.Flags().StringVar(&f.path, "config", "", "edit the settings in `FILE`")
	command.MarkFlagsMutuallyExclusive("project", "config")
	return command, f
}

func (f *settingsFlags) find(command *cobra.Command, name string) (client clients.Client, path string, err error) {
	if client, err = clients.Named(name); err != nil {
		return client, "", usageError(command, "%v", err)
	}
	if err := refuseEmpty(command, "config"); err != nil || f.path != "" {
		return client, f.path, err
	}
	path, err = client.File(f.project)
	return client, path, err
}

func (a *app) installCommand() *cobra.Command {
	command, settings := clientCommand("install", "Add assay to a client's settings",
		"Every other setting and comment stays, and the old file is kept as a backup. A file\n"+
			"that cannot be parsed is left alone. Server flags given here go into the entry,\n"+
			"which keeps those that it has. To drop one, uninstall first.")
	command.Example = "  assay mcp install claude-desktop\n  assay mcp install cursor --root ~/papers --read-only"
	serverConfig := a.serverFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		client, path, err := settings.find(command, args[0])
		if err != nil {
			return err
		}
		config, err := serverConfig(false)
		if err == nil {
			_, err = mcp.New(config)
		}
		entry, entryErr := entryFor(command)
		if err = cmp.Or(err, entryErr); err != nil {
			return err
		}
		if settings.print {
			return a.printEntry(client, entry, path)
		}
		if strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(filepath.Dir(entry.Command)))), "go-build") {
			return errors.New("this binary is a temporary one from go run; run go install ./cmd/assay, and use that")
		}
		change, err := client.Apply(path, &entry)
		if err == nil {
			a.reportChange(client, change, "Added assay to "+path, "assay is already in "+path)
		}
		return err
	}
	return command
}

// ownPath prefers the name by which assay was run, since a link outlasts the version that it points at.
func ownPath() (string, error) {
	actual, err := os.Executable()
	if err != nil {
		return "", err
	}
	invoked, lookErr := exec.LookPath(os.Args[0])
	invoked, absErr := filepath.Abs(invoked)
	if target, linkErr := filepath.EvalSymlinks(invoked); cmp.Or(lookErr, absErr, linkErr) == nil && target == actual {
		return invoked, nil
	}
	return actual, nil
}

// entryFor gives absolute paths, since a client has neither the shell's PATH nor its working directory.
func entryFor(command *cobra.Command) (clients.Entry, error) {
	binary, err := ownPath()
	entry := clients.Entry{Command: binary, Args: []string{clients.Subcommand}}
	command.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case slices.Contains([]string{"print", "project", "config"}, flag.Name), value == "false" && flag.Value.Type() == "bool":
			case flag.Value.Type() == "bool":
				entry.Args = append(entry.Args, "--"+flag.Name)
			case slices.Contains([]string{"root", "signers", "revoked-keys"}, flag.Name):
				absolute, absErr := filepath.Abs(value)
				entry.Args, err = append(entry.Args, "--"+flag.Name, absolute), cmp.Or(err, absErr)
			default:
				entry.Args = append(entry.Args, "--"+flag.Name, value)
			}
		}
	})
	return entry, err
}

func (a *app) printEntry(client clients.Client, entry clients.Entry, path string) error {
	snippet, err := client.Snippet(entry)
	if err != nil {
		return err
	}
	a.note("the entry for %s, in %s:", client.Title, path)
	_, _ = a.stdout.Write(snippet)
	if client.Name == "cursor" {
		fmt.Fprintf(a.stdout, "\n%s\n", entry.CursorLink())
	}
	return nil
}

func (a *app) uninstallCommand() *cobra.Command {
	command, settings := clientCommand("uninstall", "Remove assay from a client's settings",
		"Every other setting stays, and the old file is kept as a backup.")
	command.RunE = func(command *cobra.Command, args []string) error {
		client, path, err := settings.find(command, args[0])
		if err != nil {
			return err
		}
		if settings.print {
			fmt.Fprintf(a.stdout, "Remove the server \"assay\" from %s\n", printable.Escape(path))
			return nil
		}
		change, err := client.Apply(path, nil)
		if err == nil {
			a.reportChange(client, change, "Removed assay from "+path, "assay is not in "+path)
		}
		return err
	}
	return command
}

func (a *app) reportChange(client clients.Client, change clients.Change, changed, unchanged string) {
	if !change.Changed {
		fmt.Fprintln(a.stdout, printable.Escape(unchanged))
		return
	}
	fmt.Fprintln(a.stdout, printable.Escape(changed))
	if change.Args != nil {
		fmt.Fprintln(a.stdout, "It runs: assay", printable.Escape(strings.Join(change.Args, " ")))
	}
	if change.Backup != "" {
		fmt.Fprintln(a.stdout, "The old file is kept as", printable.Escape(change.Backup))
	}
	fmt.Fprintf(a.stdout, "Restart %s for this to take effect.\n", client.Title)
}
