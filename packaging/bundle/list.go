package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A listing is the content of server.json, which describes a server to MCP registries.
type listing struct {
	Schema      string            `json:"$schema"`
	Name        string            `json:"name"`
	Title       string            `json:"title"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	Packages    []json.RawMessage `json:"packages"`
}

// list writes dist/server.json. The template has one package, which is repeated for each bundle.
func list() error {
	template, err := os.ReadFile("packaging/server.json")
	if err != nil {
		return err
	}
	bundles, _ := filepath.Glob("dist/*.mcpb") // only a malformed pattern is an error
	if len(bundles) == 0 {
		return errors.New("dist/ holds no bundles")
	}

	var combined listing
	for _, path := range bundles {
		next, err := listingOf(path, string(template))
		if err != nil {
			return err
		}
		next.Packages = append(combined.Packages, next.Packages...)
		combined = next
	}
	text, err := json.MarshalIndent(combined, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile("dist/server.json", append(text, '\n'), 0o666)
}

// listingOf fills in the template for one bundle.
func listingOf(path, template string) (listing, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return listing{}, err
	}
	name := filepath.Base(path)
	parts := strings.Split(name, "_")
	if len(parts) < 4 {
		return listing{}, fmt.Errorf("%s is not named assay_VERSION_OS_ARCH.mcpb; remove it", path)
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(content))
	fill := strings.NewReplacer("$VERSION", parts[1], "$BUNDLE", name, "$SHA256", digest)

	var filled listing
	err = json.Unmarshal([]byte(fill.Replace(template)), &filled)
	return filled, err
}
