package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	zipStart = "PK\x03\x04"
	// compoundStart begins an .xls file, and any workbook with a password.
	compoundStart = "\xD0\xCF\x11\xE0"
)

// IsWorkbook reports whether data starts as an .xlsx file does.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte(zipStart)) }

// IsSpreadsheet reports whether data starts as a spreadsheet's own file does. Such bytes must not be decoded as text.
func IsSpreadsheet(data []byte) bool {
	return IsWorkbook(data) || bytes.HasPrefix(data, []byte(compoundStart))
}

// ReadSpreadsheet reads a whole file for [NewWorkbookReader]. An archive's index is at its end, so it cannot be streamed.
func ReadSpreadsheet(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxUnpacked+1))
	if len(data) > maxUnpacked {
		return nil, fmt.Errorf("the workbook is over the limit of %d MiB; save it as CSV", maxUnpacked>>20)
	}
	return data, err
}

// refuseCompoundFile says which of Office's older containers data is. It returns nil for any other file.
func refuseCompoundFile(data []byte) error {
	if !bytes.HasPrefix(data, []byte(compoundStart)) {
		return nil
	}
	// The container names its streams in UTF-16.
	encryptedStream := strings.Join(strings.Split("EncryptedPackage", ""), "\x00")
	if bytes.Contains(data, []byte(encryptedStream)) {
		return errors.New("this workbook is encrypted; save a copy without a password, as .xlsx or CSV")
	}
	return errors.New("this is an .xls workbook, or another of Office's older formats; save it as .xlsx or CSV")
}

// otherFormat names the format of an archive that is no .xlsx workbook. It returns "" for one that may be.
func (a *archive) otherFormat() string {
	has := func(part string) bool { return a.files[partKey(part)] != nil }
	switch {
	case has(workbookPart):
		return ""
	case has("xl/workbook.bin"):
		return "an .xlsb workbook"
	case has("META-INF/manifest.xml"):
		return "an OpenDocument file, such as .ods"
	case has("Index/Document.iwa"):
		return "a file of Apple's Numbers"
	case has("word/document.xml"):
		return "a Word document"
	}
	return "a zip archive of other files"
}
