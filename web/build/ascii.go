package main

import (
	"fmt"
	"strings"
	"unicode"
)

// How each of the page's languages spells a character by its number.
const (
	htmlEscape   = `&#x%X;`
	scriptEscape = `\u{%X}`
	styleEscape  = `\%X `
)

// inASCII escapes every other character. After one such as “, Chromium holds the rest of the page
// in two bytes a character, and takes half as long again to parse the module.
func inASCII(text, escape string) string {
	var out strings.Builder
	for _, character := range text {
		if character > unicode.MaxASCII {
			fmt.Fprintf(&out, escape, character)
		} else {
			out.WriteRune(character)
		}
	}
	return out.String()
}
