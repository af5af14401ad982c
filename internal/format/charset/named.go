// The browser page names no encoding, and the tables of them all would be an eighth of its size.

//go:build !js

package charset

import (
	"fmt"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Named looks an encoding up by any of the names that web browsers know it by.
func Named(name string) (Encoding, error) {
	decoder, err := htmlindex.Get(name)
	if err != nil {
		return Encoding{}, fmt.Errorf(
			"%.40q is not a known encoding; some names are utf-8, utf-16le, windows-1250, windows-1251, "+
				"windows-1252, macintosh, shift_jis, gbk, big5 and euc-kr", name)
	}
	if decoder == unicode.UTF8 {
		return UTF8(), nil
	}
	standardName, err := htmlindex.Name(decoder)
	return Encoding{name: standardName, decoder: decoder}, err
}
