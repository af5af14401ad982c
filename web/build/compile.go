package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const modulePath = "github.com/assay/assay"

// A toolchain is where the sources and Go itself are.
type toolchain struct{ checkout, goRoot string }

func findToolchain() (tools toolchain, err error) {
	if tools.checkout, err = runGo(nil, "list", "-m", "-f", "{{.Dir}}", modulePath); err != nil {
		return tools, fmt.Errorf("run this inside a checkout of assay: %w", err)
	}
	tools.goRoot, err = runGo(nil, "env", "GOROOT")
	return tools, err
}

// runGo returns the command's output. Its errors go straight to the user.
func runGo(environment []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), environment...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

// compile returns the WebAssembly module.
func (t toolchain) compile(versionNumber string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "assay-page")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	module := filepath.Join(scratch, "assay.wasm")
	linkerFlags := "-ldflags=-s -w -X " + modulePath + "/internal/sys/version.number=" + versionNumber
	_, err = runGo([]string{"GOOS=js", "GOARCH=wasm"},
		"build", "-trimpath", "-buildvcs=false", linkerFlags, "-o", module, modulePath+"/web")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(module)
}
