package cli

import (
	"context"
	"net/http/httptest"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/server"
)

// serve DIR serves the registry in a folder until the script ends, and sets NPC_VERIFY_API_URL.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	r, err := registry.Open(context.Background(), registry.Options{Data: ts.MkAbs(args[0])})
	ts.Check(err)
	api, err := server.New(context.Background(), r, server.Options{})
	ts.Check(err)
	running := httptest.NewServer(api)
	ts.Defer(func() { running.Close(); r.Close() })
	ts.Setenv("NPC_VERIFY_API_URL", running.URL)
}

// capture NAME [PATTERN] sets a variable to the last command's output, or to the pattern's first match in it.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	output := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		output = regexp.MustCompile(args[1]).FindString(output)
	}
	ts.Setenv(args[0], output)
}
