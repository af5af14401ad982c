package markdown

import (
	"path/filepath"
	"slices"
	"strings"
)

// HasMarkdownName reports whether a path ends as the name of a Markdown file does.
func HasMarkdownName(path string) bool {
	endings := []string{".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx", ".qmd", ".rmd"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(path)))
}

func headingOnFirstLine(body string) string {
	firstLine, _, _ := strings.Cut(body, "\n")
	if heading, found := strings.CutPrefix(firstLine, "# "); found {
		return heading
	}
	return ""
}

// firstHeading returns the text of the first heading of any level, outside code and comments.
func firstHeading(body string) string {
	var closing string     // what ends the code or the comment that the line is in
	var paragraph []string // the lines that an underline would make a heading
	for line := range strings.Lines(body) {
		text := strings.TrimSpace(line)
		isIndented := strings.HasPrefix(line, "    ") || line[0] == '\t'
		switch {
		case closing != "":
			if strings.HasPrefix(text, closing) || (closing == commentEnd && strings.Contains(text, closing)) {
				closing = ""
			}
		case text == "" || isIndented:
			paragraph = nil
		case closingOf(text) != "":
			closing = closingOf(text)
			paragraph = nil
		case hashHeading(text) != "":
			return hashHeading(text)
		case isUnderline(text) && len(paragraph) == 1 && !startsOtherBlock(paragraph[0]):
			return paragraph[0]
		default:
			paragraph = append(paragraph[:min(len(paragraph), 1)], text) // two lines already rule a heading out
		}
	}
	return ""
}

const commentEnd = "-->"

// closingOf returns what closes the fenced code or the comment that a line opens, or "" if it opens neither.
func closingOf(line string) string {
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		return line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	}
	if strings.HasPrefix(line, "<!--") && !strings.Contains(line, commentEnd) {
		return commentEnd
	}
	return ""
}

// hashHeading returns the text of a line such as "## Pond ##". A tag such as #pond is no heading.
func hashHeading(line string) string {
	const deepest = 6
	text := strings.TrimLeft(line, "#")
	level := len(line) - len(text)
	if level == 0 || level > deepest || text == "" || (text[0] != ' ' && text[0] != '\t') {
		return ""
	}
	if unclosed := strings.TrimRight(text, "#"); strings.HasSuffix(unclosed, " ") {
		text = unclosed
	}
	return strings.TrimSpace(text)
}

func isUnderline(line string) bool {
	return len(line) > 1 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "")
}

// startsOtherBlock is true of a list item, a quotation, HTML or a rule. Dashes below one of those are a rule.
func startsOtherBlock(line string) bool { return strings.IndexByte("-*+><", line[0]) >= 0 }

// titleFromName returns a file's name without its ending.
func titleFromName(path string) string {
	if path == "" || path == "-" {
		return ""
	}
	name := filepath.Base(path)
	name = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".knobe")
	return strings.ToValidUTF8(name, "\uFFFD")
}
