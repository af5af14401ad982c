// Command bundle is the part of a release that GoReleaser cannot do. It runs at the
// top of the checkout.
//
//	bundle pack VERSION OS ARCH BINARY   writes an MCPB bundle in dist/
//	bundle list                          writes dist/server.json, which lists the bundles
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	err := errors.New("usage: bundle pack VERSION OS ARCH BINARY | bundle list")
	if args := os.Args[1:]; len(args) == 5 && args[0] == "pack" {
		err = pack(args[1], args[2], args[3], args[4])
	} else if len(args) == 1 && args[0] == "list" {
		err = list()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// pack makes a bundle for each processor, since a manifest cannot tell them apart.
func pack(version, system, arch, binary string) error {
	program := filepath.Base(binary)
	fill := strings.NewReplacer("$VERSION", version, "$PROGRAM", program, "$PLATFORM", strings.Replace(system, "windows", "win32", 1))
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range []struct {
		name, source string
		mode         fs.FileMode
	}{{"manifest.json", "packaging/manifest.json", 0o644}, {"LICENSE", "LICENSE", 0o644}, {"server/" + program, binary, 0o755}} {
		content, err := os.ReadFile(file.source)
		if err != nil {
			return err
		}
		if file.name == "manifest.json" {
			content = []byte(fill.Replace(string(content)))
		}
		// A fixed time keeps the bundle reproducible.
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(file.mode)
		part, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := part.Write(content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(fmt.Sprintf("dist/assay_%s_%s_%s.mcpb", version, system, arch), out.Bytes(), 0o666)
}

// list repeats the one package of packaging/server.json for each bundle.
func list() error {
	template, err := os.ReadFile("packaging/server.json")
	if err != nil {
		return err
	}
	bundles, _ := filepath.Glob("dist/*.mcpb")
	if bundles == nil {
		return errors.New("dist/ holds no bundles")
	}
	var server struct {
		Schema      string            `json:"$schema"`
		Name        string            `json:"name"`
		Title       string            `json:"title"`
		Description string            `json:"description"`
		Version     string            `json:"version"`
		Packages    []json.RawMessage `json:"packages"`
	}
	var packages []json.RawMessage
	for _, path := range bundles {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		name := filepath.Base(path)
		fill := strings.NewReplacer("$VERSION", strings.Split(name, "_")[1], "$BUNDLE", name, "$SHA256", fmt.Sprintf("%x", sha256.Sum256(content)))
		server.Packages = nil
		if err := json.Unmarshal([]byte(fill.Replace(string(template))), &server); err != nil {
			return err
		}
		packages = append(packages, server.Packages...)
	}
	server.Packages = packages
	text, err := json.MarshalIndent(server, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile("dist/server.json", append(text, '\n'), 0o666)
}
