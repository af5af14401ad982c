package strictjson

import (
	"io"
	"strings"
	"testing"
)

// eachShape runs a benchmark on arrays of several kinds of element.
func eachShape(b *testing.B, measure func(b *testing.B, text []byte)) {
	for _, shape := range []struct{ name, element string }{
		{"objects", `{"observation_id": "obs-0001", "group_id": "a", "value": 51.25, "kept": true, "tags": []}`},
		{"numbers", `-12.5e3, 7, 0.25, 1000`},
		{"prose", `"` + strings.Repeat("The gauge read low. ", 20) + `\n水位計は低い。\u00e9"`},
	} {
		text := []byte("[" + strings.Repeat(shape.element+",\n  ", 2000) + "null]")
		b.Run(shape.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			measure(b, text)
		})
	}
}

func BenchmarkParse(b *testing.B) {
	eachShape(b, func(b *testing.B, text []byte) {
		for b.Loop() {
			if _, err := Decode(text, 64); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkCanonical(b *testing.B) {
	eachShape(b, func(b *testing.B, text []byte) {
		root := Parse(text, Limits{}).Root()
		for b.Loop() {
			if err := (Canonical{JCS: true}).Write(io.Discard, root); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkGet(b *testing.B) {
	eachShape(b, func(b *testing.B, text []byte) {
		root := Parse(text, Limits{}).Root()
		for b.Loop() {
			for _, element := range root.Elements() {
				element.Get("kept").True()
			}
		}
	})
}
