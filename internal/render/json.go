package render

import (
	"bytes"
	"fmt"
	"io"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/verify"
)

// reportSchema names the JSON form of a report.
const reportSchema = "assay.report/1"

// JSON is a [Writer] of the JSON report, with one line for each file.
type JSON struct {
	// Extra, if set before End, holds more members for the end of the report.
	Extra PageMembers
	files jsonList
}

// PageMembers are what a report has when it is one page of a tool's answer.
type PageMembers struct {
	// NextOffset is where the next page starts.
	NextOffset int `json:"next_offset,omitempty"`
	// NotAsked says which checks the caller's arguments left out.
	NotAsked []string `json:"not_asked,omitempty"`
}

// NewJSON returns a JSON writer to out.
func NewJSON(out io.Writer) *JSON {
	return &JSON{files: jsonList{out: out, opening: `{"schema":"` + reportSchema + `","files":[`}}
}

// File writes one entry of "files".
func (w *JSON) File(result *verify.Result) { w.files.add(compact(result)) }

// End writes the summary.
func (w *JSON) End(summary verify.Summary) {
	rest := compact(struct {
		Summary verify.Summary `json:"summary"`
		PageMembers
	}{summary, w.Extra})
	// Without its opening brace, that object is the rest of the report.
	w.files.end(fmt.Sprintf("],%s", rest[1:]))
}

// A jsonList streams the items of a JSON array.
type jsonList struct {
	out io.Writer
	// opening is the whole document up to the first item.
	opening string
	started bool
}

func (l *jsonList) add(item []byte) {
	if l.started {
		fmt.Fprint(l.out, ",\n")
	} else {
		fmt.Fprintln(l.out, l.opening)
		l.started = true
	}
	_, _ = l.out.Write(item)
}

// end writes closing, which is the whole document after the last item.
func (l *jsonList) end(closing string) {
	if !l.started {
		fmt.Fprint(l.out, l.opening)
	}
	fmt.Fprintf(l.out, "\n%s\n", closing)
}

// compact returns a value as one line of JSON that is safe on a terminal.
func compact(value any) []byte {
	return bytes.TrimSuffix(strictjson.MarshalForTerminal(value, strictjson.Compact), []byte("\n"))
}
