package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/assay/assay/internal/format/restore"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry/record"
)

// Spreadsheets and data frames change values that they take for numbers or dates. The result may
// still be what the operator meant, so it is stored as it is, with a warning.

// A residue is a trace that such a program leaves in an id.
type residue struct {
	pattern *regexp.Regexp
	cause   record.Cause
}

var idResidues = sync.OnceValue(func() []residue {
	const month = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	return []residue{
		{regexp.MustCompile(`^'`), "starts with an apostrophe, by which a spreadsheet marks text"},
		{regexp.MustCompile(`^=`), "starts with =, as a spreadsheet's formula does"},
		{regexp.MustCompile(`^\d{1,3}([,']\d{3})+(\.0+)?$`), "has a spreadsheet's separators of thousands"},
		{regexp.MustCompile(`^\d+[.,]0+$`), "has decimal zeros, which a spreadsheet adds to a whole number"},
		{regexp.MustCompile(`^\d[.,]\d+[Ee]\d+$`), roundedID},
		{roundedNumber(), roundedID},
		{regexp.MustCompile(`^[1-9]\d{14}0+$`), "has only zeros after 15 digits, as if a spreadsheet had rounded it"},
		{regexp.MustCompile(`^(\d\d?-` + month + `(-\d\d)?|` + month + `-\d\d)$`), "looks like a spreadsheet's date"},
		{regexp.MustCompile(`^(NA|null|None)$`), missingValue},
	}
})

// findResidue returns a warning for each member of a record that a spreadsheet seems to have changed.
// It applies to JSON too, since that is often made from a spreadsheet.
func findResidue(object strictjson.Value) record.Problems {
	var doubts record.Problems
	for name, value := range object.Members() {
		if fault := residueIn(name.Text(), value.Text()); fault != nil {
			doubts = append(doubts, fault.in(name.Text(), value.Text()))
		}
		if isGarbled(value.Text()) {
			// The value is not quoted, since it may be a name, and a request's warnings outlast an erasure.
			doubt := problemf(garbledText, "%s %s; it is stored as written, so export it again as UTF-8",
				name.Text(), garbledText)
			doubt.Member = name.Text()
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

func residueIn(member, value string) *valueFault {
	if isFormulaError(value) {
		return faultWithFix(formulaError, "it is stored as written, so correct the formula")
	}
	// None, NA and Null are left out here, since each may be a real name or title.
	if slices.Contains([]string{`\N`, "NULL", "nan", "NaN"}, value) {
		return faultWithFix(missingValue, "it is stored as written, so leave it empty if there is no value")
	}
	if !holdsID(member) {
		return nil
	}
	for _, known := range idResidues() {
		if known.pattern.MatchString(value) {
			return faultWithFix(known.cause, "it is stored as written, so check that it is the real id")
		}
	}
	return nil
}

func isFormulaError(value string) bool {
	return strings.HasPrefix(value, "#") &&
		slices.Contains([]string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}, value)
}

// isGarbled reports whether some program read a text in the wrong encoding, as in "JosÃ©", or lost a letter of it.
func isGarbled(text string) bool {
	// Misread Latin, Greek and Cyrillic letters start with these. Others would also catch real text, such as JOSÉ’S.
	const misreadStarts = "ÂÃÄÅÈÎÏÐÑáâ"
	if strings.ContainsRune(text, utf8.RuneError) {
		return true
	}
	return strings.ContainsAny(text, misreadStarts) && string(restore.FromMojibake([]byte(text))) != text
}
