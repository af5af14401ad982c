// Command assay answers "is this real?" for nomue Records, KNOBE files and signed
// registry answers, and says how far the answer goes.
package main

import (
	"os"

	"github.com/assay/assay/internal/cli"
)

func main() { os.Exit(cli.Main()) }
