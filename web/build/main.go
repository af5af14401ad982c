// Command build assembles the browser page: one HTML file that holds its styles, its
// scripts, its samples and assay's checks as WebAssembly. Run it inside a checkout:
//
//	go run ./web/build -o assay.html
//
// Two builds of one commit, with one version of Go, give the same bytes.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/internal/sys/version"
)

func main() {
	output := flag.String("o", "assay.html", "write the page to this `FILE`")
	number := flag.String("version", version.Number(), "the `VERSION` that the page shows")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := build(*output, *number); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func build(output, versionNumber string) error {
	tools, err := findToolchain()
	if err != nil {
		return err
	}
	module, err := tools.compile(versionNumber)
	if err != nil {
		return err
	}
	page, err := assemble(tools, module, versionNumber)
	if err != nil {
		return err
	}
	if err := safefile.Write(output, page, safefile.WriteOptions{Overwrite: true}); err != nil {
		return err
	}
	fmt.Printf("wrote %s, of %.1f MB\n", output, float64(len(page))/1e6)
	return nil
}
