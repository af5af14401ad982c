// Command bundle does the part of a release that GoReleaser cannot do. Run it at the
// top of the checkout.
//
//	bundle pack VERSION OS ARCH BINARY   writes an MCPB bundle in dist/
//	bundle list                          writes dist/server.json, which lists the bundles
package main

import (
	"errors"
	"log"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 5 && args[0] == "pack":
		return pack(build{version: args[1], system: args[2], arch: args[3], binary: args[4]})
	case len(args) == 1 && args[0] == "list":
		return list()
	}
	return errors.New("usage: bundle pack VERSION OS ARCH BINARY | bundle list")
}
