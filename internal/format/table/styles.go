package table

import (
	"strings"

	"github.com/xuri/excelize/v2"
)

// A cellStyle is the part of a cell's look that bears on what it means.
type cellStyle struct {
	// format is the code of the number format, or "" where a number is shown plainly.
	format   string
	isStruck bool
}

// otherCode stands for any format that is known to show more than digits and fixed text.
const otherCode = "?"

// findStyles returns a workbook's styles by their index.
func findStyles(file *excelize.File) []cellStyle {
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return nil
	}
	codes := findFormatCodes(file)
	styles := make([]cellStyle, len(file.Styles.CellXfs.Xf))
	for i, style := range file.Styles.CellXfs.Xf {
		if style.FontID != nil {
			styles[i].isStruck = isStruckFont(file, *style.FontID)
		}
		if style.NumFmtID == nil {
			continue
		}
		code, isKnown := codes[*style.NumFmtID]
		if !isKnown {
			code = otherCode
		}
		styles[i].format = code
	}
	return styles
}

// findFormatCodes returns a workbook's own formats by id, and the built-in ones that show only digits.
func findFormatCodes(file *excelize.File) map[int]string {
	const general, whole, text = 0, 1, 49
	codes := map[int]string{general: "", whole: "0", text: ""}
	if file.Styles.NumFmts == nil {
		return codes
	}
	for _, format := range file.Styles.NumFmts.NumFmt {
		switch code := format.FormatCode; {
		case strings.EqualFold(code, "General") || code == "@":
			codes[format.NumFmtID] = ""
		case len(code) > longestCode:
			codes[format.NumFmtID] = otherCode
		default:
			codes[format.NumFmtID] = code
		}
	}
	return codes
}

func isStruckFont(file *excelize.File, id int) bool {
	fonts := file.Styles.Fonts
	if fonts == nil || id < 0 || id >= len(fonts.Font) {
		return false
	}
	strike := fonts.Font[id].Strike
	return strike != nil && (strike.Val == nil || *strike.Val)
}
