// Package render writes reports for people and programs. It escapes whatever came
// from a file for the place where it lands.
package render

import (
	"bytes"
	"io"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/format/strictjson"
)

// A Writer takes a report one file at a time, so that a large run needs little memory.
// Its output should be buffered, and the buffer keeps any write error.
type Writer interface {
	File(*check.File)
	End(check.Summary)
}

// JSON returns a Writer of the assay.report/1 form, with one line for each file.
func JSON(out io.Writer) Writer {
	return &jsonWriter{list{out: out, opening: `{"schema":"` + check.Schema + `","files":[`}}
}

type jsonWriter struct{ files list }

func (w *jsonWriter) File(file *check.File) { w.files.add(file) }

func (w *jsonWriter) End(summary check.Summary) {
	w.files.end(`],"summary":` + string(encode(summary)) + "}")
}

// A list streams the items of a JSON array.
type list struct {
	out     io.Writer
	opening string
	started bool
}

func (l *list) add(item any) {
	lead := ",\n"
	if !l.started {
		lead, l.started = l.opening+"\n", true
	}
	_, _ = io.WriteString(l.out, lead)
	_, _ = l.out.Write(encode(item))
}

func (l *list) end(closing string) {
	if !l.started {
		_, _ = io.WriteString(l.out, l.opening)
	}
	_, _ = io.WriteString(l.out, "\n"+closing+"\n")
}

func encode(value any) []byte {
	return bytes.TrimSuffix(strictjson.MarshalForTerminal(value, strictjson.Compact), []byte("\n"))
}
