package trust

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// ErrNewerFormat means that a file needs a later version of assay.
var ErrNewerFormat = errors.New("it was written by a newer assay; upgrade to read it")

// decodeVersioned reads version 1 of one of our JSON formats into a struct. It
// refuses any member that writing the struct would not give, so that a person who
// reads the file sees nothing that went unchecked.
func decodeVersioned(data []byte, format string, into any) error {
	data = asUTF8(data)
	root, err := strictjson.Decode(data, 8)
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	digits, named := strings.CutPrefix(root.Get("schema").Text(), format+"/")
	if number, err := strconv.Atoi(digits); named && err == nil && number > 1 {
		return fmt.Errorf("its format is %s/%d: %w", format, number, ErrNewerFormat)
	} else if !named || digits != "1" {
		return fmt.Errorf("its schema is not %s/1", format)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("a member is malformed: %s", printable.Value(err.Error()))
	}
	written := strictjson.ValueOf(into)
	if name, found := extraMember(root, written); found {
		return fmt.Errorf(`the member "%s" does not belong in it`, printable.Value(name))
	}
	return nil
}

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

// asUTF8 undoes the byte order mark or the UTF-16 that Windows tools add.
func asUTF8(data []byte) []byte {
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		return text
	}
	return data
}
