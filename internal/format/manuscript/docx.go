package manuscript

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// A docx is a zip archive of XML parts, which name each other in lists of relationships.
type docx struct {
	archive *zip.Reader
	// budget is how many more bytes may be unpacked.
	budget uint64
}

func readDocx(content []byte) (*Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("it is a damaged docx, or only the start of one; get the file again")
	}
	file := &docx{archive: archive, budget: MaxText}
	top, err := file.relationshipsOf("")
	if err != nil {
		return nil, err
	}
	main := top["officeDocument"]
	if main == "" {
		main = "word/document.xml"
	}
	if _, err := fs.Stat(archive, main); err != nil || !strings.HasPrefix(main, "word/") {
		return nil, errors.New("it is a zip archive but not a Word document; save the paper as a docx")
	}
	parts, err := file.relationshipsOf(main)
	if err != nil {
		return nil, err
	}

	styles := newWordStyles()
	body := newWordReader(styles)
	for _, step := range []struct {
		part string
		read func(xml.Token)
	}{
		{parts["styles"], styles.read},
		{main, body.read},
		{parts["footnotes"], body.read},
		{parts["endnotes"], body.read},
	} {
		if err := file.readPart(step.part, step.read); err != nil {
			return nil, err
		}
	}
	return body.out.document(), nil
}

// relationshipsOf returns the name of each part that a part refers to, by its kind, such as "footnotes".
func (d *docx) relationshipsOf(part string) (map[string]string, error) {
	folder, name := path.Split(part)
	targets := map[string]string{}
	err := d.readPart(folder+"_rels/"+name+".rels", func(token xml.Token) {
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "Relationship" {
			target, isAbsolute := strings.CutPrefix(attribute(element, "Target"), "/")
			if !isAbsolute {
				target = path.Join(folder, target)
			}
			targets[path.Base(attribute(element, "Type"))] = target
		}
	})
	return targets, err
}

// readPart hands over each token of a part. It does nothing if there is no such part.
func (d *docx) readPart(name string, read func(xml.Token)) error {
	info, err := fs.Stat(d.archive, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil
	}
	if err != nil {
		return damaged(name, err)
	}
	// The archive gives an error for a part that is larger than it declares.
	if uint64(info.Size()) > d.budget {
		return errTooMuchText
	}
	d.budget -= uint64(info.Size())
	part, err := d.archive.Open(name)
	if err != nil {
		return damaged(name, err)
	}
	defer part.Close()
	return damaged(name, readXML(part, read))
}

func readXML(part io.Reader, read func(xml.Token)) error {
	const maxNesting = 1000
	decoder := xml.NewDecoder(part)
	for depth := 0; depth <= maxNesting; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		read(token)
	}
	return fmt.Errorf("it is nested more than %d deep", maxNesting)
}

func damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("it is a damaged docx (%.60s: %w); open it in a word processor and save it again", part, err)
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}
