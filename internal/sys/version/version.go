// Package version identifies this build of assay.
package version

import (
	"runtime/debug"
	"sync"
)

// Name is how assay names itself in reports and to MCP clients.
const Name = "assay"

const modulePath = "github.com/assay/assay"

// A release build sets these with -ldflags -X.
var (
	number = "0.1.0-dev"
	commit = ""
)

// Number returns the version, such as 1.2.0.
func Number() string { return number }

// Commit returns the source revision, or "unknown" if the build did not record one.
var Commit = sync.OnceValue(func() string {
	if commit != "" {
		return commit
	}
	info, ok := debug.ReadBuildInfo()
	// In another module's program, the recorded revision is that module's.
	if !ok || info.Main.Path != modulePath {
		return "unknown"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return "unknown"
})
