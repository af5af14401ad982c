package table

import (
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"
)

// A dateFormats knows which of a workbook's styles show a number as a date or a time.
type dateFormats struct {
	styles   []bool // by style
	from1904 bool   // day 0 is in 1904, as in older Mac workbooks, and not in 1900
}

func findDateFormats(file *excelize.File) (dateFormats, error) {
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return dateFormats{}, err
	}
	dates := dateFormats{from1904: properties.Date1904 != nil && *properties.Date1904}
	if file.Styles == nil || file.Styles.CellXfs == nil {
		return dates, nil
	}

	// A workbook's own format may replace a built-in one, which GetStyle would not show.
	ownFormats := map[int]bool{}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			ownFormats[format.NumFmtID] = isDateCode(format.FormatCode)
		}
	}
	dates.styles = make([]bool, len(file.Styles.CellXfs.Xf))
	for i, style := range file.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		isDate, isOwn := ownFormats[*style.NumFmtID]
		dates.styles[i] = isDate || !isOwn && isBuiltInDate(*style.NumFmtID)
	}
	return dates, nil
}

// isBuiltInDate takes the id of a number format of ECMA-376, part 1, section 18.8.30.
func isBuiltInDate(id int) bool {
	isWestern := 14 <= id && id <= 22 || 45 <= id && id <= 47
	isEastAsian := 27 <= id && id <= 36 || 50 <= id && id <= 58
	isThai := 71 <= id && id <= 81
	return isWestern || isEastAsian || isThai
}

var (
	// formatLiterals matches quoted text and escaped, padding or fill characters.
	formatLiterals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|[\\_*].`) })
	// elapsedTime matches a duration's hours, minutes or seconds, such as [h].
	elapsedTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`) })
	// otherCodes matches what else may hold letters: colours, currencies, General and exponents.
	otherCodes = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\[[^\]]*\]|general|standard|e[-+]|[0#]e[0#]`)
	})
	// dateCodes matches the parts of a date or a time. e and bb are years of other eras, and aaa is a weekday.
	dateCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[dmyhs]|\bg*e+\b|bb|aaa`) })
)

// longestCode is how much of a number format is looked at. Excel allows 255 characters.
const longestCode = 1024

// isDateCode reports whether a number format, such as d/m/yyyy, shows any part of a date or a time.
func isDateCode(code string) bool {
	code = code[:min(len(code), longestCode)]
	code = formatLiterals().ReplaceAllString(code, " ")
	return elapsedTime().MatchString(code) || dateCodes().MatchString(otherCodes().ReplaceAllString(code, " "))
}

func (d dateFormats) isDate(style int) bool {
	return style >= 0 && style < len(d.styles) && d.styles[style]
}

// format writes a count of days as a [Date]. It leaves alone a value that no calendar can show.
func (d dateFormats) format(raw string) string {
	const daysToYear10000 = 2_958_466
	days, err := strconv.ParseFloat(raw, 64)
	if inRange := days >= 0 && days < daysToYear10000; err != nil || !inRange {
		return raw
	}
	moment, err := excelize.ExcelDateToTime(days, d.from1904)
	if err != nil {
		return raw
	}
	moment = moment.Round(time.Second)
	switch {
	case days < 1:
		return moment.Format(time.TimeOnly)
	case moment.Equal(moment.Truncate(24 * time.Hour)):
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02T15:04:05")
}
