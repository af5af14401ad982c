package mcp

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/assay/assay/internal/scan"
)

// read returns a file's content, which counts against the budget of memory for files.
// The caller must call release once it has finished with the content, even after an error.
func (s *Server) read(ctx context.Context, path string, limit int64) (data []byte, release func(), err error) {
	return scan.Read(ctx, s.Files, s.resolve(path), limit)
}

// resolve turns a path as clients write it into an absolute one. Errors show that path,
// because a client may start the server in any folder.
func (s *Server) resolve(path string) string {
	home, _ := os.UserHomeDir() // without one, a ~ stays as it is
	isWindows := runtime.GOOS == "windows"
	path = expandHome(path, home, isWindows)
	path = decodeFileURI(path, isWindows)
	return s.Files.Abs(filepath.FromSlash(path))
}

// expandHome replaces a ~ that is the whole first element of a path.
func expandHome(path, home string, isWindows bool) string {
	startsAtHome := path == "~" || strings.HasPrefix(path, "~/") || (isWindows && strings.HasPrefix(path, `~\`))
	if !startsAtHome || home == "" {
		return path
	}
	return home + strings.TrimPrefix(path, "~")
}

// decodeFileURI returns the path that a file: URI names on this machine. It leaves any other text as it is.
func decodeFileURI(text string, isWindows bool) string {
	if !strings.HasPrefix(strings.ToLower(text), "file:/") {
		return text
	}
	uri, err := url.Parse(text)
	if err != nil || (uri.Host != "" && uri.Host != "localhost") {
		return text
	}
	hasDrive := len(uri.Path) >= len("/c:") && uri.Path[2] == ':'
	if isWindows && hasDrive {
		return strings.TrimPrefix(uri.Path, "/")
	}
	return uri.Path
}
