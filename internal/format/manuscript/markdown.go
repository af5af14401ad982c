package manuscript

import (
	"strings"

	"golang.org/x/net/html"
)

// A markdownReader reads Markdown, with the HTML, LaTeX and CriticMarkup that papers mix into it.
// It takes the mark-up out in one pass, and builds no tree: only what is visible matters here.
type markdownReader struct {
	source
	out      *writer
	elements *elements
	latex    *latexReader
	// brackets has the offset in the output of each "[" that is open.
	brackets []int
	// frontmatterEnd is the offset in the source at which the YAML at the top ends.
	frontmatterEnd int
}

// markdownSpecials are the characters that may start mark-up.
const markdownSpecials = "\n\f\\`*_~{}$<&[]%"

func readMarkdown(text string) (*Document, error) {
	out := &writer{}
	r := markdownReader{source: source{text: text}, out: out, elements: newElements(out)}
	r.latex = newLaTeXReader(out, text)
	r.latex.keepsPercentages = true
	if strings.HasPrefix(text, "---\n") {
		r.frontmatterEnd = strings.Index(text, "\n---\n")
	}
	for !r.isAtEnd() && r.latex.err == nil {
		out.place = r.place()
		if !r.isAtLineStart() || !r.readLineStart() {
			r.readInline()
		}
		if r.elements.isTooDeep() {
			return nil, errTooDeep
		}
	}
	return r.latex.finish()
}

// readLineStart reads what has a meaning only at the start of a line. It returns false if there is nothing.
func (r *markdownReader) readLineStart() bool {
	line := r.text[r.at:r.find("\n")]
	content := strings.TrimLeft(line, " \t")
	switch {
	case strings.HasPrefix(content, "```") && strings.Count(content, "``") < 2, strings.HasPrefix(content, "~~~"):
		r.readFencedBlock(content)
	case isCommentLine(content), r.at < r.frontmatterEnd && strings.HasPrefix(content, "#"):
		r.takeThrough("\n")
	case strings.HasPrefix(content, ">") && !r.continuesComparison():
		r.at += len(line) - len(strings.TrimLeft(line, " \t>"))
	default:
		return false
	}
	return true
}

// isCommentLine knows LaTeX's comment, and the link definitions that serve Markdown for one, such as "[//]: # (…)".
func isCommentLine(line string) bool {
	if strings.HasPrefix(line, "%") {
		return !strings.HasPrefix(strings.TrimLeft(line, "% "), "CI") // the line broke inside "95 % CI"
	}
	label, target, isDefinition := strings.Cut(line, "]:")
	target = strings.TrimSpace(target)
	isNowhere := strings.HasPrefix(target, "#") || strings.HasPrefix(target, "<>")
	return isDefinition && strings.HasPrefix(label, "[") && !strings.HasPrefix(label, "[^") && isNowhere
}

// continuesComparison tells the ">" of a "p > .05" that a line break has cut from that of a quotation.
func (r *markdownReader) continuesComparison() bool {
	const reach = 8
	last := " " + strings.ToLower(strings.TrimSpace(string(r.out.text[max(len(r.out.text)-reach, 0):])))
	return strings.HasSuffix(last, " p") || strings.HasSuffix(last, "(p")
}

// readFencedBlock copies a block as it stands, since it may be a program's output.
// It leaves out a chunk such as ```{r}, which is the program itself.
func (r *markdownReader) readFencedBlock(opening string) {
	info := strings.TrimLeft(opening, opening[:1])
	fence := opening[:len(opening)-len(info)]
	info = strings.TrimSpace(info)
	isProgram := strings.HasPrefix(info, "{") && !strings.HasPrefix(info, "{.") && !strings.HasPrefix(info, "{=")
	r.takeThrough("\n")
	for !r.isAtEnd() {
		r.out.place = r.place()
		line := r.takeThrough("\n")
		if strings.HasPrefix(strings.TrimSpace(line), fence) {
			break
		}
		if !isProgram {
			r.out.write(line + "\n")
		}
	}
	r.out.endParagraph()
}

func (r *markdownReader) readInline() {
	switch r.byteAt(0) {
	case '\n', '\f':
		r.readBreak()
	case '\\':
		r.readBackslash()
	case '`':
		r.readCode()
	case '*', '_':
		r.readEmphasis()
	case '~':
		r.readTilde()
	case '{':
		r.readBrace()
	case '}', '$':
		r.at++
	case '<':
		r.readAngleBracket()
	case '%':
		r.readPercentSign()
	case '&':
		r.readEntity()
	case '[', ']':
		r.readBracket()
	default:
		text := r.takePlain(markdownSpecials)
		// These end the parts of CriticMarkup whose text stays.
		if r.byteAt(0) == '}' {
			text = strings.TrimSuffix(strings.TrimSuffix(text, "++"), "==")
		}
		r.out.write(text)
	}
}

func (r *markdownReader) readBreak() {
	if r.byteAt(0) == '\n' && r.byteAt(-1) == '\n' {
		r.brackets = r.brackets[:0]
	}
	r.out.write(r.text[r.at : r.at+1])
	r.at++
}

func (r *markdownReader) readBackslash() {
	if next := r.byteAt(1); next != 0 && strings.IndexByte("[]<>*_.-+=#|~^`", next) >= 0 {
		r.out.write(string(next))
		r.at += 2
		return
	}
	r.latex.readCommand(&r.source)
}

// readPercentSign drops a comment of LaTeX's that follows a sentence or a formula. No percentage stands there.
func (r *markdownReader) readPercentSign() {
	if r.byteAt(-1) == ' ' && strings.IndexByte(".$}", r.byteAt(-2)) >= 0 {
		r.at = r.find("\n")
		return
	}
	r.at++
	r.out.write("%")
}

func (r *markdownReader) readCode() {
	if r.byteAt(-1) == '$' || r.byteAt(1) == '$' {
		r.at++ // GitHub writes a formula as $`t_{12}`$
		return
	}
	r.takeWhile(func(b byte) bool { return b == '`' })
	if r.find("`") < r.find("\n") {
		r.out.write(r.takeThrough("`"))
		r.takeWhile(func(b byte) bool { return b == '`' })
	}
}

// readEmphasis drops the marks, but keeps the "*" of "4.5*10^-3" and the "_" of "t_12".
func (r *markdownReader) readEmphasis() {
	before := r.byteAt(-1)
	marks := r.takeWhile(func(b byte) bool { return b == '*' || b == '_' })
	after := r.byteAt(0)
	isBeforeTen := strings.HasPrefix(r.rest(), "10") || strings.HasPrefix(r.rest(), " 10")
	isProduct := marks == "*" && isBeforeTen && (isDigit(before) || before == ' ' && after == ' ')
	isInsideWord := (isWordByte(before) || before == '}') && (isWordByte(after) || after == '{' || after == '\\')
	if isProduct || marks == "_" && isInsideWord {
		r.out.write(marks)
	}
}

// readTilde drops text that is struck through. A single tilde is LaTeX's space, or pandoc's subscript.
func (r *markdownReader) readTilde() {
	if r.take("~~") {
		closer := r.find("~~")
		if closer < r.find("\n\n") && r.byteAt(0) != '}' {
			r.at = closer + len("~~")
		}
		return
	}
	isSubscript := isLetter(r.byteAt(-1)) || r.byteAt(-1) == '*'
	r.at++
	closer := r.find("~")
	if isSubscript && closer < min(r.find(" "), r.find("="), r.find("\n")) {
		r.out.write("_" + r.takeThrough("~"))
		return
	}
	r.out.write(" ")
}

// readBrace reads the start of CriticMarkup, or else drops a brace of LaTeX's.
func (r *markdownReader) readBrace() {
	for _, removed := range [...]struct{ opener, closer string }{{"{--", "--}"}, {"{>>", "<<}"}, {"{~~", "~>"}} {
		if strings.HasPrefix(r.rest(), removed.opener) && r.find(removed.closer) < len(r.text) {
			r.takeThrough(removed.closer)
			return
		}
	}
	if !r.take("{++") && !r.take("{==") {
		r.at++
	}
}

// readAngleBracket tells a comment or a tag from the sign in "p < .05".
func (r *markdownReader) readAngleBracket() {
	if r.take("<!--") {
		r.takeThrough("-->")
		return
	}
	const longestTag = 1000
	r.at++
	end := r.find(">")
	mayBeTag := end < r.find("<") && end-r.at < longestTag && (isLetter(r.byteAt(0)) || r.byteAt(0) == '/')
	if mayBeTag {
		tokenizer := html.NewTokenizer(strings.NewReader(r.text[r.at-1 : end+1]))
		tokenizer.Next()
		// In "a<b and c>d" there is no tag, and real attributes have values.
		if tag := tokenizer.Token(); tag.DataAtom != 0 && !hasStrayWords(tag) {
			r.elements.readTag(tag)
			r.at = end + 1
			return
		}
	}
	r.out.write("<")
}

func hasStrayWords(tag html.Token) bool {
	for _, attribute := range tag.Attr {
		if attribute.Val == "" && !isOneOf(attribute.Key, "hidden open alt class style markdown") {
			return true
		}
	}
	return false
}

func (r *markdownReader) readEntity() {
	const longest = 32
	end := r.find(";")
	if end < len(r.text) && end-r.at < longest && !strings.ContainsAny(r.text[r.at+1:end], " "+markdownSpecials) {
		r.out.write(html.UnescapeString(r.text[r.at : end+1]))
		r.at = end + 1
		return
	}
	r.at++
	if r.latex.tableDepth > 0 {
		r.out.endCell(1)
	} else {
		r.out.write("&")
	}
}

// readBracket takes back a span that pandoc marks as deleted or as a comment, as in "[old]{.deletion}".
func (r *markdownReader) readBracket() {
	if r.take("[") {
		r.brackets = append(r.brackets, len(r.out.text))
		r.out.write("[")
		return
	}
	r.at++
	if len(r.brackets) == 0 {
		r.out.write("]")
		return
	}
	start := r.brackets[len(r.brackets)-1]
	r.brackets = r.brackets[:len(r.brackets)-1]
	if !strings.HasPrefix(r.rest(), "{.") || r.find("}") > r.find("\n\n") {
		r.out.write("]")
		return
	}
	attributes := r.takeThrough("}")
	if containsAny(attributes, ".deletion", ".comment-start", ".hidden") {
		r.out.truncate(start)
	} else if start < len(r.out.text) && r.out.text[start] == '[' {
		r.out.remove(start)
	}
}
