package table

import (
	"fmt"
	"strings"
	"testing"
)

// Each of these files is a few kilobytes, and would take gigabytes or minutes without its limit.
func TestAwkwardWorkbooksAreRefusedCheaply(t *testing.T) {
	repeat := strings.Repeat
	sharedString := func(text string) string { return "<si><t>" + text + "</t></si>" }
	usesOfString := repeat(`<row><c t="s"><v>0</v></c></row>`, 9999)
	const tooMuchText = "its cells hold more text than the limit"

	for name, test := range map[string]struct {
		book testBook
		want string
	}{
		"a long shared string": {testBook{rows: usesOfString, strings: sharedString(repeat("A", 400_000))}, "characters"},
		"a much used string":   {testBook{rows: usesOfString, strings: sharedString(repeat(" ", 30_000))}, tooMuchText},
		"a string of escapes":  {testBook{rows: usesOfString, strings: sharedString(repeat("_x0041_", 100))}, tooMuchText},
		"a string of runs":     {testBook{rows: usesOfString, strings: "<si>" + repeat("<r/>", 30_000) + "</si>"}, tooMuchText},
		"far-off columns":      {testBook{rows: repeat(`<row><c r="BZT1"><v>1</v></c></row>`, 9999)}, tooMuchText},
		"deep XML":             {testBook{rows: repeat("<a>", 1_000_000)}, "nested deeper"},
		"many attributes":      {testBook{rows: "<row" + repeat(` a=""`, 1_000_000) + "/>"}, "a piece of its XML"},
		"a zip bomb":           {testBook{rows: repeat(" ", 20<<20)}, "unpacks to more"},
		"many strings":         {testBook{strings: repeat("<si/>", 1_000_000)}, "more strings and styles"},
		"many sheets":          {testBook{sheets: strings.Fields(repeat("S ", maxSheets+1))}, "256 sheets"},
		"many formulas":        {testBook{rows: repeat("<row><c><f/></c></row>", 350_000)}, tooMuchText},
		"a huge array formula": {
			testBook{rows: `<row><c><f t="array" ref="A2:BZT4000"/></c></row>` + repeat(rowWith(""), 3900)},
			tooMuchText,
		},
		"many merged cells": {
			testBook{rows: repeat(rowWith(""), 9999), after: repeat(`<mergeCell ref="A2:A9999"/>`, 9999)},
			tooMuchText,
		},
		"a long shared formula": {
			testBook{rows: rowWith(`<c><f t="shared" si="0">`+repeat("A1+", 9999)+`</f></c>`) +
				repeat(rowWith(`<c><f t="shared" si="0"/></c>`), 9999)},
			tooMuchText,
		},
	} {
		data := test.book.zipped(t)
		var err error
		allocated := allocatedBy(func() { _, _, err = readWorkbook(data, "") })
		if err == nil || !strings.Contains(err.Error(), test.want) || allocated > 200 {
			t.Errorf("%s: got %v after allocating %d MiB, want %q", name, err, allocated, test.want)
		}
	}
}

// Spreadsheets save formats far from the data, and pictures and caches beside it.
func TestWhatHoldsNoValueCostsLittle(t *testing.T) {
	var rows strings.Builder
	for line := 2; line <= 1001; line++ {
		fmt.Fprintf(&rows, `<row r="%[1]d"><c r="A%[1]d"><v>1</v></c><c r="XFD%[1]d" s="1"/></row>`, line)
	}
	data := testBook{
		rows:  rows.String() + `<row r="1048576"><c r="XFD1048576" s="1"/></row>`,
		after: `<mergeCell ref="C1:XFD1048576"/>`,
		parts: map[string]string{"xl/media/image1.bmp": strings.Repeat(" ", 20<<20)},
	}.zipped(t)
	var read []Row
	var err error
	allocated := allocatedBy(func() { _, read, err = readWorkbook(data, "") })
	if err != nil || len(read) != 1000 || allocated > 16 {
		t.Errorf("got %d rows and %v after allocating %d MiB", len(read), err, allocated)
	}
}
