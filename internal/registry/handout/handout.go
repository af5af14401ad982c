// Package handout writes links in the forms in which an issuer gives them out:
// a table for a mail merge, and a QR code for each record.
package handout

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/assay/assay/internal/registry/store"
)

// A Table is CSV with the columns kind, id and link.
type Table struct {
	writer *csv.Writer
	rows   int
}

// NewTable returns a table that writes nothing until it has a row, or is finished.
func NewTable(w io.Writer) *Table { return &Table{writer: csv.NewWriter(w)} }

// Add writes a link's row.
func (t *Table) Add(link store.Link) error {
	if t.rows == 0 {
		t.writeHeader()
	}
	t.rows++
	return t.writer.Write([]string{string(link.Kind), asText(link.ID), link.String()})
}

// Rows returns the number of links so far.
func (t *Table) Rows() int { return t.rows }

// Finish ends the table. One without links still gets its header.
func (t *Table) Finish() error {
	if t.rows == 0 {
		t.writeHeader()
	}
	t.writer.Flush()
	return t.writer.Error()
}

func (t *Table) writeHeader() {
	_ = t.writer.Write([]string{"kind", "id", "link"}) // an error stays in the writer
}

// asText keeps a spreadsheet from running an id as a formula. An id that starts with
// an apostrophe gets one too, so that taking one away always gives the id back.
func asText(id string) string {
	if strings.ContainsAny(id[:1], "=+-@'") {
		return "'" + id
	}
	return id
}
