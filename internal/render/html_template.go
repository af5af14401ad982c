package render

import (
	"embed"
	"html/template"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

var (
	//go:embed templates/*.html
	templateFiles embed.FS
	//go:embed templates/report.css
	reportStyle string
)

// ReportStyle returns the style sheet that the fragment of [HTML.EndWithFragment] needs.
func ReportStyle() string { return reportStyle }

// html/template keeps markup as text. The functions text and lines also show the
// characters that could hide or reorder text, which it would let through.
var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"text":     printable.Escape,
		"lines":    printable.Lines,
		"sentence": sentence,
		"message":  message,
		"words":    words[verify.CheckName],
		"unbacked": unbackedHeading,
		"label":    label,
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/*.html"))
})

func writeTemplate(out io.Writer, name string, view reportView) {
	_ = templates().ExecuteTemplate(out, name, view) // the only error left is the output's, which keeps it
}

// sentence starts a phrase of assay's own with a capital, and escapes any part that came from a file.
func sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return printable.Escape(string(unicode.ToUpper(first)) + phrase[size:])
}

// message is [sentence] for a finding's message, which may start with a name that must keep its case.
func message(text string) string {
	firstWord, _, _ := strings.Cut(text, " ")
	isPlainWord := !strings.ContainsFunc(firstWord, func(r rune) bool { return r < 'a' || r > 'z' })
	if isPlainWord {
		return sentence(text)
	}
	return printable.Escape(text)
}

// label gives each kind of outcome a sign and a word, so that none depends on colour.
func label(outcome any) string {
	switch outcome {
	case verify.Pass, verify.Passed:
		return "✓ Pass"
	case verify.Fail, verify.Failed:
		return "✗ Fail"
	case verify.Unchecked:
		return "? Could not be checked"
	case verify.Error:
		return "✗ Problem"
	case verify.Warning:
		return "! Warning"
	case verify.Note:
		return "Note"
	case knobe.Denied:
		return "✗ No"
	case knobe.Conditional:
		return "✓ Yes, if"
	case knobe.Permitted:
		return "✓ Yes"
	}
	return "– Not checked"
}
