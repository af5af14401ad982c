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

// resolve turns a path as clients write it into an absolute one, which errors then show.
func (s *Server) resolve(path string) string {
	home, _ := os.UserHomeDir()
	return s.Files.Abs(filepath.FromSlash(expand(path, home, runtime.GOOS == "windows")))
}

// expand decodes a local file: URI, and a ~ that is the whole first element.
func expand(path, home string, windows bool) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && home != "" && (rest == "" || rest[0] == '/' || windows && rest[0] == '\\') {
		return home + rest
	}
	if !strings.HasPrefix(strings.ToLower(path), "file:/") {
		return path
	}
	uri, err := url.Parse(path)
	if err != nil || uri.Host != "" && uri.Host != "localhost" {
		return path
	}
	if windows && len(uri.Path) >= 3 && uri.Path[2] == ':' {
		return uri.Path[1:] // /c:/temp
	}
	return uri.Path
}

// read returns a file's content, which counts against the limit on memory until the call ends.
func (s *Server) read(ctx context.Context, path string, limit int64) ([]byte, error) {
	data, release, err := scan.Read(ctx, s.Files, s.resolve(path), limit)
	context.AfterFunc(ctx, release)
	return data, err
}
