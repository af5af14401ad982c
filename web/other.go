//go:build !(js && wasm)

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "this runs only in a browser; to make the page, run: go run ./web/build -o assay.html")
	os.Exit(2)
}
