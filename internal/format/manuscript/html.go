package manuscript

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// readHTML uses the tokenizer and not the parser, because a parsed tree has lost its line numbers.
func readHTML(text string) (*Document, error) {
	out := &writer{place: Place{unit: line, number: 1}}
	open := newElements(out)
	tokenizer := html.NewTokenizer(strings.NewReader(text))
	for tokenizer.Next() != html.ErrorToken { // memory gives no error but its end
		nextLine := out.place.number + int32(bytes.Count(tokenizer.Raw(), []byte("\n")))
		token := tokenizer.Token()
		switch token.Type {
		case html.TextToken:
			open.readText(token.Data)
		case html.SelfClosingTagToken:
			tokenizer.NextIsNotRawText() // XHTML has <script/> and <title/>
			open.readTag(token)
		case html.StartTagToken, html.EndTagToken:
			open.readTag(token)
		}
		if open.isTooDeep() {
			return nil, errTooDeep
		}
		out.place.number = nextLine
	}
	return out.document(), nil
}

// elements follows the HTML elements that are open, and writes what each means for the text.
type elements struct {
	out   *writer
	stack []element
	// counts says how many elements of each name are open, so that a stray end tag costs no search.
	counts map[string]int
	// classes has the effect of each class that the page's own style sheets give one.
	classes map[string]effect
}

type element struct {
	name string
	// wasMuted is the writer's state outside the element.
	wasMuted bool
	// columns is a cell's width. children counts the elements directly inside this one.
	columns, children int32
}

func newElements(out *writer) *elements {
	return &elements{out: out, counts: map[string]int{}, classes: map[string]effect{}}
}

var errTooDeep = errors.New("it has more than 100,000 HTML elements that are never closed")

func (e *elements) isTooDeep() bool { return len(e.stack) > 100_000 }

func (e *elements) innermost() string {
	if len(e.stack) == 0 {
		return ""
	}
	return e.stack[len(e.stack)-1].name
}

func (e *elements) readText(text string) {
	if e.innermost() == "style" {
		readStyleSheet(text, e.classes)
		return
	}
	for line := range strings.Lines(text) {
		if e.counts["pre"] > 0 {
			e.out.write(line)
		} else {
			e.writeCollapsed(line)
		}
		e.out.place.number++
	}
}

// writeCollapsed writes each run of white space as one space, as a browser shows it.
func (e *elements) writeCollapsed(text string) {
	for text != "" {
		gap := strings.IndexAny(text, " \t\n\f")
		if gap < 0 {
			e.out.write(text)
			return
		}
		e.out.write(text[:gap])
		e.out.space()
		text = text[gap+1:]
	}
}

func (e *elements) readTag(tag html.Token) {
	switch {
	case tag.Type == html.EndTagToken:
		e.closeThrough(tag.Data)
	case tag.DataAtom == atom.Br:
		e.out.write("\n")
	case tag.Type == html.SelfClosingTagToken:
	case !isVoid(tag.DataAtom):
		e.closeImplied(tag.DataAtom)
		e.open(tag)
	}
}

// closeImplied closes the elements whose end tags may be left out before this one.
func (e *elements) closeImplied(next atom.Atom) {
	if isBlock(next) {
		e.closeThrough("p")
	}
	isCell := next == atom.Td || next == atom.Th
	if (isCell || next == atom.Tr) && isOneOf(e.innermost(), "td th") {
		e.close()
	}
	if (next == atom.Tr || next == atom.Li) && e.innermost() == next.String() {
		e.close()
	}
}

func (e *elements) open(tag html.Token) {
	opened := element{name: tag.Data, wasMuted: e.out.isMuted}
	effect := e.effectOf(tag)
	if len(e.stack) > 0 {
		parent := &e.stack[len(e.stack)-1]
		parent.children++
		// In MathML, the second child is the subscript or the superscript.
		if parent.children == 2 && effect == plain {
			effect = effectOfScript(parent.name)
		}
	}
	for _, attribute := range tag.Attr {
		if attribute.Key == "colspan" {
			columns, _ := strconv.ParseInt(attribute.Val, 10, 16) // anything else counts as one column
			opened.columns = int32(columns)
		}
	}
	e.stack = append(e.stack, opened)
	e.counts[tag.Data]++

	e.out.isMuted = e.out.isMuted || effect == hidden
	e.out.write(effect.sign())
	if isBlock(tag.DataAtom) {
		e.out.endParagraph()
	}
	if tag.DataAtom == atom.Tr {
		e.out.tableDepth++
	}
}

func (e *elements) closeThrough(name string) {
	for wanted := e.counts[name] - 1; wanted >= 0 && e.counts[name] > wanted; {
		e.close()
	}
}

func (e *elements) close() {
	closed := e.stack[len(e.stack)-1]
	e.stack = e.stack[:len(e.stack)-1]
	e.counts[closed.name]--
	switch kind := atom.Lookup([]byte(closed.name)); {
	case kind == atom.Td || kind == atom.Th:
		e.out.isMuted = closed.wasMuted // a cell that is struck through keeps its column
		e.out.endCell(int(closed.columns))
	case kind == atom.Tr:
		e.out.tableDepth--
		e.out.endRow()
	case isBlock(kind):
		e.out.endParagraph()
	}
	e.out.isMuted = closed.wasMuted
}

func (e *elements) effectOf(tag html.Token) effect {
	found := plain
	switch tag.Data {
	case "del", "s", "strike", "script", "style", "template", "title", "noscript", "iframe", "textarea",
		"annotation", "annotation-xml", "mphantom":
		return hidden
	case "sub":
		found = lowered
	case "sup":
		found = raised
	}
	for _, attribute := range tag.Attr {
		switch attribute.Key {
		case "hidden":
			return hidden
		case "style":
			found = max(found, effectOfStyle(attribute.Val))
		case "class":
			for class := range strings.FieldsSeq(attribute.Val) {
				found = max(found, e.classes["."+class], e.classes[tag.Data+"."+class], effectOfClass(class))
			}
		}
	}
	return found
}

func isVoid(kind atom.Atom) bool {
	switch kind {
	case atom.Area, atom.Base, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func isBlock(kind atom.Atom) bool {
	switch kind {
	case atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Li, atom.Ul, atom.Ol, atom.Dd,
		atom.Dt, atom.Pre, atom.Blockquote, atom.Table, atom.Caption, atom.Figcaption, atom.Section, atom.Article:
		return true
	}
	return false
}
