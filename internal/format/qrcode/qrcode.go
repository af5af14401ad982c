// Package qrcode draws a link as a QR code, for a file or for a page.
package qrcode

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// border is the light margin that readers need, in modules. A module is one square of the code.
const border = 4

// A Code is a QR code with its border.
type Code struct{ modules image.Image }

// Encode returns the code of a text. Readers agree only on ASCII.
func Encode(text string) (Code, error) {
	modules, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		// The library's error quotes the text, which may be a secret.
		return Code{}, errors.New("the text is too long for a QR code")
	}
	return Code{modules: modules}, nil
}

// Size returns the code's width and height, in modules.
func (c Code) Size() int { return c.modules.Bounds().Dx() + 2*border }

func (c Code) isDark(x, y int) bool {
	module := image.Pt(x-border, y-border)
	if !module.In(c.modules.Bounds()) {
		return false
	}
	red, _, _, _ := c.modules.At(module.X, module.Y).RGBA()
	return red == 0
}

// PNG returns the code as a picture in black and white, large enough to print sharply at 4 cm.
func (c Code) PNG() []byte {
	const pixelsPerModule = 12
	const black = 1
	width := c.Size() * pixelsPerModule
	picture := image.NewPaletted(image.Rect(0, 0, width, width), color.Palette{color.White, color.Black})
	c.eachDark(func(x, y int) {
		for row := range pixelsPerModule {
			start := picture.PixOffset(x*pixelsPerModule, y*pixelsPerModule+row)
			for column := range pixelsPerModule {
				picture.Pix[start+column] = black
			}
		}
	})
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // it fails only for an empty picture, or if writing does
	return file.Bytes()
}

// SVGPath returns the dark modules as the data of an SVG path, in a square of [Code.Size] units.
func (c Code) SVGPath() string {
	var path strings.Builder
	c.eachDark(func(x, y int) { fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y) })
	return path.String()
}

func (c Code) eachDark(visit func(x, y int)) {
	for y := range c.Size() {
		for x := range c.Size() {
			if c.isDark(x, y) {
				visit(x, y)
			}
		}
	}
}
