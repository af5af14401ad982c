package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// isHeader wants several known names, so that a title such as "Issuer; Example Institute" is passed over.
func isHeader(keys []string) bool {
	members, known := record.Members(), 0
	for _, key := range keys {
		if slices.Contains(members, key) {
			known++
		}
	}
	return known >= 3 || known == 2 && (slices.Contains(keys, "kind") || slices.Contains(keys, "status") || slices.Contains(keys, "verdict"))
}

func hasHeader(head []byte) bool {
	_, err := table.NewReader(bytes.NewReader(head), isHeader)
	return err == nil
}

func readTable(text io.Reader, options Options, yield func(Row) bool) {
	reader, err := table.NewReader(text, isHeader)
	if _, ok := errors.AsType[*table.NoHeaderError](err); ok {
		err = fmt.Errorf("%w; a table needs a header with names such as kind, id and status, and JSON starts with { or [", err)
	}
	var columns []string
	if err == nil {
		columns, err = usedColumns(reader, options.Ignore)
	}
	for err == nil {
		var row table.Row
		row, err = reader.Next()
		if wide, ok := errors.AsType[*table.WideRowError](err); ok {
			if err = nil; !yield(Row{Err: wide}) {
				return
			}
		} else if err == nil && !yield(convertRow(row, columns, options.DateOrder)) {
			return
		}
	}
	if !errors.Is(err, io.EOF) {
		yield(Row{Err: err})
	}
}

// ignored marks a column that is left out.
const ignored = "-"

// usedColumns returns the member that each column gives: "" for one without a name.
func usedColumns(reader *table.Reader, ignore []string) ([]string, error) {
	columns := slices.Clone(reader.Keys())
	var unknown []string
	for i, key := range columns {
		switch {
		case record.IsComputed(key) || slices.ContainsFunc(ignore, func(name string) bool { return table.Key(name) == key }):
			columns[i] = ignored
		case key == "":
		case !slices.Contains(record.Members(), key):
			unknown = append(unknown, `"`+printable.Value(reader.Header.Cells[i])+`"`)
		case slices.Contains(columns[:i], key):
			return nil, fmt.Errorf("line %d: several columns are named %s; remove all but one", reader.Header.Line, key)
		}
	}
	if unknown != nil {
		return nil, fmt.Errorf("line %d: no kind of record has a member named %s; correct the name, or pass it to --ignore",
			reader.Header.Line, strings.Join(unknown, " or "))
	}
	return columns, nil
}

func convertRow(row table.Row, columns []string, order DateOrder) Row {
	var object objectText
	var problems record.Problems
	var unread []string
	for i, cell := range row.Cells {
		member := columns[i]
		if cell == "" || member == ignored {
			continue
		}
		value, err := convertCell(member, cell, order)
		if member == "" {
			member, err = fmt.Sprintf("column %d", i+1), errors.New(`has no header; give it one, or pass --ignore ""`)
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf(`%s "%s" %v`, member, printable.Escape(printable.Cut(cell, 60)), err))
			unread = append(unread, member)
			continue
		}
		object.add(member, value)
	}
	converted := parseRecord(row.Line, object.close(), nil)
	if problems != nil && converted.Err == nil {
		converted.Err, converted.unread = fmt.Errorf("line %d: %w", row.Line, problems), unread
	}
	return converted
}

var roundedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`) })

// convertCell returns the JSON for a cell that is not empty.
func convertCell(member, cell string, order DateOrder) (json []byte, err error) {
	switch member {
	case "kind", "status", "verdict", "subject_type":
		cell = table.Key(cell)
	case "issued_at", "expires_at", "valid_from", "valid_until", "tested_at", "created_at", "revoked_at":
		cell, err = readDate(cell, order)
	case "id", "tag_id", "agent_id", "subject_id", "attestation_id":
		if roundedNumber().MatchString(cell) {
			err = errors.New("is a number that a spreadsheet has rounded; format the column as text and enter it again")
		}
	case "holder_public":
		return readFlag(cell)
	case "assessed_skills":
		if strings.HasPrefix(cell, "[") {
			return readNested(cell)
		}
		return readList(cell), nil
	case "scope", "provenance":
		return readNested(cell)
	}
	return strictjson.AppendQuote(nil, []byte(cell)), err
}

func readFlag(cell string) ([]byte, error) {
	switch strings.ToLower(cell) {
	case "true", "yes", "y", "1", "wahr", "vrai", "verdadero":
		return []byte("true"), nil
	case "false", "no", "n", "0", "falsch", "faux", "falso":
		return []byte("false"), nil
	}
	return nil, errors.New("must be true or false")
}

// readList splits at commas only if the cell has no stronger separator.
func readList(cell string) []byte {
	separators := ";|\n"
	if !strings.ContainsAny(cell, separators) {
		separators = ","
	}
	items := []string{}
	for _, item := range strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return strictjson.Marshal(items, strictjson.Compact)
}

func readNested(cell string) ([]byte, error) {
	value, err := strictjson.Decode([]byte(cell), record.MaxDepth-1)
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		return nil, fmt.Errorf("must be JSON: %s", printable.Value(fault.Detail))
	}
	return value.Raw(), err
}
