package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/safefile"
)

// An output is where a command puts the file that it makes.
type output struct {
	path      string
	overwrite bool
}

func outputFlags(command *cobra.Command) *output {
	o := &output{}
	command.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE` instead of standard output")
	command.Flags().BoolVar(&o.overwrite, "overwrite", false, "replace the output file if it exists")
	return o
}

func (o *output) isFile() bool { return o.path != "" && o.path != "-" }

// replaces reports whether the output goes over the file at path.
func (o *output) replaces(path string) bool {
	return o.isFile() && o.overwrite && safefile.FS{}.Abs(o.path) == safefile.FS{}.Abs(path)
}

// deliver writes data atomically to the output file, or else to standard output.
func (a *app) deliver(o *output, data []byte) error {
	if o.isFile() {
		return writeFile(o.path, data, o.overwrite)
	}
	if isTerminal(os.Stdout) {
		// The file may hold control characters, which a terminal would obey.
		data = []byte(printable.Lines(string(data)))
	}
	_, err := a.stdout.Write(data)
	return err
}

func writeFile(path string, data []byte, overwrite bool) error {
	err := safefile.Write(path, data, safefile.WriteOptions{Overwrite: overwrite})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; choose another name, or pass --overwrite", path)
	}
	return err
}
