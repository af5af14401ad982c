package manuscript

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

// A wordReader writes the text of a docx's body and notes, as it is with every tracked change accepted.
type wordReader struct {
	out    *writer
	styles *wordStyles
	// stack has the open elements. Its first entry stands for the outside of them all.
	stack []wordElement
	// paragraphs counts the body's paragraphs that have visible text.
	paragraphs int32
	// notes has the number of each note that visible text refers to.
	notes      map[noteID]int32
	noteCounts map[unit]int32
	// lastEffect is that of the text written last. A subscript may be split over several runs.
	lastEffect effect
}

type noteID struct {
	kind unit
	id   string
}

// A wordElement is an open element, with what its properties have said so far.
type wordElement struct {
	name string
	// isRemoved is for deleted text, and all else whose content is not shown.
	isRemoved bool
	// format is a run's own formatting, and style is that of its named style or its paragraph's.
	format, style runFormat
	// isCounted and joinsNext are for a paragraph. It joins the next one if its mark is deleted.
	isCounted, joinsNext bool
	// columns is a cell's width.
	columns int
	// opener and closer are an equation's brackets. An accent, such as the bar of x̄, is a closer too.
	opener, closer string
}

func newWordReader(styles *wordStyles) *wordReader {
	return &wordReader{
		out:        &writer{place: Place{unit: paragraph}},
		styles:     styles,
		stack:      []wordElement{{}},
		notes:      map[noteID]int32{},
		noteCounts: map[unit]int32{},
	}
}

func (r *wordReader) read(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		r.stack = append(r.stack, wordElement{name: token.Name.Local, isRemoved: r.outer(0).isRemoved})
		if !r.outer(0).isRemoved {
			r.readProperty(token)
			r.start(token)
		}
	case xml.CharData:
		if r.outer(0).name == "t" {
			r.writeRun(string(token))
		}
	case xml.EndElement:
		if !r.outer(0).isRemoved {
			r.end(r.outer(0))
		}
		r.stack = r.stack[:len(r.stack)-1]
	}
}

// outer returns the element that is some levels outside the current one.
func (r *wordReader) outer(levels int) *wordElement {
	return &r.stack[max(len(r.stack)-1-levels, 0)]
}

// enclosing returns the nearest open element of a name, or else the outside of them all.
func (r *wordReader) enclosing(name string) *wordElement {
	const reach = 40
	for levels := range min(reach, len(r.stack)) {
		if r.outer(levels).name == name {
			return r.outer(levels)
		}
	}
	return &r.stack[0]
}

// readProperty reads a child of an element such as w:rPr, and notes it on the element that it describes.
func (r *wordReader) readProperty(property xml.StartElement) {
	name := property.Name.Local
	value := attribute(property, "val")
	isDeletion := name == "del" || name == "moveFrom"
	list, owner := r.outer(1).name, r.outer(2)
	switch {
	case list == "rPr" && owner.name == "r" && name == "rStyle":
		owner.style = r.styles.formatOf(value)
	case list == "rPr" && owner.name == "r" && isDeletion:
		owner.isRemoved = true
	case list == "rPr" && owner.name == "r":
		owner.format.set(property)
	case list == "rPr" && owner.name == "pPr" && isDeletion:
		r.outer(3).joinsNext = true
	case list == "pPr" && name == "pStyle":
		owner.style = r.styles.formatOf(value)
	case list == "trPr" && owner.name == "tr" && isDeletion && !owner.isRemoved:
		owner.isRemoved = true
		r.out.tableDepth-- // the end of a removed row is not read
	case list == "tcPr" && name == "gridSpan":
		owner.columns, _ = strconv.Atoi(value) // anything else counts as one column
	case list == "dPr" && name == "begChr":
		owner.opener = value
	case list == "dPr" && name == "endChr", list == "accPr" && name == "chr":
		owner.closer = value
	}
}

func (r *wordReader) start(element xml.StartElement) {
	current := r.outer(0)
	switch current.name {
	case "del", "moveFrom", "Fallback": // a fallback repeats the content for older programs
		current.isRemoved = true
	case "footnote":
		r.startNote(noteID{footnote, attribute(element, "id")})
	case "endnote":
		r.startNote(noteID{endnote, attribute(element, "id")})
	case "footnoteReference":
		r.referTo(noteID{footnote, attribute(element, "id")})
	case "endnoteReference":
		r.referTo(noteID{endnote, attribute(element, "id")})
	case "tr":
		r.out.tableDepth++
	case "d":
		current.opener = "("
		current.closer = ")"
	case "e":
		r.startBracketed()
	default:
		r.writeSign(element)
	}
}

// startBracketed writes the bracket or the comma before a part of an equation, since neither is stored as text.
func (r *wordReader) startBracketed() {
	if brackets := r.outer(1); brackets.name == "d" {
		r.out.write(brackets.opener)
		brackets.opener = ", "
	}
}

// writeSign writes the character that an element stands for, if any.
func (r *wordReader) writeSign(element xml.StartElement) {
	parent := r.outer(1).name
	switch name := element.Name.Local; {
	case name == "sub" && strings.HasPrefix(parent, "sS"):
		r.out.write(lowered.sign())
	case name == "sup" && strings.HasPrefix(parent, "sS"):
		r.out.write(raised.sign())
	case parent != "r":
	case name == "tab":
		r.writeRun("\t")
	case name == "br" || name == "cr":
		r.writeRun("\n")
	case name == "noBreakHyphen":
		r.writeRun("-")
	case name == "sym":
		code, _ := strconv.ParseUint(attribute(element, "char"), 16, 16) // anything else is an unknown symbol
		r.writeRun(string(fromSymbolFont(symbolFontStart | rune(code&0xFF))))
	}
}

// Word stores a character of the font Symbol in the private use area, at this offset.
const symbolFontStart = 0xF000

// fromSymbolFont returns the character that such a code shows. It leaves any other character as it is.
func fromSymbolFont(r rune) rune {
	if r&^0xFF != symbolFontStart {
		return r
	}
	code := r - symbolFontStart
	if code >= ' ' && code <= '>' {
		return code // the digits and most signs are as in ASCII
	}
	signs := map[rune]rune{0x44: 'Δ', 0x63: 'χ', 0x6E: 'ν', 0xA3: '≤', 0xB1: '±', 0xB3: '≥', 0xB4: '×', 0xBB: '≈'}
	return cmp.Or(signs[code], '\uFFFD')
}

func (r *wordReader) effectOfRun() effect {
	run := r.enclosing("r")
	if r.outer(0).isRemoved {
		return hidden
	}
	return run.format.over(run.style).over(r.enclosing("p").style).effect()
}

func (r *wordReader) writeRun(text string) {
	effect := r.effectOfRun()
	if effect == hidden || text == "" {
		return
	}
	if current := r.enclosing("p"); !current.isCounted && r.out.place.unit == paragraph {
		current.isCounted = true
		r.paragraphs++
		r.out.place.number = r.paragraphs
	}
	if effect != r.lastEffect && strings.TrimSpace(text) != "" {
		r.out.write(effect.sign())
		r.lastEffect = effect
	}
	r.out.write(strings.Map(fromSymbolFont, text))
}

func (r *wordReader) referTo(note noteID) {
	if r.effectOfRun() != hidden {
		r.noteCounts[note.kind]++
		r.notes[note] = r.noteCounts[note.kind]
	}
}

// startNote passes over a note whose mark in the body is deleted.
func (r *wordReader) startNote(note noteID) {
	number, isShown := r.notes[note]
	r.outer(0).isRemoved = !isShown
	r.out.place = Place{unit: note.kind, number: number}
}

func (r *wordReader) end(element *wordElement) {
	switch element.name {
	case "p":
		if !element.joinsNext {
			r.out.endParagraph()
		}
	case "tc":
		r.out.endCell(element.columns)
	case "tr":
		r.out.tableDepth--
		r.out.endRow()
	case "tbl":
		r.out.endParagraph()
	case "d", "acc":
		r.out.write(element.closer)
	case "bar":
		r.out.write(bar)
	}
}
