package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// excelize trusts its input, and a small archive can make it use gigabytes. So each part of a
// workbook is checked against these limits first, and excelize gets only the parts that passed.
const (
	maxUnpacked = 48 << 20
	maxSheets   = 256
	maxColumns  = 2048

	// A workbook may unpack to baseAllowance plus maxExpansion times its size. Real ones expand 5 to 20 times.
	baseAllowance = 8 << 20
	maxExpansion  = 50

	// Outside the sheets, each XML element becomes a struct in memory. A workbook may have
	// baseElements of them, and one more for every bytesPerElement bytes of its file.
	baseElements    = 150_000
	bytesPerElement = 4

	// What is noted about a sheet counts towards the size of its text, at about the memory or work that it takes.
	costOfNote        = 64 // a formula, or a block of merged cells
	costOfSpannedCell = 8
)

const workbookPart = "xl/workbook.xml"

// A budget is how much of something a workbook may still use.
type budget struct {
	left     int
	exceeded error
}

func (b *budget) spend(amount int) error {
	if amount < 0 || amount > b.left {
		return b.exceeded
	}
	b.left -= amount
	return nil
}

// An archive is the zip file of a workbook.
type archive struct {
	files    map[string]*zip.File // by their names in lower case, with forward slashes
	approved map[*zip.File]bool   // the parts that excelize will get

	unpacked budget // bytes of XML
	elements budget // XML elements outside the sheets
	cellText budget // the size of the sheets as plain text, where a shared string counts at each use
}

func openArchive(data []byte) (*archive, error) {
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	allowance := int(min(maxUnpacked, baseAllowance+maxExpansion*int64(len(data))))
	elements := baseElements + len(data)/bytesPerElement
	limit := fmt.Sprintf("the limit of %d MiB for a file of its size", allowance>>20)
	a := &archive{
		files:    map[string]*zip.File{},
		approved: map[*zip.File]bool{},
		unpacked: budget{allowance, errors.New("it unpacks to more than " + limit)},
		cellText: budget{allowance, errors.New("its cells hold more text than " + limit)},
		elements: budget{elements, fmt.Errorf("it has more strings and styles than the limit of %d", elements)},
	}
	for _, file := range zipped.File {
		a.files[partKey(file.Name)] = file
	}
	return a, nil
}

func partKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// walk calls visit with each XML token of a part. The error for an absent part is [fs.ErrNotExist].
func (a *archive) walk(name string, visit func(xml.Token) error) error {
	file := a.files[partKey(name)]
	if file == nil {
		return fmt.Errorf("%.60s: %w", name, fs.ErrNotExist)
	}
	// The zip reader refuses a part that is longer than it claims.
	if err := a.unpacked.spend(int(min(file.UncompressedSize64, maxUnpacked+1))); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return walkXML(content, visit)
}

// walkWhole is walk for a part that is held whole in memory. The part may be absent, and visit may be nil.
func (a *archive) walkWhole(name string, visit func(xml.Token) error) error {
	err := a.walk(name, func(token xml.Token) error {
		if _, isStart := token.(xml.StartElement); isStart {
			if err := a.elements.spend(1); err != nil {
				return err
			}
		}
		if visit == nil {
			return nil
		}
		return visit(token)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// find returns the elements of a part that have the given name.
func (a *archive) find(part, name string) (found []xml.StartElement, err error) {
	err = a.walkWhole(part, func(token xml.Token) error {
		if start, isStart := token.(xml.StartElement); isStart && start.Name.Local == name {
			found = append(found, start)
		}
		return nil
	})
	return found, err
}

// approve lets excelize have those of the parts that exist.
func (a *archive) approve(names ...string) {
	for _, name := range names {
		if file := a.files[partKey(name)]; file != nil {
			a.approved[file] = true
		}
	}
}

// repack returns an archive of just the approved parts.
func (a *archive) repack() (io.Reader, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for file := range a.approved {
		if err := writer.Copy(file); err != nil {
			return nil, err
		}
	}
	return &packed, writer.Close()
}

// A link leads from one part to another.
type link struct {
	kind   string // such as "worksheet" or "table"
	target string
}

func linksPart(part string) string {
	return path.Join(path.Dir(part), "_rels", path.Base(part)+".rels")
}

// linksFrom returns a part's links by their ids.
func (a *archive) linksFrom(part string) (map[string]link, error) {
	relationships, err := a.find(linksPart(part), "Relationship")
	links := map[string]link{}
	for _, relationship := range relationships {
		target, isAbsolute := strings.CutPrefix(attribute(relationship, "Target"), "/")
		if !isAbsolute {
			target = path.Join(path.Dir(part), target)
		}
		links[attribute(relationship, "Id")] = link{kind: path.Base(attribute(relationship, "Type")), target: target}
	}
	return links, err
}

// A sheetEntry is a sheet's name, and the part that holds it.
type sheetEntry struct{ name, part string }

func (a *archive) listSheets() ([]sheetEntry, error) {
	listed, listErr := a.find(workbookPart, "sheet")
	links, linksErr := a.linksFrom(workbookPart)
	if err := cmp.Or(listErr, linksErr); err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, errors.New("it has no " + workbookPart + " that lists sheets")
	}
	if len(listed) > maxSheets {
		return nil, fmt.Errorf("it has more than the limit of %d sheets", maxSheets)
	}
	a.approve(workbookPart, linksPart(workbookPart))

	var sheets []sheetEntry
	for _, element := range listed {
		sheets = append(sheets, sheetEntry{attribute(element, "name"), links[attribute(element, "id")].target})
	}
	return sheets, nil
}

// checkSharedParts checks the parts that excelize loads for any sheet. It returns the cost of each shared string.
func (a *archive) checkSharedParts() (stringCosts []int, err error) {
	for _, name := range []string{"[Content_Types].xml", "_rels/.rels", "xl/styles.xml"} {
		if err := a.walkWhole(name, nil); err != nil {
			return nil, err
		}
		a.approve(name)
	}

	const stringsPart = "xl/sharedStrings.xml"
	var meter textMeter
	var depth int
	err = a.walkWhole(stringsPart, func(token xml.Token) error {
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
			if depth == 1 && token.Name.Local == "si" {
				stringCosts = append(stringCosts, meter.cost())
				meter = textMeter{}
			}
		}
		return meter.add(token)
	})
	a.approve(stringsPart)
	return stringCosts, err
}
