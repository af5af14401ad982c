// Package pages writes what a registry shows to a browser: a record behind its link, the
// registry's front page, and what went wrong. The pages have no script, and load nothing.
package pages

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"sync"

	"github.com/assay/assay/internal/format/npcwire"
)

//go:embed templates/*.html
var templateFiles embed.FS

//go:embed templates/style.css
var style string

// templates are parsed on first use, so that other commands start no slower.
var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"style": func() template.CSS { return template.CSS(style) }}
	return template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/*.html"))
})

// ContentSecurityPolicy allows a page its own style, its empty icon and its form, and nothing else.
var ContentSecurityPolicy = sync.OnceValue(func() string {
	digest := sha256.Sum256([]byte(style))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; " +
		"img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
})

// A Site is the registry that answers.
type Site struct {
	// Name is as the operator gave it, and may be empty. Nothing confirms it.
	Name string
	// URL is the registry's public address. It is empty if that is not known.
	URL    string
	IsDemo bool
}

// A tone is how a verdict looks. Each has its own sign and border, so that none depends on colour.
type tone string

const (
	yes    tone = "yes"
	no     tone = "no"
	unsure tone = "unsure"
)

// A verdict is what a page says first.
type verdict struct {
	Tone     tone
	Headline string
	// Sentences explain the headline.
	Sentences []string
}

func newVerdict(tone tone, headline string, sentences ...string) verdict {
	return verdict{Tone: tone, Headline: headline, Sentences: sentences}
}

// Home returns the front page. key is the one that signs the registry's answers.
func Home(site Site, key npcwire.Key) []byte {
	return execute("home.html", struct {
		Site
		Key npcwire.Key
	}{site, key})
}

// A Trouble is a reason why no record is shown.
type Trouble int

// The troubles. Only [NotFound] says anything about a link.
const (
	Unavailable Trouble = iota
	NotFound
	TooManyRequests
	BadRequest
)

// Page returns the page that explains the trouble.
func (t Trouble) Page(site Site) []byte {
	return execute("trouble.html", struct {
		Site
		Verdict verdict
	}{site, t.verdict()})
}

func (t Trouble) verdict() verdict {
	const saysNothing = "This says nothing about the record, for or against."
	switch t {
	case NotFound:
		return newVerdict(unsure, "Link not found",
			"This registry has no record at this address, so it confirms nothing.",
			"The link may be cut short or mistyped, or its issuer may have replaced it. "+
				"Ask the person who gave it to you for the current one.")
	case TooManyRequests:
		return newVerdict(unsure, "Could not be checked",
			"Too many requests have come from your network. Try again in a minute.", saysNothing)
	case BadRequest:
		return newVerdict(unsure, "Could not be checked",
			"What you sent was too long, or did not arrive whole. Open the link again.", saysNothing)
	}
	return newVerdict(unsure, "Could not be checked",
		"The registry cannot answer at the moment. Try again in a few minutes, or contact the issuer.", saysNothing)
}

func execute[Data any](name string, data Data) []byte {
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, data); err != nil {
		panic(fmt.Sprintf("pages: %s does not fit its data: %v", name, err))
	}
	return page.Bytes()
}
