package backup

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/assay/assay/internal/registry/store"
)

// parseRow reads each value as the type of its column.
func parseRow(line []byte, table store.Table) (store.Row, error) {
	var values []jsontext.Value
	if json.Unmarshal(line, &values) != nil || len(values) == 0 || len(values) != len(table.Columns) {
		return nil, errMalformed
	}
	row := make(store.Row, len(values))
	for i, column := range table.Columns {
		var err error
		row[i], err = parseValue(values[i], column.Type)
		if err != nil {
			return nil, errMalformed
		}
	}
	return row, nil
}

func parseValue(text jsontext.Value, columnType store.ColumnType) (any, error) {
	if string(text) == "null" {
		return nil, nil
	}
	switch columnType {
	case store.Integer:
		return parseAs[int64](text)
	case store.Text:
		return parseAs[string](text)
	case store.Bytes:
		return parseAs[[]byte](text)
	case store.Boolean:
		return parseAs[bool](text)
	}
	return nil, errMalformed
}

func parseAs[T any](text jsontext.Value) (value T, err error) {
	err = json.Unmarshal(text, &value)
	return value, err
}
