package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/testkit"
)

// Scripts rely on each command's name, and on each flag's name, type and default.
func TestCommandsAndFlagsAreAsReleased(t *testing.T) {
	a := &app{stdout: bufio.NewWriter(io.Discard), stderr: io.Discard}
	root := a.rootCommand(nil)
	var names bytes.Buffer
	for _, command := range root.Commands() {
		fmt.Fprintln(&names, command.CommandPath())
		var list bytes.Buffer
		listCommands(&list, command)
		testkit.Golden(t, filepath.Join("testdata", "golden", command.Name()+".list"), list.Bytes())
	}
	testkit.Golden(t, filepath.Join("testdata", "golden", "assay.list"), names.Bytes())
}

func listCommands(list io.Writer, command *cobra.Command) {
	fmt.Fprintln(list, command.CommandPath())
	for _, alias := range command.Aliases {
		fmt.Fprintf(list, "  also called %s\n", alias)
	}
	flags := command.LocalFlags()
	flags.SortFlags = true
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name += ", -" + flag.Shorthand
		}
		fmt.Fprintf(list, "  %s %s, default %q\n", name, flag.Value.Type(), flag.DefValue)
	})
	for _, child := range command.Commands() {
		listCommands(list, child)
	}
}
