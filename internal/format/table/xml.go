package table

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

const (
	maxXMLDepth  = 64
	maxTokenSize = 1 << 20
	// maxCellLength is twice Excel's own limit on a cell, which leaves room for a formula and markup.
	maxCellLength = 1 << 16
)

// walkXML calls visit with each token. It refuses XML that is malformed, too deep, or has too long a token.
func walkXML(src io.Reader, visit func(xml.Token) error) error {
	limited := &io.LimitedReader{R: src}
	decoder := xml.NewDecoder(limited)
	for depth := 0; depth <= maxXMLDepth; {
		limited.N = maxTokenSize
		token, err := decoder.Token()
		switch {
		case limited.N == 0:
			return fmt.Errorf("a piece of its XML is longer than the limit of %d MiB", maxTokenSize>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if err := visit(token); err != nil {
			return err
		}
	}
	return fmt.Errorf("its XML is nested deeper than the limit of %d", maxXMLDepth)
}

// attribute returns an element's attribute, or "". If it is repeated, the last one counts, as in excelize.
func attribute(element xml.StartElement, name string) (value string) {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			value = attr.Value
		}
	}
	return value
}

// A textMeter measures one shared string or one cell, from its XML tokens.
type textMeter struct {
	size   int // in bytes, plus one for each element
	length int // the same in characters
	// escapes counts characters that are written as _x000D_. excelize copies the text again for each.
	escapes int
}

func (m *textMeter) add(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		m.size++
		m.length++
	case xml.CharData:
		m.size += len(token)
		m.length += utf8.RuneCount(token)
		m.escapes += bytes.Count(token, []byte("_x"))
	}
	if m.length > maxCellLength {
		return fmt.Errorf("a cell is longer than the limit of %d characters", maxCellLength)
	}
	return nil
}

// cost is the work of reading the text once, in bytes. Copying a byte is far cheaper than parsing it.
func (m *textMeter) cost() int {
	const copiesPerParse = 64
	return m.size + m.size/copiesPerParse*m.escapes
}
