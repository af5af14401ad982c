package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A build is the program for one system and processor. Each gets a bundle of its own,
// because a manifest cannot tell processors apart.
type build struct {
	version string
	system  string // as GOOS names it
	arch    string // as GOARCH names it
	binary  string // the program's path
}

// A bundledFile is one entry of a bundle, which is a ZIP archive.
type bundledFile struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// pack writes a build's bundle.
func pack(b build) error {
	manifest, err := b.manifest()
	if err != nil {
		return err
	}
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	program, err := os.ReadFile(b.binary)
	if err != nil {
		return err
	}
	archive, err := zipFiles([]bundledFile{
		{name: "manifest.json", mode: 0o644, content: manifest},
		{name: "LICENSE", mode: 0o644, content: license},
		{name: "server/" + filepath.Base(b.binary), mode: 0o755, content: program},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(fmt.Sprintf("dist/assay_%s_%s_%s.mcpb", b.version, b.system, b.arch), archive, 0o666)
}

// manifest fills in packaging/manifest.json.
func (b build) manifest() ([]byte, error) {
	template, err := os.ReadFile("packaging/manifest.json")
	if err != nil {
		return nil, err
	}
	// A manifest names platforms as Node.js does.
	platform := b.system
	if platform == "windows" {
		platform = "win32"
	}
	fill := strings.NewReplacer("$VERSION", b.version, "$PROGRAM", filepath.Base(b.binary), "$PLATFORM", platform)
	return []byte(fill.Replace(string(template))), nil
}

func zipFiles(files []bundledFile) ([]byte, error) {
	// A fixed time keeps the bundle reproducible.
	modified := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(file.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(file.content); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
