package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/mcp/clients"
	"github.com/assay/assay/internal/sys/printable"
)

// mcpClientFlags say which of a client's files to edit, and whether to edit it at all.
type mcpClientFlags struct {
	path    string
	project bool
	print   bool
}

// newMCPClientCommand returns what install and uninstall have in common.
func newMCPClientCommand(verb, short, long string) (*cobra.Command, *mcpClientFlags) {
	names := strings.Join(clients.Names(), ", ")
	command := &cobra.Command{
		Use:       verb + " CLIENT",
		Short:     short,
		Long:      short + ".\n\n" + long + "\n\nThe clients are:\n  " + names,
		Args:      takes(1, 1, "one CLIENT of "+names),
		ValidArgs: clients.Names(),
	}
	f := &mcpClientFlags{}
	flags := command.Flags()
	flags.BoolVar(&f.print, "print", false, "show the entry and its file, and change nothing")
	flags.BoolVar(&f.project, "project", false, "edit the settings of the project in this folder, not the user's")
	flags.StringVar(&f.path, "config", "", "edit the settings in `FILE`")
	command.MarkFlagsMutuallyExclusive("project", "config")
	return command, f
}

// mcpSettings are the settings that a command is to edit.
type mcpSettings struct {
	client clients.Client
	path   string
	// others are files that another version or build of the client reads in place of path.
	others []string
}

func (s mcpSettings) everyPath() []string { return append([]string{s.path}, s.others...) }

func (f *mcpClientFlags) find(command *cobra.Command, clientName string) (mcpSettings, error) {
	client, err := clients.Named(clientName)
	if err != nil {
		return mcpSettings{}, usageError(command, "%v", err)
	}
	settings := mcpSettings{client: client, path: f.path}
	switch {
	case command.Flag("config").Changed:
		err = refuseEmpty(command, "config")
	case f.project:
		settings.path, err = client.ProjectFile()
	default:
		settings.path, err = client.UserFile()
		settings.others = client.OtherUserFiles()
	}
	return settings, err
}

func (a *app) mcpInstallCommand() *cobra.Command {
	command, clientFlags := newMCPClientCommand("install", "Add assay to a client's settings",
		"Every other setting and comment stays, and the old file is kept as a backup. A file\n"+
			"that cannot be parsed is left alone. Server flags given here go into the entry,\n"+
			"which keeps those that it has. To drop one, uninstall first.")
	command.Example = "  assay mcp install claude-desktop\n  assay mcp install cursor --root ~/papers --read-only"
	serverFlags := addMCPServerFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		settings, err := clientFlags.find(command, args[0])
		if err != nil {
			return err
		}
		// A client would only say that the server failed, so mistakes in the flags are found here.
		if _, err := a.mcpConfig(command, serverFlags); err != nil {
			return err
		}
		entry, err := mcpEntry(command)
		if err != nil {
			return err
		}
		if clientFlags.print {
			return a.printMCPEntry(settings, entry)
		}
		return a.installMCPEntry(settings, entry)
	}
	return command
}

func (a *app) printMCPEntry(settings mcpSettings, entry clients.Entry) error {
	snippet, err := settings.client.Snippet(entry)
	if err != nil {
		return err
	}
	a.note("the entry for %s, in %s:", settings.client.Title, settings.path)
	fmt.Fprintf(a.stdout, "%s", snippet)
	if settings.client.Name == "cursor" {
		fmt.Fprintf(a.stdout, "\n%s\n", entry.CursorLink())
	}
	return nil
}

func (a *app) installMCPEntry(settings mcpSettings, entry clients.Entry) error {
	if isBuiltByGoRun(entry.Command) {
		return errors.New("this binary is a temporary one from go run; run go install ./cmd/assay, and use that")
	}
	change, err := settings.client.Install(settings.path, entry)
	if err != nil {
		return adviseOnMCPSettings(err)
	}
	if change.Changed {
		a.printMCPStatus("Added assay to %s", settings.path)
		a.printMCPStatus("It runs: assay %s", strings.Join(change.Args, " "))
		a.printMCPBackup(change)
		a.printMCPStatus("Restart %s for this to take effect.", settings.client.Title)
	} else {
		a.printMCPStatus("assay is already in %s", settings.path)
	}
	if settings.client.NeedsTrustedFolder {
		a.printMCPStatus("%s ignores servers in a folder that is not trusted. If assay is missing, trust the folder.",
			settings.client.Title)
	}
	for _, other := range settings.others {
		a.printMCPStatus("Some versions of %s read %s instead. To add assay there, name it with --config.",
			settings.client.Title, other)
	}
	return nil
}

func (a *app) mcpUninstallCommand() *cobra.Command {
	command, clientFlags := newMCPClientCommand("uninstall", "Remove assay from a client's settings",
		"Every other setting stays, and the old file is kept as a backup.")
	command.RunE = func(command *cobra.Command, args []string) error {
		settings, err := clientFlags.find(command, args[0])
		if err != nil {
			return err
		}
		if clientFlags.print {
			for _, path := range settings.everyPath() {
				a.printMCPStatus(`Remove the server "assay" from %s`, path)
			}
			return nil
		}
		return a.uninstallMCPEntry(settings)
	}
	return command
}

// uninstallMCPEntry also looks in the other files, where an earlier install may have put the entry.
func (a *app) uninstallMCPEntry(settings mcpSettings) error {
	removed := false
	for _, path := range settings.everyPath() {
		change, err := settings.client.Uninstall(path)
		if err != nil {
			return adviseOnMCPSettings(err)
		}
		if change.Changed {
			a.printMCPStatus("Removed assay from %s", path)
			a.printMCPBackup(change)
			removed = true
		}
	}
	if removed {
		a.printMCPStatus("Restart %s for this to take effect.", settings.client.Title)
	} else {
		a.printMCPStatus("assay is not in %s", settings.path)
	}
	return nil
}

// adviseOnMCPSettings adds what a user can do about a file that could not be edited.
func adviseOnMCPSettings(err error) error {
	if _, ok := errors.AsType[*clients.EditError](err); ok {
		return fmt.Errorf("%w. Correct it, or edit it by hand: --print shows the entry", err)
	}
	return err
}

func (a *app) printMCPBackup(change clients.Change) {
	if change.Backup != "" {
		a.printMCPStatus("The old file is kept as %s", change.Backup)
	}
}

// printMCPStatus prints one line, whatever the paths in it hold.
func (a *app) printMCPStatus(format string, args ...any) {
	fmt.Fprintln(a.stdout, printable.Escape(fmt.Sprintf(format, args...)))
}
