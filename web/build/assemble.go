package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/internal/render"
)

// assemble fills in the placeholders of web/page/page.html.
func assemble(tools toolchain, module []byte, versionNumber string) ([]byte, error) {
	var readErrs []error
	read := func(parts ...string) string {
		data, err := os.ReadFile(filepath.Join(parts...))
		readErrs = append(readErrs, err)
		return string(data)
	}
	source := func(name string) string { return read(tools.checkout, "web", "page", name) }

	layout := source("page.html")
	style := render.ReportStyle() + source("page.css")
	// It is not a module, since a browser would put that off.
	script := `"use strict";` + "\n" +
		source("files.js") + source("fields.js") + source("checker.js") + source("page.js")
	// wasm_exec.js must come from the same Go that compiled the module.
	worker := read(tools.goRoot, "lib", "wasm", "wasm_exec.js") + source("worker.js")
	samples, samplesErr := sampleButtons(tools.checkout)
	packed, packErr := pack(module)
	if err := errors.Join(append(readErrs, samplesErr, packErr)...); err != nil {
		return nil, err
	}
	if strings.Contains(strings.ToLower(script+worker), "</script") {
		return nil, errors.New(`a script holds "</script", which would end it early`)
	}

	script = inASCII(script, scriptEscape)
	page := strings.NewReplacer(
		"{{policy}}", securityPolicy(script),
		"{{version}}", html.EscapeString(versionNumber),
		"/*{{style}}*/", inASCII(style, styleEscape),
		"{{samples}}", samples,
		"/*{{script}}*/", script,
		"{{worker}}", inASCII(worker, scriptEscape),
		"{{module}}", packed,
	).Replace(layout)
	return []byte(inASCII(page, htmlEscape)), nil
}

// securityPolicy lets the page run its one script and its Worker, and make no request at all.
func securityPolicy(script string) string {
	sum := sha256.Sum256([]byte(script))
	return fmt.Sprintf("default-src 'none'; script-src 'sha256-%s' 'wasm-unsafe-eval'; worker-src blob:; "+
		"style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'",
		base64.StdEncoding.EncodeToString(sum[:]))
}

// pieceSize is how many compressed bytes the Worker is given at a time.
const pieceSize = 192 << 10

// pack compresses the module, and returns it as a row of elements that each hold a piece in Base64.
// They are templates because a browser parses their text faster than a script's or an attribute's.
func pack(module []byte) (string, error) {
	var compressed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	if err != nil {
		return "", err
	}
	_, err = writer.Write(module)
	if err := errors.Join(err, writer.Close()); err != nil {
		return "", err
	}
	var elements strings.Builder
	for piece := range slices.Chunk(compressed.Bytes(), pieceSize) {
		fmt.Fprintf(&elements, "<template data-module>%s</template>\n", base64.StdEncoding.EncodeToString(piece))
	}
	return elements.String(), nil
}
