package main

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// sampleButtons returns a button for each sample, which holds the sample's name and content.
func sampleButtons(checkout string) (string, error) {
	note, noteErr := os.ReadFile(filepath.Join(checkout, "examples", "notes.knobe.md"))
	record, recordErr := os.ReadFile(filepath.Join(checkout, "examples", "seedlings.json"))
	wrongRecord, wrongErr := os.ReadFile(filepath.Join(checkout, "docs", "samples", "trial.json"))
	if err := errors.Join(noteErr, recordErr, wrongErr); err != nil {
		return "", err
	}

	var buttons strings.Builder
	for _, sample := range []struct {
		label, name string
		content     []byte
	}{
		{"Sealed note", "notes.knobe.md", note},
		{"Edited note", "notes-edited.knobe.md", bytes.Replace(note, []byte("2.4 cm"), []byte("4.2 cm"), 1)},
		{"Re-saved note", "notes-resaved.knobe.md", bytes.ReplaceAll(note, []byte("\n"), []byte("\r\n"))},
		{"Research Record", "seedlings.json", record},
		{"Record with a wrong p", "trial.json", wrongRecord},
	} {
		fmt.Fprintf(&buttons, `<button type="button" data-name="%s" data-content="%s">%s</button>`+"\n",
			sample.name, base64.StdEncoding.EncodeToString(sample.content), sample.label)
	}
	return buttons.String(), nil
}
