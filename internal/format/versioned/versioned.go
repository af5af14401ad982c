// Package versioned reads the JSON files that assay itself stores. Each has a member
// "schema" that names its format and version, such as "assay.pins/1".
package versioned

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// ErrNewer means that a file needs a later version of assay.
var ErrNewer = errors.New("it was written by a newer assay; upgrade to read it")

// A Format is one kind of stored file.
type Format struct {
	Name string
	// Newest is the latest version that this build knows. It reads all the earlier ones too.
	Newest int
}

// Schema returns the member "schema" for a version of the format.
func (f Format) Schema(version int) string { return f.Name + "/" + strconv.Itoa(version) }

// maxDepth is more than any stored format needs.
const maxDepth = 8

// Decode reads a file into the struct that into points to.
//
// It refuses any member that writing the struct would not give. So a person who reads
// the file sees nothing in it that went unchecked.
func (f Format) Decode(data []byte, into any) error {
	data, err := charset.Decode(data, charset.Options{Encoding: charset.UTF8()})
	if err != nil {
		return fmt.Errorf("it is not JSON: %s", err.Error())
	}
	root, err := strictjson.Decode(data, maxDepth)
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if err := f.checkSchema(root.Get("schema").Text()); err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("a member is malformed: %s", printable.Value(err.Error()))
	}
	if name, found := extraMember(root, strictjson.ValueOf(into)); found {
		return fmt.Errorf(`the member "%s" does not belong in it`, printable.Value(name))
	}
	return nil
}

func (f Format) checkSchema(schema string) error {
	version, _ := strconv.Atoi(strings.TrimPrefix(schema, f.Name+"/"))
	switch {
	case version < 1 || schema != f.Schema(version):
		return fmt.Errorf("its schema is not %s", f.Schema(f.Newest))
	case version > f.Newest:
		return fmt.Errorf("its format is %s: %w", schema, ErrNewer)
	}
	return nil
}

// extraMember returns the name of a member, at any depth, that read has and written lacks.
func extraMember(read, written strictjson.Value) (string, bool) {
	for name, value := range read.Members() {
		twin := written.Get(name.Text())
		if !twin.Exists() {
			return name.Text(), true
		}
		if inner, found := extraMember(value, twin); found {
			return inner, true
		}
	}
	return "", false
}
