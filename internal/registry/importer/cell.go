package importer

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/sys/printable"
)

// convertCell returns the JSON for a cell that is not empty.
func convertCell(member, cell string, order DateOrder) ([]byte, *valueFault) {
	switch member {
	case "kind", "status", "verdict", "subject_type":
		return quote(table.Key(cell)), nil
	case "holder_public":
		return readFlag(cell)
	case "assessed_skills":
		return readList(cell)
	case "scope", "provenance":
		return readJSONCell(cell)
	}
	if holdsDate(member) {
		date, fault := readDate(cell, order)
		return quote(date), fault
	}
	if holdsID(member) && roundedNumber().MatchString(cell) {
		return nil, faultWithFix(roundedID, enterAsText)
	}
	return quote(cell), nil
}

// roundedNumber matches how a spreadsheet shows a long number, as in 1.23E+11.
var roundedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`) })

func quote(text string) []byte { return strictjson.AppendQuote(nil, []byte(text)) }

// readFlag also knows the words that German, French and Spanish spreadsheets save.
func readFlag(cell string) ([]byte, *valueFault) {
	switch strings.ToLower(cell) {
	case "true", "yes", "y", "1", "wahr", "vrai", "verdadero":
		return []byte("true"), nil
	case "false", "no", "n", "0", "falsch", "faux", "falso":
		return []byte("false"), nil
	}
	return nil, &valueFault{record.Invalid, "must be true or false"}
}

// readList reads a JSON array, or items between separators. An item may hold
// commas, as long as the cell uses semicolons, bars or line ends as separators.
func readList(cell string) ([]byte, *valueFault) {
	if strings.HasPrefix(cell, "[") {
		return readJSONCell(cell)
	}
	separators := ";|\n"
	if !strings.ContainsAny(cell, separators) {
		separators = ","
	}
	items := []string{}
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	return strictjson.Marshal(items, strictjson.Compact), nil
}

func readJSONCell(cell string) ([]byte, *valueFault) {
	value, err := strictjson.Decode([]byte(cell), record.MaxDepth-1)
	if err == nil {
		return value.Raw(), nil
	}
	detail := err.Error()
	if fault, ok := errors.AsType[*strictjson.Fault](err); ok {
		detail = fault.Detail
	}
	return nil, &valueFault{record.Invalid, "must be JSON: " + printable.Value(detail)}
}
